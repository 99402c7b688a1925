//! Gathering the facts that the engine decides on, and fetching those that a rule asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::evidence::Reader;
use super::shipments::Harbour;
use super::{Depth, Moment, Project, tree};
use crate::disk::git::salvage::{self, Saved};
use crate::disk::git::{self, local_ref, remote_ref};
use crate::disk::{checks, files, signing};
use crate::engine::{Facts, Rescue, Sample, Shipment, Stamps, State, Watch, Workflows};
use crate::model::{Discard, Error, Need, Result, Time, text};
use crate::say;
use crate::workflow::receipt::Signature;
use crate::workflow::{Checkout, Checks, Workflow};

/// A longer file is never changed trivially.
const MAX_TEXT_BEFORE: u64 = 256 * 1024;

/// The facts that rules have asked for, about one input.
#[derive(Default)]
pub struct Fetched {
    /// With what they are about. If the work has moved on meanwhile, they do not count.
    checks: Option<(String, Checks)>,
    sample: Option<Sample>,
    pub rescues: Option<Vec<Rescue>>,
    text_before: Option<String>,
    shipments: Option<Vec<Shipment>>,
    signature: Option<Signature>,
    pub wants_weakenings: bool,
    /// The state lacks other sessions' workflows, which may hold other branches.
    pub is_excerpt: bool,
    /// The IDs of the workflows that are to be compared with git.
    pub inspected: BTreeSet<String>,
    dirty: BTreeMap<PathBuf, Stamps>,
}

impl Fetched {
    pub fn dirty_files(&mut self, folder: &Path) -> &Stamps {
        self.dirty
            .entry(folder.to_owned())
            .or_insert_with(|| tree::stamps(folder, std::iter::empty()))
    }
}

impl Project {
    /// Also chooses the workflow that is acted on, and places any that has no place yet.
    pub(super) fn gather(
        &self,
        state: &mut State,
        now: Time,
        fetched: &mut Fetched,
    ) -> Result<Facts> {
        let branches = self.branches();
        self.place_newcomers(&mut state.workflows);
        let here = self.tree.checkout(&self.folder);
        let renamed = self
            .renamed_to(&state.workflows, &here)
            .map(|workflow| workflow.id.clone());
        state.workflows.subject = self.subject(&state.workflows, &here)?;
        if state.workflows.subject.is_none() && self.pinned_workflow.is_none() {
            state.workflows.subject.clone_from(&renamed);
        }

        let (prefs, withheld) = state.trust.apply(&self.preferences, self.root());
        let reader = Reader {
            project: self,
            branches: branches.as_ref(),
            state,
            prefs: &prefs,
            here: &here,
        };
        let all = &state.workflows.all;
        let elsewhere = state
            .workflows
            .subject()
            .filter(|subject| !subject.place.is_at(&here));
        // An ordinary call reads no refs, since their file can be large.
        let (mut default_branch, mut held_tips) = (None, None);
        if let Some(branches) = &branches {
            if !all.is_empty() && (self.depth > Depth::Glance || elsewhere.is_some()) {
                default_branch = branches.default_branch();
            }
            if self.depth > Depth::Glance {
                let of_others = if fetched.is_excerpt {
                    state.held_tips.keys().cloned().collect()
                } else {
                    Vec::new()
                };
                held_tips =
                    Some(branches.held_tips(all, default_branch.as_ref(), &prefs, of_others));
            }
        }
        let mut facts = Facts {
            now,
            root: self.root().to_owned(),
            prefix: self.tree.prefix(),
            actor: self.actor.clone(),
            person: self.person(),
            typed: self.typed.clone(),
            signature: fetched.signature.clone(),
            default_branch,
            renamed,
            is_visiting: elsewhere.is_some_and(|subject| {
                subject.place.is_provisional() && self.is_visiting(subject, &here)
            }),
            held_tips,
            evidence: BTreeMap::new(),
            interview_spec: self.interview_spec(state),
            sample: fetched.sample.clone(),
            rescues: fetched.rescues.clone(),
            text_before: fetched.text_before.clone(),
            shipments: fetched.shipments.clone(),
            prefs: prefs.clone(),
            withheld,
            here: here.clone(),
        };
        facts.evidence = reader.all(&facts, fetched);
        if let Some((_, checks)) = fetched
            .checks
            .as_ref()
            .filter(|(about, _)| *about == position(state, &facts))
            && let Some(evidence) = state
                .workflows
                .subject
                .as_ref()
                .and_then(|id| facts.evidence.get_mut(id))
        {
            evidence.checks = Some(checks.clone());
        }
        Ok(facts)
    }

    /// The ID of the workflow that is acted on.
    fn subject(&self, workflows: &Workflows, here: &Checkout) -> Result<Option<String>> {
        let subject = match (&self.pinned_workflow, &self.named_workflow) {
            (Some(id), _) => workflows.get(id),
            (None, Some(branch)) => Some(workflows.named(branch)?),
            (None, None) => workflows.meant_by(&self.actor, here),
        };
        Ok(subject.map(|workflow| workflow.id.clone()))
    }

    fn person(&self) -> Option<String> {
        let (_, history) = self
            .tree
            .git()
            .filter(|_| self.with_history && self.actor.consent().is_some())?;
        Some(text::clip(&text::one_line(&history.user()?), 100)).filter(|name| !name.is_empty())
    }

