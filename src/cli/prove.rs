//! `prove`.

use std::path::Path;

use clap::Args;

use super::Console;
use crate::disk::files;
use crate::engine::Command;
use crate::model::{Error, Result, redact, text};
use crate::project::Project;
use crate::say;
use crate::workflow::proofs::Proof;

#[derive(Debug, Args)]
pub struct Prove {
    /// ID=PATH, ID=PATH::TEST or ID=manual:TEXT. The ID is a finding's, or a criterion's own, else
    /// the criterion's position from 1
    #[arg(value_name = "ID=PROOF", required = true)]
    claims: Vec<String>,
}

impl Prove {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let claims = self
            .claims
            .iter()
            .map(|claim| parse_claim(project, claim))
            .collect::<Result<_>>()?;
        console.decide(project, &Command::Prove(claims))
    }
}

/// Parses `ID=PROOF`.
fn parse_claim(project: &Project, claim: &str) -> Result<(String, Proof)> {
    let (id, proof) = claim.split_once('=').unwrap_or((claim, ""));
    let manual = proof.strip_prefix("manual:").map(text::one_line);
    if proof.trim().is_empty() || manual.as_deref() == Some("") {
        return Err(Error::usage(
            say::not_a_claim(text::clip(claim, 80)),
            say::write_claims(),
        ));
    }
    let proof = match manual {
        Some(how) => Proof::Manual(redact::for_storage(&how, 300)),
        None => find_test(project, proof)?,
    };
    Ok((id.trim().to_owned(), proof))
}

/// The test at `PATH` or `PATH::NAME`, which must exist.
fn find_test(project: &Project, location: &str) -> Result<Proof> {
    let (file, name) = match location.split_once("::") {
        Some((file, name)) => (file, Some(text::one_line(name))),
        None => (location, None),
    };
    let proof = Proof::Test {
        path: project.document(Path::new(file))?,
        name: name.clone(),
    };
    let text = files::require(&project.cwd.join(file))?;
    if proof
        .path()
        .and_then(|path| proof.test_in(path, &text))
        .is_none()
    {
        return Err(Error::new(
            match name {
                Some(name) => say::no_such_test(file, name),
                None => say::has_no_tests(file),
            },
            say::name_a_test(),
        ));
    }
    Ok(proof)
}
