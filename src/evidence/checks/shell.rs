//! What a shell script runs, as far as its words tell. A file that a tool merely reads is not run.

use super::tasks::{DEFAULT, Runner};
use crate::model::text::is_listed;
use crate::shell::substring::slice;
use crate::shell::{self, Block, Command, Redirect, Statement};

const WRAPPERS: &str = "env time timeout nice exec sudo command xvfb-run npx bunx uvx uv poetry \
    pipenv pdm hatch bundle cross-env dotenv run";
const SHELLS: &str = "sh bash zsh dash";
const INTERPRETERS: &str =
    "sh bash zsh dash source . python python3 py node tsx ts-node deno ruby perl php pwsh";
const CONFIG_OPTIONS: &str = "--config --config-file --rcfile --settings --options";
const FOLDER_OPTIONS: &str = "-C --prefix --cwd --dir --directory";
/// A `cd` from a longer path than this is not followed.
const MAX_FOLDER_BYTES: usize = 400;
/// How deep scripts inside scripts are followed.
const MAX_DEPTH: usize = 4;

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
    // In a recipe of make or just, `@` only keeps the line from being printed.
    let lines: Vec<_> = script
        .lines()
        .map(|line| line.trim_start().trim_start_matches('@'))
        .collect();
    let mut walker = Walker {
        folder: folder.to_owned(),
        depth: 0,
        steps: Vec::new(),
    };
    walker.script(&lines.join("\n"));
    walker.steps
}

struct Walker {
    /// The current folder, from the top of the repository.
    folder: String,
    depth: usize,
    steps: Vec<Step>,
}

impl Walker {
    /// Reads a script that has a shell of its own.
    fn script(&mut self, script: &str) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            self.subshell(shell::parse(script));
            self.depth -= 1;
        }
    }

    fn subshell<'a>(&mut self, statements: impl IntoIterator<Item = Statement<'a>>) {
        let outer = self.folder.clone();
        for statement in statements {
            self.statement(statement);
        }
        self.folder = outer;
    }

    fn statement(&mut self, statement: Statement) {
        match statement.command {
            Command::Simple(words) => {
                self.inner_scripts(&words, &statement.redirects);
                self.simple_command(&words);
            }
            Command::Test(words) => self.inner_scripts(&words, &[]),
            Command::Block(Block::Subshell, body) => self.subshell(body),
            Command::Block(_, body) => {
                for statement in body {
                    self.statement(statement);
                }
            }
        }
    }

    /// Reads what a command substitutes, a quoted `a && b`, and what it gives to a shell.
    fn inner_scripts(&mut self, words: &[&str], redirects: &[Redirect]) {
        let has_shell = words
            .iter()
            .any(|word| is_listed(SHELLS, super::split(word).1));
        let mut previous = "";
        for word in words {
            if let Some(script) = substitution(word) {
                self.script(script);
            }
            if (has_shell && is_listed("-c -ec -lc", previous)) || unquoted(word).contains(" && ") {
                self.script(unquoted(word));
            }
            previous = word;
        }
        for redirect in redirects {
            if has_shell && let Redirect::Heredoc { body, .. } = redirect {
                self.script(body);
            }
        }
    }

    fn simple_command(&mut self, words: &[&str]) {
        let words: Vec<_> = words
            .iter()
            .map(|word| unquoted(word))
            .skip_while(|word| precedes_program(word))
            .collect();
        match words.as_slice() {
            ["cd", to, ..] if self.folder.len() < MAX_FOLDER_BYTES => {
                self.folder = inside(&self.folder, to)
            }
            [program, arguments @ ..] => {
                read_command(program, arguments, &self.folder, &mut self.steps)
            }
            [] => {}
        }
    }
}

/// The word without a pair of quotes around it. Backslashes stay, since they may part a path.
fn unquoted(word: &str) -> &str {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(word)
}

/// The script in a word's first `$(...)`. A lone name there is a variable of make's.
fn substitution(word: &str) -> Option<&str> {
    let start = word.find("$(")?;
    let script = slice(word, start + 2, shell::construct_end(word, start) - 1);
    script.contains([' ', '/']).then_some(script)
}

/// Whether the word is a wrapper, one of its options or numbers, or an assignment.
fn precedes_program(word: &str) -> bool {
    is_listed(WRAPPERS, word)
        || word.contains('=')
        || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

/// The value of the first of the space-separated `options` that is given, as `-o x` or `-o=x`.
fn option_value<'a>(arguments: &[&'a str], options: &str) -> Option<&'a str> {
    let separate = arguments
        .iter()
        .copied()
        .zip(arguments.iter().copied().skip(1));
    let joined = arguments.iter().filter_map(|word| word.split_once('='));
    let (_, value) = separate
        .chain(joined)
        .find(|(option, _)| is_listed(options, option))?;
    Some(unquoted(value))
}

