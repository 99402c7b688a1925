//! What a line of shell runs, as far as its words tell. A file that a tool merely reads is not run.

use super::tasks::{DEFAULT, Runner};
use crate::model::text::listed;

const WRAPPERS: &str = "env time timeout nice exec sudo command xvfb-run npx bunx uvx uv poetry pipenv pdm hatch bundle \
    cross-env dotenv run then do if else ! {";
const INTERPRETERS: &str =
    "sh bash zsh dash source . python python3 py node tsx ts-node deno ruby perl php pwsh";
const CONFIG_OPTIONS: &str = "--config --config-file --rcfile --settings --options";
const FOLDER_OPTIONS: &str = "-C --prefix --cwd --dir --directory";

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    Tool(String),
    /// From the top of the repository.
    File(String),
    /// A runner, its folder, and the task.
    Task(Runner, String, String),
}

/// `folder` is where the script starts, from the top of the repository.
pub fn steps(script: &str, folder: &str) -> Vec<Step> {
    let mut folder = folder.to_owned();
    let mut steps = Vec::new();
    for command in script.split(['\n', ';', '&', '|']) {
        let words = command
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'', '(', ')', '@']));
        let words: Vec<_> = words.skip_while(|word| is_prelude(word)).collect();
        match words.as_slice() {
            ["cd", to, ..] if folder.len() < MAX_FOLDER => folder = inside(&folder, to),
            [program, arguments @ ..] => read(program, arguments, &folder, &mut steps),
            [] => {}
        }
    }
    steps
}

/// A `cd` from a longer path than this is not followed.
const MAX_FOLDER: usize = 400;

fn is_prelude(word: &str) -> bool {
    listed(WRAPPERS, word)
        || word.contains('=')
        || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

fn read(program: &str, arguments: &[&str], folder: &str, steps: &mut Vec<Step>) {
    let name = super::split(program).1;
    let value_of = |options: &str| {
        let joined = arguments.iter().filter_map(|word| word.split_once('='));
        let mut pairs = arguments
            .iter()
            .copied()
            .zip(arguments.iter().copied().skip(1))
            .chain(joined);
        pairs
            .find(|(option, _)| listed(options, option))
            .map(|(_, value)| value)
    };
    let elsewhere = value_of(FOLDER_OPTIONS);
    let home = elsewhere.map_or_else(|| folder.to_owned(), |to| inside(folder, to));
    let is_operand =
        |word: &&str| !word.starts_with('-') && !word.contains('=') && Some(*word) != elsewhere;
    let mut operands = arguments
        .iter()
        .copied()
        .take_while(|word| *word != "--")
        .filter(is_operand);
    let task = |runner, name: &str| Step::Task(runner, home.clone(), name.to_owned());

    steps.extend(value_of(CONFIG_OPTIONS).map(|file| Step::File(path(folder, file))));
    match name {
        "make" | "gmake" | "$(MAKE" | "just" => {
            let runner = if name == "just" {
                Runner::Just
            } else {
                Runner::Make
            };
            let targets: Vec<_> = operands
                .filter(|word| word.parse::<u32>().is_err())
                .collect();
            let targets = if targets.is_empty() {
                vec![DEFAULT]
            } else {
                targets
            };
            steps.extend(targets.into_iter().map(|target| task(runner, target)));
            steps.extend(
                value_of("-f --file --justfile").map(|file| Step::File(path(folder, file))),
            );
        }
        "npm" | "pnpm" | "yarn" | "bun" | "turbo" => {
            match operands.find(|word| !listed("run run-script", word)) {
                Some("exec" | "dlx" | "x") => {
                    steps.extend(operands.next().map(|tool| Step::Tool(tool.to_owned())))
                }
                Some("install" | "ci" | "i") | None => {}
                Some(script) => {
                    let script = if script == "t" { "test" } else { script };
                    steps.push(task(Runner::Npm, script));
                }
            }
        }
        "run-s" | "run-p" | "npm-run-all" => {
            steps.extend(operands.map(|script| task(Runner::Npm, script)))
        }
        _ if listed(INTERPRETERS, name) || name.starts_with("python3.") => {
            if let Some(module) = value_of("-m") {
                steps.push(Step::Tool(module.to_owned()));
                steps.push(Step::File(path(
                    folder,
                    &format!("{}.py", module.replace('.', "/")),
                )));
            } else if name.ends_with("sh")
                && let Some(inline) = value_of("-c -ec -lc")
            {
                steps.push(Step::Tool(inline.to_owned()));
                steps.push(Step::File(path(folder, inline)));
            } else if !arguments.contains(&"--check") {
                steps.extend(operands.next().map(|file| Step::File(path(folder, file))));
            }
        }
        _ => {
            steps.push(Step::Tool(name.to_owned()));
            if listed("cargo coverage nyc c8", name) {
                let inner = operands.filter(|word| listed("clippy nextest pytest mocha ava", word));
                steps.extend(inner.map(|tool| Step::Tool(tool.to_owned())));
            }
            if listed("pytest jest vitest eslint", name) {
                steps.extend(value_of("-c").map(|file| Step::File(path(folder, file))));
            }
            // The wrappers of Gradle and Maven are generated, and change with the tool's version.
            if program.contains('/') && !listed("gradlew mvnw", name) {
                steps.push(Step::File(path(folder, program)));
            }
        }
    }
}

/// A relative path, from the top of the repository.
fn path(folder: &str, relative: &str) -> String {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names.join("/")
}

/// The same for a folder, with its closing slash. A computed one is taken to be where we are.
fn inside(folder: &str, relative: &str) -> String {
    let path = path(
        folder,
        if relative.contains('$') {
            "."
        } else {
            relative
        },
    );
    if path.is_empty() { path } else { path + "/" }
}
