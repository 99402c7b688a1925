//! `prove` and `verify`.

use std::path::Path;
use std::time::Duration;

use clap::Args;

use super::Console;
use super::styles::{BAD, GOOD};
use crate::disk::{checks, files};
use crate::engine::{Command, needs};
use crate::model::{Error, ErrorKind, Result, redact, text};
use crate::project::Project;
use crate::say;
use crate::workflow::Checks;
use crate::workflow::proofs::Proof;

#[derive(Debug, Args)]
pub struct Prove {
    /// ID=PATH, ID=PATH::TEST or ID=manual:TEXT. The ID is the criterion's own, else its position from 1
    #[arg(value_name = "ID=PROOF", required = true)]
    claims: Vec<String>,
}

impl Prove {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let claims = self
            .claims
            .iter()
            .map(|claim| read_claim(project, claim))
            .collect::<Result<_>>()?;
        console.decide(project, &Command::Prove(claims))
    }
}

fn read_claim(project: &Project, claim: &str) -> Result<(String, Proof)> {
    let misread = || Error::usage(say::not_a_claim(text::clip(claim, 80)), say::write_claims());
    let (id, proof) = claim
        .split_once('=')
        .filter(|(_, proof)| !proof.trim().is_empty())
        .ok_or_else(misread)?;
    let proof = match proof.strip_prefix("manual:").map(text::one_line) {
        Some(how) if how.is_empty() => return Err(misread()),
        Some(how) => Proof::Manual(redact::for_storage(&how, 300)),
        None => test(project, proof)?,
    };
    Ok((id.trim().to_owned(), proof))
}

fn test(project: &Project, place: &str) -> Result<Proof> {
    let (file, name) = place
        .split_once("::")
        .map_or((place, None), |(file, name)| {
            (file, Some(text::one_line(name)))
        });
    let proof = Proof::Test {
        path: project.document(Path::new(file))?,
        name: name.clone(),
    };
    if proof.is_in(&files::require(&project.cwd.join(file))?) {
        Ok(proof)
    } else {
        Err(Error::new(
            say::no_such_test(file, name),
            say::name_a_test(),
        ))
    }
}

pub fn verify(project: &Project, console: &mut Console) -> Result<()> {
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
            say::set_checks(suggestion(&project.folder).unwrap_or("COMMAND")),
        ));
    }
    let outcome = checks::run(
        &verify.commands,
        &project.folder,
        Duration::from_secs(verify.timeout_seconds),
    );
    for command in &verify.commands {
        match &outcome {
            Checks::Failed {
                command: failed,
                output,
            } if failed == command => {
                console.line(output)?;
                console.labelled(BAD, "FAIL", command)?;
                break;
            }
            _ => console.labelled(GOOD, "ok  ", command)?,
        }
    }
    let has_passed = outcome == Checks::Passed;
    if has_workflow_here {
        console.decide(project, &Command::ChecksRan(outcome))?;
    }
    if has_passed {
        Ok(())
    } else {
        Err(ErrorKind::AlreadyShown.into())
    }
}

/// A file, words that it must hold, and the command that runs such a project's tests. The first that fits wins.
const TEST_COMMANDS: [(&str, &str, &str); 18] = [
    ("Makefile", "\ntest:", "make test"),
    ("justfile", "\ntest", "just test"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("pnpm-lock.yaml", "", "pnpm test"),
    ("yarn.lock", "", "yarn test"),
    ("bun.lock", "", "bun run test"),
    ("package.json", "\"test\"", "npm test"),
    ("uv.lock", "pytest", "uv run pytest"),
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

/// A check for `verify.commands`, from the project's own files.
pub fn suggestion(folder: &Path) -> Option<&'static str> {
    let holds = |name, words| {
        files::read_small(&folder.join(name))
            .is_some_and(|text| format!("\n{text}").contains(words))
    };
    TEST_COMMANDS
        .into_iter()
        .find(|(name, words, _)| holds(*name, *words))
        .map(|(.., command)| command)
}