/// The file that one of the `options` names.
fn file_option(arguments: &[&str], options: &str, folder: &str) -> Option<Step> {
    option_value(arguments, options).map(|file| Step::File(path(folder, file)))
}

fn read_command(program: &str, arguments: &[&str], folder: &str, steps: &mut Vec<Step>) {
    let name = super::split(program).1;
    let folder_option = option_value(arguments, FOLDER_OPTIONS);
    let task_folder = folder_option.map_or_else(|| folder.to_owned(), |to| inside(folder, to));
    let task = |runner, name: &str| Step::Task(runner, task_folder.clone(), name.to_owned());
    let mut operands = arguments
        .iter()
        .copied()
        .take_while(|word| *word != "--")
        .filter(|word| {
            !word.starts_with('-') && !word.contains('=') && Some(*word) != folder_option
        });

    steps.extend(file_option(arguments, CONFIG_OPTIONS, folder));
    match name {
        "make" | "gmake" | "$(MAKE)" | "just" => {
            let runner = if name == "just" {
                Runner::Just
            } else {
                Runner::Make
            };
            let mut targets: Vec<_> = operands
                .filter(|word| word.parse::<u32>().is_err())
                .collect();
            if targets.is_empty() {
                targets.push(DEFAULT);
            }
            steps.extend(targets.into_iter().map(|target| task(runner, target)));
            steps.extend(file_option(arguments, "-f --file --justfile", folder));
        }
        "npm" | "pnpm" | "yarn" | "bun" | "turbo" => {
            match operands.find(|word| !is_listed("run run-script", word)) {
                Some("exec" | "dlx" | "x") => {
                    steps.extend(operands.next().map(|tool| Step::Tool(tool.to_owned())))
                }
                Some("install" | "ci" | "i") | None => {}
                Some("t") => steps.push(task(Runner::Npm, "test")),
                Some(script) => steps.push(task(Runner::Npm, script)),
            }
        }
        "run-s" | "run-p" | "npm-run-all" => {
            steps.extend(operands.map(|script| task(Runner::Npm, script)))
        }
        // The script that it is given is read as an inner one.
        _ if is_listed(SHELLS, name) && option_value(arguments, "-c -ec -lc").is_some() => {}
        _ if is_listed(INTERPRETERS, name) || name.starts_with("python3.") => {
            if let Some(module) = option_value(arguments, "-m") {
                let file = format!("{}.py", module.replace('.', "/"));
                steps.push(Step::Tool(module.to_owned()));
                steps.push(Step::File(path(folder, &file)));
            } else if name == "pwsh"
                && let Some(command) = option_value(arguments, "-c")
            {
                let program = command.split(' ').next().unwrap_or_default();
                steps.push(Step::Tool(program.to_owned()));
                steps.push(Step::File(path(folder, program)));
            } else if !arguments.contains(&"--check") {
                steps.extend(operands.next().map(|file| Step::File(path(folder, file))));
            }
        }
        _ => {
            steps.push(Step::Tool(name.to_owned()));
            if is_listed("cargo coverage nyc c8", name) {
                let inner =
                    operands.filter(|word| is_listed("clippy nextest pytest mocha ava", word));
                steps.extend(inner.map(|tool| Step::Tool(tool.to_owned())));
            }
            if is_listed("pytest jest vitest eslint", name) {
                steps.extend(file_option(arguments, "-c", folder));
            }
            // The wrappers of Gradle and Maven are generated, and change with the tool's version.
            if program.contains('/') && !is_listed("gradlew mvnw", name) {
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

/// A relative folder from the top of the repository, with its closing slash. A computed one is
/// taken to be the current one.
fn inside(folder: &str, relative: &str) -> String {
    let relative = if relative.contains('$') {
        "."
    } else {
        relative
    };
    let path = path(folder, relative);
    if path.is_empty() { path } else { path + "/" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(script: &str) -> Vec<String> {
        steps(script, "")
            .into_iter()
            .filter_map(|step| match step {
                Step::File(path) => Some(path),
                _ => None,
            })
            .collect()
    }

    #[test]
    fn scripts_are_found_wherever_they_run() {
        for script in [
            "if true; then ./t.sh; fi",
            "@# it's quiet\n@./t.sh > log",
            "case $1 in a) ./t.sh;; esac",
            "out=$(./t.sh)",
            "docker run image sh -c 'ls; ./t.sh'",
            "concurrently 'ls && ./t.sh'",
            "bash <<E\n./t.sh\nE",
            "(cd web && ls); bash \"t.sh\"",
        ] {
            assert_eq!(files(script), ["t.sh"], "{script}");
        }
    }

    #[test]
    fn text_is_not_run() {
        assert_eq!(
            files("echo 'a; ./t.sh' # ; ./t.sh\ncat <<E\n./t.sh\nE"),
            [""; 0]
        );
    }
}
