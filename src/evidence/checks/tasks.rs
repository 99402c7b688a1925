//! The files that name tasks: `package.json`, Makefiles and justfiles.

use serde_json::Value;

use super::parts::{Parts, code_lines, indent};

/// Stands for the task that runs when none is named. Its text is that task's name.
pub const DEFAULT: &str = ".DEFAULT_GOAL";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    Npm,
    Make,
    Just,
}

impl Runner {
    /// By the name of its file.
    pub fn of(name: &str) -> Option<Self> {
        [Self::Npm, Self::Make, Self::Just]
            .into_iter()
            .find(|runner| runner.files().contains(&name))
    }

    pub fn files(self) -> &'static [&'static str] {
        match self {
            Self::Npm => &["package.json"],
            Self::Make => &["Makefile", "makefile", "GNUmakefile"],
            Self::Just => &["justfile", "Justfile", ".justfile"],
        }
    }

    /// The text of each task and variable. Its first line holds the tasks that it needs, and the
    /// others its commands.
    pub fn tasks(self, text: &str) -> Parts {
        if self == Self::Npm {
            scripts(text)
        } else {
            recipes(text, self)
        }
    }

    pub fn label(self, task: &str) -> String {
        if self == Self::Npm {
            format!("scripts.{task}")
        } else {
            task.to_owned()
        }
    }
}

fn scripts(text: &str) -> Parts {
    let package: Value = serde_json::from_str(text).unwrap_or_default();
    let scripts = package
        .get("scripts")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    scripts
        .filter_map(|(name, script)| Some((name.clone(), format!("\n{}", script.as_str()?))))
        .collect()
}

fn recipes(text: &str, runner: Runner) -> Parts {
    /// Further targets on one line are passed over, since each gets a copy of the recipe.
    const MAX_TARGETS: usize = 8;
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut parts = Parts::new();
    let mut current: Vec<&str> = Vec::new();
    for line in code_lines(&text) {
        let added = if indent(line) > 0 && !current.is_empty() {
            format!("\n{}", spaced(line))
        } else if let Some((variable, value)) = assignment(line) {
            current.clear();
            if variable == DEFAULT {
                parts.insert(DEFAULT.to_owned(), spaced(value));
            } else {
                parts
                    .entry(variable.to_owned())
                    .or_default()
                    .push_str(&format!("\n{}", spaced(value)));
            }
            continue;
        } else if let Some((targets, needs)) = line.split_once(':') {
            current = targets
                .split_whitespace()
                .take(if runner == Runner::Just {
                    1
                } else {
                    MAX_TARGETS
                })
                .collect();
            if let Some(first) = current.first().filter(|first| !first.starts_with('.')) {
                parts
                    .entry(DEFAULT.to_owned())
                    .or_insert_with(|| (*first).to_owned());
            }
            spaced(needs.split("##").next().unwrap_or(needs)).replacen(';', "\n", 1)
        } else {
            continue;
        };
        for target in &current {
            parts
                .entry(target.trim_start_matches('@').to_owned())
                .or_default()
                .push_str(&added);
        }
    }
    parts
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name
        .trim_end_matches([':', '?', '+'])
        .trim()
        .trim_start_matches("export ");
    (!name.contains([':', ' '])).then_some((name, value))
}

fn spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The names in `$(NAME)`, `${NAME}` and `{{name}}`.
pub fn variables(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.split(['(', '{']).skip(1).map(str::trim_start);
    starts.filter_map(|start| {
        start
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
    })
}
