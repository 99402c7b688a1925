//! The part of the harness that works with branches, remotes and worktrees.

use crate::harness::*;

impl Session {
    /// A bare repository beside the project is `origin`, and has `main`.
    pub fn with_origin(self) -> Self {
        self.git("init -q --bare -b main ../origin.git");
        self.git("remote add origin ../origin.git");
        self.git("push -q -u origin main");
        let origin = self.root.with_file_name("origin.git");
        self.git(&format!("remote set-url origin '{}'", origin.display()));
        self
    }

    /// Session `id`, launched in a new worktree on a new branch from `main`.
    pub fn worktree(&self, branch: &str, id: &str) -> Self {
        self.git(&format!("worktree add -q -b {branch} ../{branch} main"));
        let session = self.at(&format!("../{branch}")).other(id);
        session.start();
        session
    }

    /// Someone else's clone of `origin`.
    pub fn colleague(&self) -> Self {
        if !self.has("../colleague") {
            self.git("clone -q ../origin.git ../colleague");
        }
        self.at("../colleague")
    }

    pub fn commit(&self, name: &str, content: &str) {
        self.put(name, content);
        self.git(&format!("add -- '{name}'"));
        self.git(&format!("commit -q -m 'Change {name}'"));
    }

    /// Runs git in the agent's shell, without the hooks around it. It may fail.
    pub fn agent_git(&self, line: &str) -> Reply {
        run(
            self.shell("git")
                .args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com"])
                .args(words(line)),
            "",
        )
    }

    /// A call as the client makes it: the hook before, the command unless that objects, and the
    /// hook after.
    pub fn call(&self, command: &str) -> Reply {
        let before = self.bash(command);
        if before.verdict() != "pass" {
            return before;
        }
        self.sh(command);
        self.ran("Bash", json!({"command": command}))
    }

    /// Runs a command in the agent's shell, without the hooks around it. It may fail.
    pub fn sh(&self, command: &str) -> Reply {
        let who = [
            ("GIT_AUTHOR_NAME", "Dev"),
            ("GIT_COMMITTER_NAME", "Dev"),
            ("EMAIL", "dev@example.com"),
            ("GIT_EDITOR", "true"),
        ];
        run(self.shell("sh").envs(who).args(["-c", command]), "")
    }

    /// A quick workflow whose one task has made and committed the file, and that waits at Gate 3.
    pub fn built(self, name: &str) -> Self {
        self.agent(&format!("start {name} --quick")).ok();
        self.agent("tasks --count 1").ok();
        self.commit(name, "rows = []\n");
        self.stop("TASK_COMPLETE");
        self
    }

    /// As `built`, and the person has approved Gate 3.
    pub fn approved(self, name: &str) -> Self {
        let session = self.built(name);
        session.person("approve 3").ok();
        session
    }

    /// The branches that have a workflow.
    pub fn running(&self) -> Vec<String> {
        let all = self.person("status --all --json").ok().json();
        all.as_array()
            .unwrap()
            .iter()
            .map(|workflow| workflow["branch"].as_str().unwrap_or("-").to_owned())
            .collect()
    }

    pub fn end(&self, reason: &str) -> Reply {
        self.hook("session-start", "SessionEnd", json!({"reason": reason}))
    }

    /// The breaches and bypasses in the log, except for waived gates.
    pub fn violations(&self) -> Vec<String> {
        let mut found = self.events();
        found.retain(|event| event == "gate_breach");
        found.extend(self.bypasses());
        found.retain(|name| name != "gate_waived");
        found
    }
}
