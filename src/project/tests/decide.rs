//! The loop that reads the state, decides and commits.

use std::cell::RefCell;
use std::time::Duration;

use super::Scratch;
use crate::disk::{Tree, files};
use crate::engine::{Command, Facts, Input, State, View, needs};
use crate::model::ours::{LOCK_FILE, LOG_FILE, STATE_FILE};
use crate::model::{Actor, Decided, Gate, Need, Outbox, Result};
use crate::project::{Invocation, Project};
use crate::say;
use crate::store::{Lock, PATIENCE};
use crate::workflow::Workflow;
use crate::workflow::tests::SPEC;

const SPEC_PATH: &str = "docs/export/spec.md";

/// An input that is one function. It does not wait long for the lock.
struct Rule<'a>(&'a dyn Fn(&mut State, &Facts) -> Decided<()>);

impl Input for Rule<'_> {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::documents(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, _: &mut Outbox) -> Decided<()> {
        self.0(state, facts)
    }

    fn patience(&self) -> Option<Duration> {
        Some(Duration::from_millis(500))
    }
}

fn add_to_title(state: &mut State, words: &str) -> Decided<()> {
    state.workflows.require_mut()?.title += words;
    Ok(())
}

impl Scratch {
    /// It has a workflow with the title "Export".
    fn with_workflow() -> Self {
        let scratch = Self::new();
        scratch.decide(&scratch.start_command()).unwrap();
        scratch
    }

    /// Gate 1 was approved, and no hook has yet seen that the spec has been edited since.
    fn with_edited_spec() -> Self {
        let scratch = Self::with_workflow();
        scratch.write(SPEC_PATH, SPEC);
        let approve = Command::Approve {
            subject: None,
            force: None,
            lane: None,
            sign: false,
        };
        scratch.decide(&approve).unwrap();
        scratch.write(SPEC_PATH, "# Import");
        scratch
    }

    /// As a person in a terminal meets it.
    fn project(&self) -> Project {
        let root = self.path("");
        Project::new(
            Tree::new(root.clone(), root.clone()),
            root,
            Actor::TERMINAL.into(),
        )
    }

    fn start_command(&self) -> Command {
        let plan = self.project().usual_plan("Export".into(), None).unwrap();
        Command::Start {
            plan,
            spec_is_given: false,
        }
    }

    fn decide<I: Input>(&self, input: &I) -> Result<I::Verdict> {
        self.project().decide(input, &mut Invocation::default())
    }

    /// The workflow as it is stored, without any catching up.
    fn stored(&self) -> Workflow {
        self.project()
            .read(needs::nothing, |view| {
                Ok(view.state.workflows.require()?.clone())
            })
            .unwrap()
    }

    fn store(&self) -> [String; 2] {
        [STATE_FILE, LOG_FILE].map(|name| self.read(name))
    }

    fn write_as_rival(&self) {
        self.decide(&Rule(&|state, _| add_to_title(state, " theirs")))
            .unwrap();
    }

    fn is_locked(&self) -> bool {
        Lock::take(&self.path(""), Duration::from_millis(500)).is_err()
    }
}

#[test]
fn an_idle_input_creates_no_file() {
    let scratch = Scratch::new();
    scratch.decide(&Rule(&|_, _| Ok(()))).unwrap();
    assert_eq!(files::list(&scratch.path("")), [""; 0]);
}

#[test]
fn a_preview_says_what_would_happen_and_commits_nothing() {
    let scratch = Scratch::new();
    let preview = scratch.project().preview(&scratch.start_command()).unwrap();
    assert_eq!(preview.messages.notices, [say::started("Export")]);
    assert_eq!(files::list(&scratch.path("")), [""; 0]);
}

#[test]
fn the_catching_up_is_committed_though_the_input_is_refused() {
    let scratch = Scratch::with_edited_spec();
    assert!(scratch.stored().gates.is_passed(Gate::Spec));
    let error = scratch.decide(&scratch.start_command()).unwrap_err();
    assert_eq!(error.cause, say::still_running("Export"));
    assert!(!scratch.stored().gates.is_passed(Gate::Spec));
}

#[test]
fn after_a_conflict_the_input_is_decided_again_under_the_lock() {
    let scratch = Scratch::with_workflow();
    let was_locked = RefCell::new(Vec::new());
    let input = Rule(&|state, _| {
        was_locked.borrow_mut().push(scratch.is_locked());
        if was_locked.borrow().len() == 1 {
            scratch.write_as_rival();
        }
        add_to_title(state, " ours")
    });
    scratch.decide(&input).unwrap();
    assert_eq!(scratch.stored().title, "Export theirs ours");
    assert_eq!(was_locked.take(), [false, true]);
}

#[test]
fn while_the_lock_is_held_a_reader_gets_its_verdict_and_a_writer_fails() {
    let scratch = Scratch::with_edited_spec();
    let before = scratch.store();
    let _lock = Lock::take(&scratch.path(""), PATIENCE).unwrap();

    let mut invocation = Invocation::default();
    assert_eq!(
        scratch
            .project()
            .decide(&Rule(&|_, _| Ok(())), &mut invocation),
        Ok(())
    );
    assert!(invocation.is_behind);
    let written = scratch.decide(&Rule(&|state, _| add_to_title(state, " ours")));
    assert_eq!(
        written.unwrap_err().cause,
        say::lock_held(scratch.path(LOCK_FILE).as_path())
    );
    assert_eq!(scratch.store(), before);
}

/// The input meets one conflict before it asks for the checks, and another after them.
#[cfg(unix)]
#[test]
fn a_job_runs_once_and_not_under_the_lock() {
    use std::cell::Cell;
    use std::thread;

    use crate::model::ours::PREFERENCES_FILE;

    let scratch = Scratch::with_workflow();
    let check = "echo ran >> runs; until test -f seen; do sleep 0.01; done";
    scratch.write(
        PREFERENCES_FILE,
        &format!("verify:\n  timeout_seconds: 30\n  commands: ['{check}']\n"),
    );
    scratch
        .decide(&Command::Trust(scratch.project().preferences))
        .unwrap();

    let rounds = Cell::new(0);
    let input = Rule(&|state, facts| {
        rounds.set(rounds.get() + 1);
        if rounds.get() > 1 {
            facts
                .context_of(state, state.workflows.require()?.id)
                .checks()?;
        }
        if matches!(rounds.get(), 1 | 3) {
            scratch.write_as_rival();
        }
        add_to_title(state, " ours")
    });
    let was_locked = thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let has_begun = (0..3000).any(|_| {
                thread::sleep(Duration::from_millis(10));
                scratch.path("runs").exists()
            });
            assert!(has_begun, "the checks never ran");
            let is_locked = scratch.is_locked();
            scratch.write("seen", "");
            is_locked
        });
        scratch.decide(&input).unwrap();
        watcher.join().unwrap()
    });
    assert!(!was_locked);
    assert_eq!(scratch.read("runs"), "ran\n");
    assert_eq!(scratch.stored().title, "Export theirs theirs ours");
}
