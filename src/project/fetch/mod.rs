//! Fetching the facts that the engine asks for.

mod content;
mod documents;
pub(super) mod everyday;
mod inspection;
mod jobs;
mod push;
mod report;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::Project;
use crate::disk::files;
use crate::disk::git::GitHistory;
use crate::engine::landing::{self, Protection, RefTips};
use crate::engine::{Facts, JobResults, State};
use crate::model::{Branch, Error, Fact, Need, Result, WorkflowId, WorkflowNeed, text};
use crate::say;
use crate::store::{self, RunLock};
use crate::workflow::{
    BranchState, Branches, ChangeSummary, History, Span, Stamps, Workflow, WorkflowFacts,
};

/// A longer file is never changed trivially.
const MAX_TEXT_BEFORE: u64 = 256 * 1024;

/// What is kept while one input is decided, however often the state is read. It is what would take
/// too long to fetch again under the lock.
#[derive(Default)]
pub struct Cache {
    pub jobs: JobResults,
    /// By the project's folder in a checkout.
    uncommitted: BTreeMap<PathBuf, Stamps>,
    summaries: HashMap<Span, ChangeSummary>,
}

/// Fetches facts about one state.
pub struct Fetcher<'a> {
    project: &'a Project,
    state: &'a State,
    /// None without git.
    history: Option<GitHistory<'a>>,
    cache: &'a mut Cache,
}

impl<'a> Fetcher<'a> {
    pub fn new(project: &'a Project, state: &'a State, cache: &'a mut Cache) -> Self {
        let history = project
            .tree
            .history()
            .map(|history| history.rewound_to(project.rewound.clone()));
        Self {
            project,
            state,
            history,
            cache,
        }
    }

    /// Adds the fact to `facts`.
    pub fn fetch(&mut self, need: Need, facts: &mut Facts) -> Result<()> {
        let fetched = &mut facts.fetched;
        match need {
            Need::DefaultBranch => fetched.default_branch = Fact::Loaded(self.default_branch()),
            Need::ProtectedTips => {
                facts.fetched.protected_tips = Fact::Loaded(self.protected_tips(facts))
            }
            Need::MovedRefs => {
                let moved = match &self.history {
                    Some(history) => landing::moved_refs(&self.state.last_protected_tips, history)?,
                    None => Vec::new(),
                };
                fetched.moved_refs = Fact::Loaded(moved);
            }
            Need::FormerNames => {
                fetched.former_names = Fact::Loaded(self.former_names(facts.here.branch.as_ref()))
            }
            Need::PersonName => fetched.person_name = Fact::Loaded(self.person_name()),
            Need::InterviewSpec => fetched.interview_spec = Fact::Loaded(self.interview_spec()?),
            Need::TextBefore(file) => {
                let text = files::read_text(&file, MAX_TEXT_BEFORE).ok();
                fetched.text_before = Fact::Loaded(text.map(Option::unwrap_or_default));
            }
            Need::LastEnded(branch) => {
                let workflow = store::history::last_ended(self.project.root(), branch.as_ref())?;
                fetched.last_ended.insert(branch, workflow);
            }
            Need::Head(folder) => {
                let head = self.head(&folder);
                fetched.heads.insert(folder, head);
            }
            Need::Workflow(id, need) => {
                let mut about = fetched.workflows.remove(&id).unwrap_or_default();
                self.fetch_about(self.workflow(id, facts)?, need, facts, &mut about)?;
                facts.fetched.workflows.insert(id, about);
            }
            // The lock may be held here. Only an input's own rules may ask for a job.
            Need::Job(job) => {
                return Err(Error::new(
                    say::internal_error(format!("{job:?}")),
                    say::please_report(),
                ));
            }
        }
        Ok(())
    }

