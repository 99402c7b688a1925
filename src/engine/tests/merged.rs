//! What counts as merged, and how a workflow then ends.

use super::{World, bypasses, catch_up};
use crate::engine::landing::merged::branch_state;
use crate::model::{BypassReason, Event, Fact};
use crate::workflow::Merge;
use crate::workflow::tests::Repo;

/// The branch `export` has a workflow and the commit `e1`, which a hook has seen.
fn with_a_commit() -> (Repo, World) {
    let mut repo = Repo::new();
    let workflow = repo.start("export");
    repo.commit("export", "e1", &[("export.py", "1")]);
    let mut world = World::in_repo(&repo, workflow);
    world.run(&catch_up());
    (repo, world)
}

fn finished() -> Event {
    Event::WorkflowFinished {
        title: "export".into(),
    }
}

impl World {
    fn merge(&self, repo: &Repo) -> Merge {
        let last = self.state.last_tips.get(&self.workflow().id);
        branch_state(repo.branches(), self.workflow(), last)
            .unwrap()
            .merge
    }

    fn has_landed(&self, repo: &Repo) -> bool {
        matches!(self.merge(repo), Merge::Landed { .. })
    }
}

#[test]
fn a_merge_counts_only_once_the_remote_has_it() {
    let (mut repo, world) = with_a_commit();
    repo.merge("main", "m2", "e1");
    assert_eq!(world.merge(&repo), Merge::NotYet);
    repo.push("main");
    assert!(world.has_landed(&repo));
}

#[test]
fn a_squash_counts_even_if_the_branch_is_gone_and_the_base_has_moved_on() {
    let (mut repo, world) = with_a_commit();
    repo.commit("main", "squash", &[("export.py", "1")]);
    repo.commit("main", "later", &[("export.py", "2")]);
    repo.push("main");
    repo.delete("export");
    assert!(world.has_landed(&repo));
}

#[test]
fn another_change_to_the_same_file_is_no_merge() {
    let (mut repo, world) = with_a_commit();
    repo.commit("main", "m2", &[("export.py", "theirs")]);
    repo.push("main");
    assert_eq!(world.merge(&repo), Merge::NotYet);
}

#[test]
fn a_branch_that_only_catches_up_with_its_base_is_not_merged() {
    let mut repo = Repo::new();
    let mut world = World::in_repo(&repo, repo.start("export"));
    world.run(&catch_up());
    repo.commit("main", "m2", &[("search.py", "1")]);
    repo.push("main");
    repo.reset("export", "m2");
    assert_eq!(world.merge(&repo), Merge::NotYet);
}

#[test]
fn a_merge_that_git_fails_to_tell_is_found_by_the_next_hook() {
    let (mut repo, mut world) = with_a_commit();
    repo.commit("main", "squash", &[("export.py", "1")]);
    repo.push("main");
    for merge in repo.with_each_failure(|repo| world.merge(repo)) {
        assert_eq!(merge, Merge::CannotTell);
    }

    world.look_at(&repo);
    let mut branch = world.workflow_facts().loaded_branch().unwrap().clone();
    branch.merge = Merge::CannotTell;
    world.workflow_facts().branch = Fact::Loaded(Some(branch));
    world.run(&catch_up());
    assert!(world.has_landed(&repo));
}

#[test]
fn merging_the_approved_change_ends_the_workflow() {
    let (mut repo, world) = with_a_commit();
    let mut world = world.past_gate_3();
    repo.commit("main", "squash", &[("export.py", "1")]);
    repo.push("main");
    world.look_at(&repo);
    assert_eq!(world.events(&catch_up()), [finished()]);
    world.run(&catch_up());
    assert!(world.state.workflows.is_empty());
}

#[test]
fn merging_without_gate_3_or_more_than_it_approved_is_a_bypass() {
    let (mut repo, unapproved) = with_a_commit();
    let approved = with_a_commit().1.past_gate_3();
    repo.commit("export", "e2", &[("extra.py", "1")]);
    repo.fetch("origin/main", "e2");
    for mut world in [unapproved, approved] {
        world.look_at(&repo);
        let mut events = world.events(&catch_up());
        assert_eq!(events.pop(), Some(finished()));
        assert_eq!(bypasses(&events), [BypassReason::MergedOutside]);
    }
}
