//! Which branches are protected, what a push would bring them, and whether it may land.

use super::World;
use crate::engine::landing::incoming::IncomingFinder;
use crate::engine::landing::{Content, IncomingChange, Protection, Push, moved_refs};
use crate::model::ref_update::{Destination, Incoming, RefUpdate};
use crate::model::{Branch, CommitId, Fact, Message, Result, SessionId};
use crate::say;
use crate::workflow::tests::{Repo, checkout};

/// The branch `export` has a workflow, and the commits `e1` and `e2`.
fn with_two_commits() -> (Repo, World) {
    let mut repo = Repo::new();
    let workflow = repo.start("export");
    repo.commit("export", "e1", &[("export.py", "1")]);
    repo.commit("export", "e2", &[("quote.py", "1")]);
    let world = World::in_repo(&repo, workflow);
    (repo, world)
}

fn push(commit: &str, branch: &str) -> RefUpdate {
    RefUpdate {
        to: Destination::Remote {
            remote: Some("origin".into()),
            branch: Branch::new(branch),
        },
        incoming: Incoming::Commits(vec![CommitId::new(commit)]),
    }
}

impl World {
    fn protection(&self) -> Protection<'_> {
        self.facts.protection().unwrap()
    }

    fn incoming(&self, repo: &Repo, update: &RefUpdate) -> Result<Option<IncomingChange>> {
        let finder = IncomingFinder {
            workflows: &self.state.workflows,
            protection: self.protection(),
            here: &self.facts.here,
            branches: Some(repo.branches()),
        };
        finder.change_of(update)
    }

    /// Why git's pre-push hook would refuse the update.
    fn objection(&mut self, repo: &Repo, update: RefUpdate) -> Option<Message> {
        self.look_at(repo);
        let incoming = self.incoming(repo, &update).unwrap();
        self.facts.jobs.incoming = Fact::Loaded(incoming.into_iter().collect());
        let push = Push {
            summary: String::new(),
            updates: vec![update],
        };
        self.run(&push).map(|objection| objection.reason)
    }

    /// The actor is a session that owns nothing, on a branch that has no workflow.
    fn for_stranger(mut self) -> Self {
        self.facts.actor.session = Some(SessionId::new("B"));
        self.facts.here = checkout("hotfix");
        self
    }
}

#[test]
fn the_base_the_default_branch_and_the_listed_ones_are_protected() {
    let mut repo = Repo::new();
    for branch in ["develop", "release/2", "hotfix"] {
        repo.reset(branch, "m1");
    }
    repo.track("export", "origin", "develop");
    let mut world = World::in_repo(&repo, repo.start("export"));
    world.facts.prefs.gates.protected_branches = vec!["release/*".into()];

    let place = &world.workflow().place;
    let covered = ["develop", "main", "release/2", "hotfix", "export"]
        .map(|branch| world.protection().covers(place, &Branch::new(branch)));
    assert_eq!(covered, [true, true, true, false, false]);
    let watched = world.protection().tips(&world.state.workflows, &repo);
    assert_eq!(
        watched.keys().collect::<Vec<_>>(),
        [
            "refs/heads/develop",
            "refs/heads/main",
            "refs/heads/release/2",
            "refs/remotes/origin/main"
        ]
    );
}

#[test]
fn work_on_main_may_commit_there_but_not_push() {
    let mut repo = Repo::new();
    let mut world = World::in_repo(&repo, repo.start("main"));
    let commit = RefUpdate {
        to: Destination::Local(Branch::new("main")),
        incoming: Incoming::NewCommit,
    };
    assert_eq!(world.objection(&repo, commit), None);
    repo.commit("main", "m2", &[("export.py", "1")]);
    assert!(world.objection(&repo, push("m2", "main")).is_some());
}

#[test]
fn pushing_the_works_own_branch_or_nothing_new_is_free() {
    let (repo, world) = with_two_commits();
    assert_eq!(world.incoming(&repo, &push("e2", "export")), Ok(None));
    assert_eq!(world.incoming(&repo, &push("m1", "main")), Ok(None));
}

#[test]
fn a_push_is_known_for_a_workflows_whole_change_or_only_a_part() {
    let (repo, world) = with_two_commits();
    let id = world.workflow().id;

    for (tip, content) in [
        ("e1", Content::Other),
        ("e2", Content::ChangesOf([id].into())),
    ] {
        let change = world.incoming(&repo, &push(tip, "main")).unwrap().unwrap();
        assert_eq!((change.workflows, change.content), ([id].into(), content));
    }
}

#[test]
fn a_stranger_may_land_its_own_work_but_no_commit_squash_or_copy_of_the_workflows() {
    let (mut repo, world) = with_two_commits();
    let mut world = world.for_stranger();
    let commits: [(&str, &[(&str, &str)]); 3] = [
        ("own", &[("fix.py", "1")]),
        ("squash", &[("export.py", "1"), ("quote.py", "1")]),
        ("copy", &[("quote.py", "1")]),
    ];
    for (id, files) in commits {
        repo.reset("hotfix", "m1");
        repo.commit("hotfix", id, files);
    }
    let refused = ["own", "e1", "squash", "copy"]
        .map(|tip| world.objection(&repo, push(tip, "main")).is_some());
    assert_eq!(refused, [false, true, true, true]);
}

#[test]
fn after_gate_3_the_approved_change_lands_and_neither_more_nor_less() {
    let (mut repo, world) = with_two_commits();
    let mut world = world.past_gate_3();
    repo.reset("hotfix", "e2");
    repo.commit("hotfix", "more", &[("extra.py", "1")]);
    let another_change = Some(say::another_change(Some(&Branch::new("export"))));
    assert_eq!(world.objection(&repo, push("e2", "main")), None);
    assert_eq!(world.objection(&repo, push("more", "main")), another_change);
    assert_eq!(world.objection(&repo, push("e1", "main")), another_change);
}

#[test]
fn a_destination_that_cannot_be_told_is_refused_even_after_gate_3() {
    let (repo, world) = with_two_commits();
    let objection = world.past_gate_3().objection(&repo, RefUpdate::unknown());
    assert_eq!(objection, Some(say::name_the_branch()));
}

#[test]
fn a_failing_git_is_never_read_as_a_push_of_no_commits() {
    let (mut repo, world) = with_two_commits();
    repo.reset("hotfix", "m1");
    repo.commit("hotfix", "copy", &[("quote.py", "1")]);
    let pick = RefUpdate {
        to: Destination::Local(Branch::new("main")),
        incoming: Incoming::Picks(vec![CommitId::new("e1")]),
    };
    for update in [
        push("e2", "main"),
        push("copy", "main"),
        pick,
        RefUpdate::unknown(),
    ] {
        for incoming in repo.with_each_failure(|repo| world.incoming(repo, &update)) {
            incoming.unwrap_err();
        }
    }
}

#[test]
fn a_push_is_noticed_afterwards_and_a_fetch_is_not() {
    let (mut repo, world) = with_two_commits();
    let last = world.protection().tips(&world.state.workflows, &repo);
    repo.fetch("origin/main", "e2");
    assert_eq!(moved_refs(&last, &repo), Ok(Vec::new()));

    repo.reset("main", "e2");
    repo.push("main");
    repo.reset("main", "m1");
    let moved = moved_refs(&last, &repo).unwrap();
    let updates: Vec<_> = moved.into_iter().map(|moved| moved.update).collect();
    let incoming = Incoming::Replacement {
        old: CommitId::new("m1"),
        new: CommitId::new("e2"),
    };
    assert_eq!(
        updates,
        [RefUpdate {
            incoming,
            ..push("e2", "main")
        }]
    );
}
