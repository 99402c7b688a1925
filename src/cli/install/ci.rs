//! `init --ci`: the list of signers, and the workflow that checks each pull request's receipt.

use std::path::Path;

use crate::disk::git::Git;
use crate::disk::{files, signing};
use crate::model::ours::SIGNERS_FILE;
use crate::model::{Error, Result};
use crate::project::Project;
use crate::say;

const WORKFLOW_FILE: &str = ".github/workflows/ccc-receipt.yml";
const WORKFLOW: &str = include_str!("receipt.yml");

pub fn top(project: &Project) -> Result<&Path> {
    match project.tree.repository() {
        Some(repository) => Ok(repository.top()),
        None => Err(Error::new(say::check_needs_git(), "Run `git init` first.")),
    }
}

pub fn install(project: &Project) -> Result<Vec<String>> {
    let top = top(project)?;
    let key = signing::kept_public_key()?;
    let mut signers = files::read_document(&top.join(SIGNERS_FILE))?.unwrap_or_default();
    if !signers.contains(&key) {
        let email = Git::at(top)
            .ask(&["config", "--get", "user.email"])?
            .unwrap_or_default();
        if !signers.is_empty() && !signers.ends_with('\n') {
            signers.push('\n');
        }
        signers += &format!("{} {key}\n", principal(&email));
        files::save(&top.join(SIGNERS_FILE), &signers)?;
    }

    let folder = serde_json::json!(format!("./{}", project.tree.prefix()));
    let workflow = WORKFLOW.replace(
        "working-directory: .\n",
        &format!("working-directory: {folder}\n"),
    );
    let path = top.join(WORKFLOW_FILE);
    let note = match files::read_document(&path)? {
        Some(existing) if existing != workflow => " (yours, left as it is)",
        _ => files::save(&path, &workflow).map(|()| "")?,
    };
    Ok(vec![
        format!("Signers:      {SIGNERS_FILE}"),
        format!("Workflow:     {WORKFLOW_FILE}{note}"),
        "              Merge both into the default branch, set the repository variable".to_owned(),
        "              CCC_HOOK_WHEEL or CCC_HOOK_GIT_URL, and make \"receipt\" a required check."
            .to_owned(),
    ])
}

/// A name that OpenSSH reads as one word, and not as a pattern.
pub fn principal(name: &str) -> String {
    let word = name
        .trim()
        .replace(|c: char| !c.is_alphanumeric() && !"@.+-_".contains(c), "-");
    if word.is_empty() {
        "someone".into()
    } else {
        word
    }
}
