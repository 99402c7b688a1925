//! Whose gates apply to whom, and which workflow an actor means.

use crate::engine::Workflows;
use crate::model::{Actor, Channel, SessionId};
use crate::workflow::tests::{Repo, checkout};
use crate::workflow::{Owner, Workflow};

fn on(branch: &str, owner: Option<&str>) -> Workflow {
    let owner = owner.map_or(Owner::Awaited, |id| Owner::session(&SessionId::new(id)));
    Workflow {
        owner,
        ..Repo::new().start(branch)
    }
}

fn all(list: impl IntoIterator<Item = Workflow>) -> Workflows {
    let mut workflows = Workflows::default();
    for workflow in list {
        workflows.add(workflow);
    }
    workflows
}

/// Session A has `export`, and B has `search`.
fn side_by_side() -> Workflows {
    all([on("export", Some("A")), on("search", Some("B"))])
}

/// The titles of the workflows that govern the session on that branch.
fn governing(workflows: &Workflows, session: &str, branch: &str) -> Vec<String> {
    workflows
        .governing(Some(&SessionId::new(session)), &checkout(branch))
        .map(|workflow| workflow.title.clone())
        .collect()
}

fn meant<'a>(workflows: &'a Workflows, actor: &Actor, branch: &str) -> Option<&'a str> {
    Some(&workflows.meant_by(actor, &checkout(branch))?.title)
}

#[test]
fn gates_govern_anyone_on_the_branch_and_the_owner_anywhere_and_nobody_else() {
    let workflows = side_by_side();
    assert_eq!(governing(&workflows, "C", "export"), ["export"]);
    assert_eq!(governing(&workflows, "A", "hotfix"), ["export"]);
    assert_eq!(governing(&workflows, "A", "search"), ["export", "search"]);
    assert_eq!(governing(&workflows, "C", "hotfix"), [""; 0]);
}

#[test]
fn a_workflow_with_no_owner_yet_governs_the_checkouts_that_have_none() {
    let workflows = all([on("export", None), on("search", Some("B"))]);
    assert_eq!(governing(&workflows, "C", "hotfix"), ["export"]);
    assert_eq!(governing(&workflows, "C", "search"), ["search"]);
}

#[test]
fn a_parked_workflow_governs_nobody() {
    let parked = Workflow {
        parked: Some("hotfix".into()),
        ..on("export", Some("A"))
    };
    assert_eq!(governing(&all([parked]), "A", "export"), [""; 0]);
}

#[test]
fn a_hook_means_its_sessions_work_and_a_command_the_checkouts() {
    let workflows = side_by_side();
    let mut actor = Actor {
        session: Some(SessionId::new("A")),
        channel: Channel::Hook,
        attended: true,
    };
    assert_eq!(meant(&workflows, &actor, "search"), Some("export"));
    actor.channel = Channel::SlashCommand;
    assert_eq!(meant(&workflows, &actor, "search"), Some("search"));
}

#[test]
fn from_another_branch_a_terminal_means_the_only_workflow_and_does_not_guess_among_two() {
    assert_eq!(
        meant(&all([on("export", Some("A"))]), &Actor::TERMINAL, "main"),
        Some("export")
    );
    assert_eq!(meant(&side_by_side(), &Actor::TERMINAL, "main"), None);
}
