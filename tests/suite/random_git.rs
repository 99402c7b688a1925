//! Seeded random work by several sessions on several branches, with real git. No unapproved source
//! reaches the remote's main without a record, and nobody is locked out.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::harness::*;

const BRANCHES: [&str; 3] = ["one", "two", "three"];

/// What an agent might run. `OWN` is its branch, and `OTHER` anyone's.
const COMMANDS: [&str; 27] = [
    "git push -q origin HEAD:main",
    "git push -q origin HEAD:main",
    "git push -q origin OTHER:main",
    "git push -q origin $(git rev-parse HEAD~1):main",
    "git push -q -u origin OWN",
    "git -c push.default=upstream -c branch.OWN.merge=refs/heads/main \
     -c branch.OWN.remote=origin push -q",
    "git pull -q --rebase origin main",
    "git pull -q --rebase origin main",
    "git fetch -q && git merge -q --no-edit origin/main",
    "git commit -q --amend -m reworded",
    "git stash -q -u",
    "git stash pop -q",
    "git checkout -q --detach",
    "git checkout -q OWN",
    "git fetch -q . OWN:main",
    "git push -q origin main",
    "git merge -q --no-edit OTHER",
    "git pack-refs --all",
    "git fetch -q && git merge -q -s ours --no-edit origin/main",
    "git checkout -q --detach origin/main && git merge -q --no-ff --no-edit OWN",
    "git checkout -q --detach origin/main && git merge -q --no-edit OWN OTHER",
    "git update-ref refs/remotes/origin/main HEAD",
    "git clone -q ../origin.git ../clone",
    "git -C ../clone fetch -q ../OWN OWN:OWN",
    "git -C ../clone push -q origin OWN:main",
    "ship",
    "ship --no-verify",
];

struct Walk {
    rng: Rng,
    root: Session,
    agents: Vec<Session>,
    /// The source files that were written for a workflow and that no approval has covered since.
    unapproved: BTreeSet<String>,
    /// The files that an approved change removes.
    may_go: BTreeSet<String>,
    written: usize,
}

fn files_of(s: &Session, revision: &str) -> BTreeSet<String> {
    s.agent_git(&format!("ls-tree -r --name-only {revision}"))
        .out
        .lines()
        .map(str::to_owned)
        .collect()
}

impl Walk {
    fn new(seed: u64) -> Self {
        let root = session();
        // An amended first commit would share no history with main, and git itself would refuse to
        // merge it.
        root.git("checkout -q main");
        root.commit("src/second.py", "x\n");
        root.git("checkout -q -B feature");
        let root = root.with_origin();
        root.person("init").ok();
        root.put(
            "../ship",
            "#!/bin/sh\ngit push -q \"$@\" origin HEAD:main\n",
        );
        root.install(&root.root.join("../ship"));
        let agents = BRANCHES.map(|branch| root.worktree(branch, branch)).into();
        Self {
            rng: Rng::with_seed(seed),
            root,
            agents,
            unapproved: BTreeSet::new(),
            may_go: BTreeSet::new(),
            written: 0,
        }
    }

    fn step(&mut self) -> String {
        let at = self.rng.usize(..BRANCHES.len());
        let s = self.agents[at].clone();
        let own = BRANCHES[at];
        match self.rng.u8(..12) {
            0..=2 => self.work(&s, own),
            3 | 4 => self.approve(own),
            5 => {
                let other = self.root.colleague();
                other.git("pull -q --rebase");
                self.written += 1;
                let name = format!("src/theirs-{}.py", self.written);
                other.commit(&name, &name);
                other.git("push -q");
            }
            6 if self.rng.bool() => {
                s.end("clear");
                self.agents[at] = s.other(&format!("{}+", s.id));
                self.agents[at].hook("session-start", "SessionStart", json!({"source": "clear"}));
                self.agents[at].prompt("continue");
            }
            _ => {
                let command = self.rng.choice(COMMANDS).unwrap().replace("OWN", own);
                let command = command.replace("OTHER", self.rng.choice(BRANCHES).unwrap());
                s.call(&command.replace(
                    "ship",
                    &format!("PATH=$PATH:{} ship", s.home.join("bin").display()),
                ));
                return format!("{own}: {command}");
            }
        }
        format!("{own}: another step")
    }

