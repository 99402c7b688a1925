//! `verify`, and a guess at the command that tests a project.

use std::path::Path;

use super::Console;
use super::styles::{BAD, GOOD};
use crate::disk::files;
use crate::engine::{Rechecked, Verify, needs};
use crate::model::{Error, ErrorKind, Message, Result};
use crate::project::Project;
use crate::say;
use crate::workflow::Ending;

pub fn run(project: &Project, console: &mut Console) -> Result<()> {
    let (facts, has_workflow_here) = project.read(needs::nothing, |view| {
        let is_here = view
            .workflow()
            .is_some_and(|workflow| workflow.place.is_at(&view.facts.here));
        Ok((view.facts.clone(), is_here))
    })?;
    let verify = &facts.prefs.verify;
    if facts.withheld.checks {
        return Err(Error::new(
            say::checks_untrusted().then(say::full_stop()),
            "",
        ));
    }
    if verify.commands.is_empty() {
        return Err(Error::new(
            say::no_checks_set(),
            say::set_checks(suggested_command(&project.folder).unwrap_or("COMMAND")),
        ));
    }
    let checks = if has_workflow_here {
        console.decide(project, &Verify)?
    } else {
        let is_repeat = project.is_as_last_checked()?;
        let checks = project.run_checks(&facts.prefs, &project.folder)?;
        if is_repeat {
            console.decide(project, &Rechecked(&checks))?;
        }
        checks
    };
    for run in &checks.runs {
        let mut words = Message::from(&run.command);
        if let Some(tally) = run.results.tally() {
            words = words.then(" (").then(say::tally(tally)).then(")");
        }
        let words = console.voice().say(&words);
        if run.ending == Ending::Passed {
            console.labelled(GOOD, "ok  ", &words)?;
        } else {
            console.line(&run.explanation())?;
            console.labelled(BAD, "FAIL", &words)?;
        }
    }
    match checks.failure() {
        None => Ok(()),
        Some(_) => Err(ErrorKind::AlreadyShown.into()),
    }
}

/// A file, text that it must contain, and the command that tests such a project. The first match
/// wins.
const TEST_COMMANDS: [(&str, &str, &str); 20] = [
    ("Makefile", "\ntest:", "make test"),
    ("justfile", "\ntest", "just test"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("pnpm-lock.yaml", "", "pnpm test"),
    ("yarn.lock", "", "yarn test"),
    ("bun.lock", "", "bun run test"),
    ("package.json", "\"test\"", "npm test"),
    ("uv.lock", "pytest", "uv run pytest"),
    (".venv/bin/pytest", "", ".venv/bin/pytest"),
    ("venv/bin/pytest", "", "venv/bin/pytest"),
    ("pyproject.toml", "pytest", "pytest"),
    ("pytest.ini", "", "pytest"),
    ("tox.ini", "", "tox"),
    ("gradlew", "", "./gradlew test"),
    ("pom.xml", "", "mvn test"),
    ("Gemfile", "rspec", "bundle exec rspec"),
    ("mix.exs", "", "mix test"),
    ("global.json", "sdk", "dotnet test"),
    ("Directory.Build.props", "", "dotnet test"),
];

/// A command for `verify.commands`, guessed from the project's own files.
pub fn suggested_command(folder: &Path) -> Option<&'static str> {
    for (name, needle, command) in TEST_COMMANDS {
        if let Some(text) = files::read_small(&folder.join(name))
            && format!("\n{text}").contains(needle)
        {
            return Some(command);
        }
    }
    None
}
