//! The choice of a base, and what lies between it and the branch.

use super::{Repo, checkout};
use crate::model::{Branch, Diff, Message, Result};
use crate::say;
use crate::workflow::{Gate, Workflow};

/// The base of work that begins on `export`, as in `origin/main`.
fn base(repo: &Repo, named: Option<&str>) -> Result<String> {
    let base = repo
        .branches()
        .place(checkout("export"), named)?
        .base
        .unwrap();
    Ok(format!("{}/{}", base.remote, base.branch))
}

fn change(repo: &Repo, workflow: &Workflow) -> Result<Diff, Message> {
    let tips = repo.branches().tips(&workflow.place).unwrap();
    Ok(repo.branches().change(workflow, &tips)?.diff)
}

fn changed_files(repo: &Repo, workflow: &Workflow) -> Vec<String> {
    change(repo, workflow).unwrap().0.into_keys().collect()
}

#[test]
fn the_base_is_an_upstream_of_another_name_or_else_the_default_branch() {
    let mut repo = Repo::new();
    assert_eq!(base(&repo, None).unwrap(), "origin/main");
    repo.track("export", "fork", "export");
    assert_eq!(base(&repo, None).unwrap(), "origin/main");
    repo.track("export", "fork", "develop");
    assert_eq!(base(&repo, None).unwrap(), "fork/develop");
}

#[test]
fn a_named_base_beats_the_upstream_and_must_exist() {
    let mut repo = Repo::new();
    repo.track("export", "origin", "develop");
    repo.fetch("upstream/main", "m1");
    repo.reset("release/2", "m1");
    assert_eq!(base(&repo, Some("upstream/main")).unwrap(), "upstream/main");
    assert_eq!(base(&repo, Some("release/2")).unwrap(), "origin/release/2");
    assert_eq!(
        base(&repo, Some("mian")).unwrap_err().cause,
        say::no_such_base("mian")
    );
}

#[test]
fn without_a_default_branch_the_base_is_the_branch_itself_and_a_guess() {
    let mut repo = Repo::new();
    repo.default_branch = None;
    assert_eq!(base(&repo, None).unwrap(), "origin/export");
    assert!(repo.branches().is_base_a_guess(&repo.start("export").place));
}

#[test]
fn the_change_leaves_out_approved_documents_and_what_the_base_has_gained() {
    let mut repo = Repo::new();
    let mut workflow = repo.start("export");
    workflow.gates.bind(Gate::Spec, "approved".into());
    repo.commit(
        "export",
        "e1",
        &[("export.py", "1"), ("spec.md", "1"), ("README.md", "1")],
    );
    repo.commit("main", "m2", &[("search.py", "1")]);
    repo.push("main");
    assert_eq!(changed_files(&repo, &workflow), ["README.md", "export.py"]);
    repo.merge("export", "e2", "m2");
    assert_eq!(changed_files(&repo, &workflow), ["README.md", "export.py"]);
}

#[test]
fn work_on_the_base_itself_runs_from_where_it_began() {
    let mut repo = Repo::new();
    repo.commit("main", "m2", &[("unpushed.py", "1")]);
    let workflow = repo.start("main");
    repo.commit("main", "m3", &[("export.py", "1")]);
    assert_eq!(changed_files(&repo, &workflow), ["export.py"]);
}

#[test]
fn the_default_branch_takes_the_place_of_a_deleted_base() {
    let mut repo = Repo::new();
    repo.commit("export", "e1", &[("export.py", "1")]);
    repo.reset("stacked", "e1");
    repo.track("stacked", ".", "export");
    let workflow = repo.start("stacked");
    repo.commit("stacked", "s1", &[("stacked.py", "1")]);
    assert_eq!(changed_files(&repo, &workflow), ["stacked.py"]);
    repo.delete("export");
    assert_eq!(changed_files(&repo, &workflow), ["export.py", "stacked.py"]);
}

#[test]
fn a_deleted_branch_is_an_error_and_not_an_empty_change() {
    let mut repo = Repo::new();
    let workflow = repo.start("export");
    repo.delete("export");
    let gone = say::branch_is_gone(Some(&Branch::new("export")));
    assert_eq!(change(&repo, &workflow), Err(gone));
}

#[test]
fn commits_that_the_local_base_had_at_the_start_are_not_the_works_own() {
    let mut repo = Repo::new();
    repo.commit("main", "unpushed", &[("search.py", "1")]);
    repo.reset("export", "unpushed");
    let workflow = repo.start("export");
    repo.commit("export", "e1", &[("export.py", "1")]);
    let own = repo.branches().own_commits(&workflow.place).unwrap();
    let ids: Vec<_> = own.iter().map(|commit| commit.id.as_str()).collect();
    assert_eq!(ids, ["e1"]);
}

#[test]
fn a_failing_git_gives_no_base_no_change_and_no_list_of_commits() {
    let mut repo = Repo::new();
    let workflow = repo.start("export");
    repo.commit("export", "e1", &[("export.py", "1")]);
    for base in repo.with_each_failure(|repo| base(repo, None)) {
        base.unwrap_err();
    }
    for change in repo.with_each_failure(|repo| change(repo, &workflow)) {
        change.unwrap_err();
    }
    for commits in repo.with_each_failure(|repo| repo.branches().own_commits(&workflow.place)) {
        commits.unwrap_err();
    }
}