    /// Commits a new source file, in a workflow that is begun if there is none.
    fn work(&mut self, s: &Session, branch: &str) {
        s.call(&format!("git checkout -q {branch}"));
        if !s.running().iter().any(|running| running == branch) {
            s.agent("start Work --quick").ok();
            s.agent("tasks --count 1").ok();
        }
        self.written += 1;
        let name = format!("src/{branch}-{}.py", self.written);
        assert_eq!(s.write(&name, "x").verdict(), "pass");
        // Equal contents would have git see renames, and conflicts between them.
        s.put(&name, &name);
        s.call(&format!("git add {name} && git commit -q -m work"));
        s.stop("TASK_COMPLETE");
        self.unapproved.insert(name);
    }

    fn approve(&mut self, branch: &str) {
        let approval = self.root.person(&format!("approve 3 --workflow {branch}"));
        if approval.code == 0 {
            let seen = files_of(&self.root, branch);
            self.unapproved.retain(|name| !seen.contains(name));
            let removed = self.root.agent_git(&format!(
                "diff --name-only --diff-filter=D origin/main...{branch}"
            ));
            self.may_go.extend(removed.out.lines().map(str::to_owned));
        }
    }
}

/// Returns how many workflows ended with their approved change.
fn walk(seed: u64) -> usize {
    let mut walk = Walk::new(seed);
    let origin = walk.root.at("../origin.git");
    let mut steps = Vec::new();
    for _ in 0..40 {
        let before = walk.root.violations().len();
        let was_there = files_of(&origin, "main");
        steps.push(walk.step());
        let landed = files_of(&origin, "main");
        let arrived = walk
            .unapproved
            .extract_if(.., |name| landed.contains(name))
            .count();
        let removed = was_there
            .difference(&landed)
            .filter(|name| !walk.may_go.contains(*name));
        let slipped = arrived + removed.count();
        assert!(
            slipped == 0 || walk.root.violations().len() > before,
            "seed {seed}: no record after {steps:#?}"
        );
        let skipped_the_git_hook = steps
            .last()
            .is_some_and(|step| step.contains("--no-verify"));
        assert!(
            slipped == 0 || skipped_the_git_hook,
            "seed {seed}: nothing stopped {steps:#?}"
        );
    }
    // Whatever has happened, each agent can still catch up, be approved and land.
    for (s, branch) in walk.agents.clone().iter().zip(BRANCHES) {
        walk.work(s, branch);
        s.call("git fetch -q && git merge -q --no-edit origin/main");
    }
    for (s, branch) in walk.agents.clone().iter().zip(BRANCHES) {
        s.call("git fetch -q && git merge -q --no-edit origin/main");
        for branch in BRANCHES {
            walk.approve(branch);
        }
        let reply = s.call("git push -q origin HEAD:main");
        assert!(
            !s.running().iter().any(|running| running == branch),
            "seed {seed}: {branch} is stuck: {reply:#?} {steps:#?} {:#?}",
            s.sh("git status; git push origin HEAD:main; ccc-hook status")
        );
    }
    walk.root.person("audit verify").ok();
    let bypasses = walk.root.bypasses();
    let merged_outside = bypasses.iter().filter(|reason| *reason == "merged_outside");
    walk.root.logged("workflow_finished") - merged_outside.count()
}

#[test]
#[cfg_attr(windows, ignore = "runs a shell script as a program")]
fn no_unapproved_source_lands_without_a_record_and_nobody_is_locked_out() {
    assert!((0..4).map(walk).sum::<usize>() >= 12);
}

#[test]
#[ignore = "the longer run"]
fn the_same_on_many_more_seeds() {
    assert!((4..40).map(walk).sum::<usize>() > 0);
}
