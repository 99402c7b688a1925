//! Proofs and changed behaviour, found by running real test runners.
//! The tests that are ignored need the runners that `tests/with-runners` installs.

mod faults;
mod runners;

use crate::harness::*;

type Files<'a> = &'a [(&'a str, &'a str)];

const THREE_CRITERIA: &str = "# Coupons\n\n## Acceptance criteria\n\n- One\n- Two\n- Three\n";
const NO_FINDINGS: &str =
    "| ID | Severity | Finding | Decision |\n|---|---|---|---|\n| N1 | Consider | None | |\n";

impl Session {
    fn commit_all(&self, files: Files) {
        for (name, content) in files {
            self.put(name, content);
        }
        self.git("add -A");
        self.git("commit -q -m Work");
    }

    /// The base has these files and this check, and the agent is at its only task.
    fn on_base(self, files: Files, command: &str) -> Self {
        let session = self.before_tasks(files, command);
        session.person("tasks docs/tasks.md").ok();
        session
    }

    fn before_tasks(self, files: Files, command: &str) -> Self {
        self.git("checkout -q main");
        self.put(
            ".gitignore",
            ".ccc-state*\n.ccc-audit*\ntarget/\nout/\nnode_modules\n.venv\n__pycache__/\n",
        );
        let session = self.trusted(&format!(
            "verify:\n  commands: [{}]\n  results: [out/*.xml]\n",
            json!(command)
        ));
        session.commit_all(files);
        session.git("checkout -q -B feature");
        session.put("docs/spec.md", THREE_CRITERIA);
        session.put("docs/review.md", NO_FINDINGS);
        session.put("docs/tasks.md", "- [ ] Add coupons\n");
        let session = session.begun("");
        for step in ["approve 1", "approve 2"] {
            session.person(step).ok();
        }
        session
    }

    /// The agent commits these files, names these proofs, and says that it is done.
    fn finish(&self, files: Files, proofs: &str) -> Reply {
        self.commit_all(files);
        self.agent(&format!("prove {proofs}")).ok();
        self.stop("TASK_COMPLETE")
    }

    fn report(&self) -> Value {
        self.person("report --format json").ok().json()
    }

    /// One field of each entry in one of the report's lists.
    fn reported(&self, list: &str, field: &str) -> Vec<String> {
        let report = self.report();
        let entries = report[list].as_array().unwrap().iter();
        entries
            .map(|entry| entry[field].as_str().unwrap_or_default().to_owned())
            .collect()
    }

    /// The kinds of the flags, but for those about missing proofs.
    fn flagged(&self) -> Vec<String> {
        let mut kinds = self.reported("flags", "kind");
        kinds.retain(|kind| kind != "criterion_unproven");
        kinds
    }
}