    /// The workflow whose branch has been renamed to the one that is checked out.
    fn renamed_to<'a>(&self, workflows: &'a Workflows, here: &Checkout) -> Option<&'a Workflow> {
        let new = here
            .branch
            .as_ref()
            .filter(|_| !workflows.all.is_empty() && workflows.at(here).is_none())?;
        let branches = self.branches()?;
        let former = branches.repository.former_names(new);
        let is_it = |old: &str| {
            former.iter().any(|name| name == old) && branches.tip(&local_ref(old)).is_none()
        };
        workflows
            .all
            .iter()
            .find(|workflow| workflow.place.branch().is_some_and(is_it))
    }

    fn is_visiting(&self, workflow: &Workflow, here: &Checkout) -> bool {
        let (Some(branches), Some(branch), Some(base)) =
            (self.branches(), &here.branch, &workflow.place.base)
        else {
            return false;
        };
        let tip = branches.tip(&local_ref(branch));
        tip != workflow.place.began_at && tip == branches.tip(&remote_ref(&base.remote, branch))
    }

    /// The spec of the session's interview, while that awaits consent.
    fn interview_spec(&self, state: &State) -> Option<String> {
        let inquiry = state
            .sessions
            .current
            .interview
            .inquiry
            .as_ref()
            .filter(|inquiry| inquiry.awaits_person())?;
        let in_any_checkout = || {
            self.tree
                .linked_folders()
                .iter()
                .find_map(|folder| files::read_small(&folder.join(inquiry.spec_path())))
        };
        let read = |folder: &Path| files::read_small(&folder.join(inquiry.spec_path()));
        read(&self.folder)
            .or_else(|| read(self.root()))
            .or_else(in_any_checkout)
    }

    pub(super) fn fetch(&self, need: Need, moment: &Moment, fetched: &mut Fetched) -> Result<()> {
        let Moment { state, facts, .. } = moment;
        match need {
            // One run is all that fits in a hook's time.
            Need::Checks if fetched.checks.is_some() => {
                return Err(Error::new(say::work_kept_changing(), say::try_again()));
            }
            Need::Weakenings => {
                fetched.inspected.extend(state.workflows.subject.clone());
                fetched.wants_weakenings = true;
            }
            Need::Signature(line) => {
                fetched.signature = Some(Signature {
                    text: signing::sign(&self.folder, &line)?,
                    of: text::digest(line),
                });
            }
            Need::Checks => {
                let timeout = Duration::from_secs(facts.prefs.verify.timeout_seconds);
                let outcome = checks::run(
                    &facts.prefs.verify.commands,
                    &facts.situation(state).evidence.folder,
                    timeout,
                );
                fetched.checks = Some((position(state, facts), outcome));
                fetched.dirty.clear();
            }
            Need::Sample(folder) => {
                let watches: Vec<_> = state
                    .sessions
                    .current
                    .notes
                    .watches()
                    .iter()
                    .filter(|watch| watch.folder == folder)
                    .collect();
                fetched.sample = Some(sample(&self.root().join(&folder), &watches));
            }
            Need::Rescues(discards) => {
                fetched.rescues = Some(
                    discards
                        .iter()
                        .filter_map(|work| rescue(work, facts.now))
                        .collect(),
                )
            }
            Need::TextBefore(file) => {
                fetched.text_before = Some(
                    files::read_text(&file, MAX_TEXT_BEFORE)
                        .ok()
                        .flatten()
                        .unwrap_or_default(),
                );
            }
            Need::Inspection(ids) => fetched.inspected.extend(ids),
            Need::Shipments(traffic) => {
                let harbour = Harbour {
                    view: moment.view(),
                    branches: self.branches(),
                    folder: &self.folder,
                };
                fetched.shipments = Some(harbour.shipments(&traffic));
            }
        }
        Ok(())
    }
}

fn sample(folder: &Path, watches: &[&Watch]) -> Sample {
    let stamps = tree::stamps(folder, watches.iter().flat_map(|watch| watch.files()));
    let head =
        git::Repository::around(folder).and_then(|checkout| checkout.tip(&checkout.branch()?));
    let mut committed = BTreeMap::new();
    for start in watches
        .iter()
        .filter_map(|watch| watch.head.as_ref())
        .filter(|start| Some(*start) != head.as_ref())
    {
        let stamp = |name: String| (name.clone(), tree::stamp(&folder.join(name)));
        committed.insert(
            start.clone(),
            git::committed_since(folder, start)
                .into_iter()
                .map(stamp)
                .collect(),
        );
    }
    Sample {
        head,
        stamps,
        committed,
    }
}

/// None if nothing would be lost.
fn rescue(work: &Discard, now: Time) -> Option<Rescue> {
    match salvage::save(work, now) {
        Ok(saved) => saved.map(|Saved { name, restore }| Rescue::Saved { name, restore }),
        Err(cause) => Some(Rescue::Failed { cause }),
    }
}

/// What an outcome of the checks is about: a task, whatever is committed while they run, or else one commit.
fn position(state: &State, facts: &Facts) -> String {
    let Some(workflow) = state.workflows.subject() else {
        return String::new();
    };
    let sighting = facts
        .situation(state)
        .evidence
        .sighting
        .as_ref()
        .filter(|_| workflow.has_reached_gate_3());
    format!(
        "{} {} {:?}",
        workflow.id,
        workflow.progress.done,
        sighting.map(|sighting| &sighting.head)
    )
}
