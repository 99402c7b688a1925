//! Reading what one workflow's gates are judged on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::branches::Branches;
use super::facts::Fetched;
use super::{Depth, Project};
use crate::config::Preferences;
use crate::disk::files;
use crate::engine::{Facts, Source, State};
use crate::model::ours::LOG_FILE;
use crate::model::{Channel, Gate, Result};
use crate::store::{RunLock, log};
use crate::workflow::{Bound, Checkout, DETACHED, Evidence, Inspection, Place, Workflow, binding};

pub struct Reader<'a> {
    pub project: &'a Project,
    pub branches: Option<&'a Branches<'a>>,
    pub state: &'a State,
    pub prefs: &'a Preferences,
    /// The actor's checkout.
    pub here: &'a Checkout,
}

impl Reader<'_> {
    /// By ID, for as many workflows as the depth calls for.
    pub fn all(&self, facts: &Facts, fetched: &mut Fetched) -> BTreeMap<String, Evidence> {
        let (workflows, depth) = (&self.state.workflows, self.project.depth);
        let holders = workflows.holding(facts.actor.session.as_deref(), self.here);
        let concerned: BTreeSet<_> = holders
            .chain(workflows.subject())
            .map(|workflow| &workflow.id)
            .collect();
        let mut all = BTreeMap::new();
        for workflow in &workflows.all {
            let concerns_actor = concerned.contains(&workflow.id);
            // A hook looks at other sessions' work only when it may have landed.
            let last_base = self
                .state
                .sightings
                .get(&workflow.id)
                .and_then(|last| last.base.as_ref());
            let is_unmoved = facts
                .held_tips
                .iter()
                .flat_map(BTreeMap::values)
                .any(|tip| Some(tip) == last_base);
            let is_due =
                depth >= Depth::Thorough && !(is_unmoved && facts.actor.channel == Channel::Hook);
            if (concerns_actor && depth > Depth::State)
                || is_due
                || fetched.inspected.contains(&workflow.id)
            {
                all.insert(
                    workflow.id.clone(),
                    self.evidence(workflow, concerns_actor, fetched),
                );
            }
        }
        all
    }

    pub fn evidence(
        &self,
        workflow: &Workflow,
        concerns_actor: bool,
        fetched: &mut Fetched,
    ) -> Evidence {
        let depth = self.project.depth;
        let is_unbound = workflow
            .gates
            .pass(Gate::Merge)
            .is_some_and(|pass| pass.bound == Bound::FirstLook);
        let is_inspected = is_unbound
            || fetched.inspected.contains(&workflow.id)
            || (workflow.is_at_or_past_gate_3()
                && (depth == Depth::Everything || (concerns_actor && depth == Depth::Thorough)));
        let checkout = self.checkout_of(
            &workflow.place,
            is_inspected || (concerns_actor && depth >= Depth::Thorough),
        );
        let mut evidence = self.documents(workflow, checkout.clone(), is_inspected);
        if let Some(branches) = self
            .branches
            .filter(|_| is_inspected || depth >= Depth::Tips)
        {
            evidence.sighting = branches.sight(&workflow.place);
            let last = self.state.sightings.get(&workflow.id);
            evidence.landed = evidence
                .sighting
                .as_ref()
                .and_then(|now| branches.landed(workflow, last, now));
        }
        if is_inspected {
            evidence.inspection = Some(self.inspect(workflow, &evidence, checkout, fetched));
        }
        if concerns_actor && depth >= Depth::Thorough {
            let list = workflow
                .documents
                .tasks
                .as_ref()
                .map(|path| evidence.folder.join(path));
            evidence.task_list = list.and_then(|path| files::read_small(&path));
        }
        if workflow.owner.lease().is_some() && depth >= Depth::Thorough {
            evidence.has_lost_its_runner = !RunLock::is_held(self.project.root(), &workflow.id);
        }
        if concerns_actor && fetched.wants_weakenings {
            evidence.weakenings = Some(self.weakenings(workflow, &evidence).unwrap_or_default());
        }
        if concerns_actor && self.project.with_history && depth >= Depth::Thorough {
            self.complete(workflow, &mut evidence);
        }
        evidence
    }

    /// Adds what only a question or a report shows.
    fn complete(&self, workflow: &Workflow, evidence: &mut Evidence) {
        for gate in Gate::ALL.into_iter().filter(|gate| gate.closes_source()) {
            if binding::is_untouched(workflow, evidence, gate) {
                continue;
            }
            let changed = workflow.gates.version(gate).filter(|approved| {
                binding::version(evidence, gate).is_some_and(|now| now != *approved)
            });
            let text = changed.and_then(|version| {
                log::approved_text(&self.project.root().join(LOG_FILE), version)
            });
            evidence
                .approved_before
                .extend(text.map(|text| (gate, text)));
        }
        if workflow.is_at_or_past_gate_3() {
            evidence.dossier = Some(self.dossier(workflow, evidence));
        }
        evidence.is_complete = true;
    }

    /// The project's folder in the checkout that has the work's branch. It is nearly always one of the first three.
    fn checkout_of(&self, place: &Place, searches_all: bool) -> Option<PathBuf> {
        let tree = &self.project.tree;
        let has_it = |folder: &PathBuf| {
            let checkout = if *folder == self.project.folder {
                self.here.clone()
            } else {
                tree.checkout(folder)
            };
            place.is_at(&checkout) && checkout.branch.is_some() == place.branch().is_some()
        };
        let likely = [
            self.project.folder.clone(),
            tree.folder_of(&place.home),
            tree.root.clone(),
        ];
        match likely.into_iter().find(has_it) {
            None if searches_all => tree.linked_folders().into_iter().find(has_it),
            found => found,
        }
    }

    /// A document is read where the work is. One that is not there may have been left, uncommitted, where it began.
    fn documents(
        &self,
        workflow: &Workflow,
        checkout: Option<PathBuf>,
        may_ask_git: bool,
    ) -> Evidence {
        let (tree, place) = (&self.project.tree, &workflow.place);
        let home = tree.folder_of(&place.home);
        let is_interrupted = |folder: &PathBuf| {
            let is_detached = tree
                .repository_at(folder)
                .and_then(|at| at.branch())
                .is_some_and(|branch| branch == DETACHED);
            is_detached && place.branch() != Some(DETACHED)
        };
        let mut evidence = Evidence {
            is_in_sight: checkout
                .as_ref()
                .is_some_and(|folder| !is_interrupted(folder)),
            ..Evidence::default()
        };
        let mut read = |path: &str| -> Result<Option<String>> {
            let with_work = match &checkout {
                Some(folder) => files::read_document(&folder.join(path))?,
                None => may_ask_git.then(|| self.committed(place, path)).flatten(),
            };
            if with_work.is_some() || checkout.as_ref() == Some(&home) {
                return Ok(with_work);
            }
            let left_behind = files::read_document(&home.join(path))?;
            evidence.is_in_sight &= left_behind.is_none()
                || tree.checkout(&home).branch.as_deref() == place.base_branch();
            Ok(left_behind)
        };
        let texts = [Gate::Spec, Gate::Review]
            .map(|gate| workflow.documents.of(gate).map_or(Ok(None), &mut read));
        evidence.fault = texts
            .iter()
            .find_map(|text| Some(text.as_ref().err()?.cause.clone()));
        [evidence.spec, evidence.review] = texts.map(|text| text.ok().flatten());
        evidence.folder = checkout.unwrap_or(home);
        evidence.has_agents_file =
            self.project.depth > Depth::Glance && evidence.folder.join(".ccc-agents.md").exists();
        evidence
    }

    fn committed(&self, place: &Place, path: &str) -> Option<String> {
        let branches = self.branches?;
        branches
            .history
            .file(&branches.head(place)?, &(self.project.tree.prefix() + path))
    }

    fn inspect(
        &self,
        workflow: &Workflow,
        evidence: &Evidence,
        checkout: Option<PathBuf>,
        fetched: &mut Fetched,
    ) -> Inspection {
        let mut uncommitted = match (&checkout, self.branches) {
            (Some(folder), Some(_)) => fetched.dirty_files(folder).clone(),
            _ => Default::default(),
        };
        let in_git = self.branches.zip(evidence.sighting.as_ref());
        let change = in_git.map(|(branches, sighting)| branches.change(workflow, sighting));
        let (snapshot, task_files) = match (&checkout, in_git) {
            (Some(folder), Some((_, sighting))) => {
                let change = change.as_ref().and_then(|change| change.as_ref().ok());
                self.task_work(
                    workflow,
                    sighting.head.clone(),
                    change,
                    (folder, &uncommitted),
                )
            }
            _ => (None, None),
        };
        let approved = Gate::ALL
            .into_iter()
            .filter(|&gate| workflow.gates.version(gate).is_some());
        let documents = approved
            .filter_map(|gate| workflow.documents.of(gate))
            .filter(|path| uncommitted.contains_key(*path));
        let uncommitted_documents = documents.map(str::to_owned).collect();
        let source = Source::new(self.prefs, &self.state.workflows.all);
        uncommitted.retain(|path, _| source.contains(path));
        let approved_span = workflow.dialogue.approved_span.as_ref();
        Inspection {
            change,
            snapshot,
            task_files,
            approved: self
                .branches
                .zip(approved_span)
                .and_then(|(branches, span)| branches.work_in(workflow, span)),
            uncommitted,
            is_checked_out: checkout.is_some(),
            uncommitted_documents,
        }
    }
}
