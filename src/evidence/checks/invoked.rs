//! All that `verify.commands` run, followed through the scripts and tasks whose text we were given.

use std::collections::{HashMap, HashSet};

use super::parts::{Parts, code_lines};
use super::settings::{self, Setting};
use super::shell::{Step, steps};
use super::tasks::{Runner, variables};
use super::{FileChange, SCRIPT_ENDINGS, VerifyCommands, content, split};

/// The names of shell scripts that a task or script which we cannot read is taken to run.
const TEST_SCRIPTS: &[&str] = &[
    "test",
    "tests",
    "run_tests",
    "run-tests",
    "runtests",
    "run_test",
    "run-test",
];

#[derive(Default)]
pub struct Invoked {
    tools: HashSet<String>,
    files: HashSet<String>,
    /// A runner, its folder, and a task or variable.
    tasks: HashSet<(Runner, String, String)>,
    /// The tasks of npm by name alone, since workspaces pass them on.
    scripts: HashSet<String>,
    /// Whether an unknown program is run, or there are no commands to go by.
    may_run_anything: bool,
    /// Whether a task or script is run whose text we lack.
    has_unread: bool,
}

impl Invoked {
    /// Follows both versions of each file.
    pub fn of(files: &[FileChange], verification: VerifyCommands) -> Self {
        let mut texts = Texts {
            files: files
                .iter()
                .map(|file| (file.path.as_str(), file))
                .collect(),
            ..Texts::default()
        };
        let mut invoked = Self {
            may_run_anything: verification.commands.is_empty(),
            ..Self::default()
        };
        let mut pending: Vec<_> = verification
            .commands
            .iter()
            .flat_map(|line| steps(line, verification.prefix))
            .collect();
        if verification.commands.is_empty() {
            pending.push(Step::Task(
                Runner::Npm,
                verification.prefix.to_owned(),
                "test".to_owned(),
            ));
        }
        while let Some(step) = pending.pop() {
            let further = match step {
                Step::Tool(tool) => {
                    invoked.may_run_anything |= !settings::is_known(&tool);
                    invoked.tools.insert(tool);
                    continue;
                }
                Step::File(path) if invoked.files.insert(path.clone()) => {
                    texts.script(&path, verification.prefix)
                }
                Step::Task(runner, folder, task)
                    if invoked.tasks.insert((runner, folder.clone(), task.clone())) =>
                {
                    if runner == Runner::Npm {
                        invoked.scripts.extend([
                            format!("pre{task}"),
                            format!("post{task}"),
                            task.clone(),
                        ]);
                        // `yarn jest` runs a tool.
                        invoked.tools.insert(task.clone());
                    }
                    texts.task(runner, &folder, &task)
                }
                Step::File(_) | Step::Task(..) => continue,
            };
            invoked.has_unread |= further.is_none();
            pending.extend(further.into_iter().flatten());
        }
        invoked
    }

    pub fn runs_file(&self, path: &str) -> bool {
        let is_test_script = split(path)
            .1
            .strip_suffix(".sh")
            .is_some_and(|stem| TEST_SCRIPTS.contains(&stem));
        self.files.contains(path) || (self.has_unread && is_test_script)
    }

    pub fn runs_task(&self, path: &str, task: &str) -> bool {
        let (folder, name) = split(path);
        match Runner::of(name) {
            Some(Runner::Npm) => {
                self.scripts.contains(task) || (self.has_unread_script() && task == "test")
            }
            Some(runner) => self
                .tasks
                .contains(&(runner, folder.to_owned(), task.to_owned())),
            None => false,
        }
    }

    fn has_unread_script(&self) -> bool {
        self.has_unread && self.scripts.is_empty()
    }

    pub fn may_run(&self, setting: &Setting) -> bool {
        let is_named = setting.tools.iter().any(|tool| self.tools.contains(*tool));
        is_named || (setting.is_presumed && (self.may_run_anything || self.has_unread))
    }
}

#[derive(Default)]
struct Texts<'a> {
    files: HashMap<&'a str, &'a FileChange>,
    /// By path, before and after. No file is parsed twice.
    tasks: HashMap<&'a str, [Parts; 2]>,
}

impl Texts<'_> {
    /// None if we cannot read what it runs.
    fn script(&self, path: &str, folder: &str) -> Option<Vec<Step>> {
        let name = split(path).1;
        if name.contains('.') && !SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            return Some(Vec::new());
        }
        let file = self.files.get(path)?;
        let mut further = Vec::new();
        for side in [&file.before, &file.after] {
            let lines: Vec<_> = code_lines(content(side)).collect();
            further.extend(steps(&lines.join("\n").replace("\\\n", " "), folder));
        }
        Some(further)
    }

    fn task(&mut self, runner: Runner, folder: &str, task: &str) -> Option<Vec<Step>> {
        let file = *runner
            .files()
            .iter()
            .find_map(|name| self.files.get(format!("{folder}{name}").as_str()))?;
        let versions = self
            .tasks
            .entry(&file.path)
            .or_insert_with(|| [&file.before, &file.after].map(|side| runner.tasks(content(side))));
        let step = |name: &str| Step::Task(runner, folder.to_owned(), name.to_owned());
        let mut further = Vec::new();
        for tasks in versions.iter() {
            let Some(text) = tasks.get(task) else {
                continue;
            };
            let (needs, commands) = text.split_once('\n').unwrap_or((text, ""));
            further.extend(steps(commands, folder));
            if runner == Runner::Npm {
                further.extend([step(&format!("pre{task}")), step(&format!("post{task}"))]);
            } else {
                further.extend(
                    needs
                        .split_whitespace()
                        .chain(variables(commands))
                        .map(step),
                );
            }
        }
        Some(further)
    }
}