    /// One that is running, or one that has been found in the log.
    fn workflow<'f>(&self, id: WorkflowId, facts: &'f Facts) -> Result<&'f Workflow>
    where
        'a: 'f,
    {
        let mut ended = facts.fetched.last_ended.values().flatten();
        let found = self
            .state
            .workflows
            .get(id)
            .or_else(|| ended.find(|workflow| workflow.id == id));
        found.ok_or_else(|| Error::new(say::no_workflow(), say::see_status()))
    }

    /// Adds the fact to `about`, and first those that it rests on.
    fn fetch_about(
        &mut self,
        workflow: &Workflow,
        need: WorkflowNeed,
        facts: &Facts,
        about: &mut WorkflowFacts,
    ) -> Result<()> {
        if about.has(need) {
            return Ok(());
        }
        for &earlier in prerequisites(need) {
            self.fetch_about(workflow, earlier, facts, about)?;
        }
        let folder = about.checkout.if_loaded().cloned().unwrap_or_default();
        match need {
            WorkflowNeed::Checkout => {
                let folder = self.work_folder(&workflow.place, &facts.here);
                // Where it is not checked out, reading the documents takes git.
                if folder.is_checked_out {
                    about.documents = Fact::Loaded(self.documents(workflow, &folder));
                }
                about.checkout = Fact::Loaded(folder);
            }
            WorkflowNeed::Documents if about.has(need) => {}
            WorkflowNeed::Documents => {
                about.documents = Fact::Loaded(self.documents(workflow, &folder))
            }
            WorkflowNeed::TaskList => {
                about.task_list = Fact::Loaded(documents::task_list(workflow, &folder))
            }
            WorkflowNeed::Branch => about.branch = Fact::Loaded(self.branch_state(workflow)),
            WorkflowNeed::IsVisiting => {
                let in_git = self.branches().zip(facts.here.branch.as_ref());
                let is_visiting = in_git
                    .is_some_and(|(branches, here)| branches.is_visiting(&workflow.place, here));
                about.is_visiting = Fact::Loaded(is_visiting);
            }
            WorkflowNeed::Inspection => {
                about.inspection = Fact::Loaded(self.inspect(
                    workflow,
                    &folder,
                    about.loaded_branch(),
                    &facts.prefs,
                )?)
            }
            WorkflowNeed::Weakenings => {
                about.weakenings =
                    Fact::Loaded(self.task_weakenings(workflow, about, &facts.prefs)?)
            }
            WorkflowNeed::IgnoredSource => {
                about.ignored_source = Fact::Loaded(self.ignored_source(&folder.path)?)
            }
            WorkflowNeed::ApprovedTexts => {
                about.approved_texts = Fact::Loaded(self.approved_texts(workflow))
            }
            WorkflowNeed::ReportData => {
                about.report_data = Fact::Loaded(self.report_data(workflow, about, &facts.prefs)?)
            }
            WorkflowNeed::HasRunner => {
                about.has_runner = Fact::Loaded(RunLock::is_held(self.project.root(), workflow.id))
            }
        }
        Ok(())
    }

    fn branches(&self) -> Option<Branches<'_>> {
        self.history.as_ref().map(GitHistory::branches)
    }

    fn has_ended(&self, workflow: &Workflow) -> bool {
        !self.state.workflows.contains(workflow.id)
    }

    fn default_branch(&self) -> Option<Branch> {
        self.history.as_ref()?.default_branch()
    }

    fn protected_tips(&self, facts: &Facts) -> RefTips {
        let workflows = &self.state.workflows;
        match &self.history {
            Some(history) if !workflows.is_empty() => {
                let default_branch = history.default_branch();
                Protection::new(default_branch.as_ref(), &facts.prefs).tips(workflows, history)
            }
            _ => RefTips::new(),
        }
    }

    fn former_names(&self, branch: Option<&Branch>) -> Vec<Branch> {
        let (Some(repository), Some(branch)) = (self.project.tree.repository(), branch) else {
            return Vec::new();
        };
        let mut names = repository.former_names(branch);
        names.retain(|name| repository.tip(name).is_none());
        names
    }

    /// An approval counts without a name, so a git that cannot give one is no fault.
    fn person_name(&self) -> Option<String> {
        self.project.actor().consent()?;
        let name = self.history.as_ref()?.setting("user.name").ok()??;
        Some(text::clip(&text::one_line(&name), 100)).filter(|name| !name.is_empty())
    }

    fn branch_state(&self, workflow: &Workflow) -> Option<BranchState> {
        let last = self.state.last_tips.get(&workflow.id);
        landing::merged::branch_state(self.branches()?, workflow, last)
    }
}

fn prerequisites(need: WorkflowNeed) -> &'static [WorkflowNeed] {
    match need {
        WorkflowNeed::Documents | WorkflowNeed::TaskList | WorkflowNeed::IgnoredSource => {
            &[WorkflowNeed::Checkout]
        }
        WorkflowNeed::Inspection => &[WorkflowNeed::Documents, WorkflowNeed::Branch],
        WorkflowNeed::Weakenings | WorkflowNeed::ReportData => &[WorkflowNeed::Inspection],
        WorkflowNeed::Checkout
        | WorkflowNeed::Branch
        | WorkflowNeed::IsVisiting
        | WorkflowNeed::ApprovedTexts
        | WorkflowNeed::HasRunner => &[],
    }
}
