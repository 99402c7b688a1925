//! The `/ccc` and `/interview` skills.

use std::fs;
use std::path::{Path, PathBuf};

use super::shown;
use crate::disk::files;
use crate::host::settings::skill_file;
use crate::model::Result;

const SKILLS: [(&str, &str); 2] = [
    ("ccc", include_str!("../../../hooks/skills/ccc/SKILL.md")),
    (
        "interview",
        include_str!("../../../hooks/skills/interview/SKILL.md"),
    ),
];

/// A skill of the user's own may have the same name as one of ours. None if there is no such skill.
fn is_ours(skill: &Path) -> Option<bool> {
    files::read_small(skill).map(|text| text.contains("ccc-hook"))
}

/// Returns what to say.
pub fn install(folder: &Path, root: &Path) -> Result<Vec<String>> {
    let mut said = Vec::new();
    for (name, text) in SKILLS {
        let skill = skill_file(folder, name);
        if is_ours(&skill) == Some(false) {
            said.push(format!(
                "Warning: {} is your own, so /{name} was not installed.",
                shown(&skill, root)
            ));
        } else {
            files::save(&skill, &text.replace("\r\n", "\n"))?;
            said.push(format!("Skill:        /{name}, in {}", shown(folder, root)));
        }
    }
    Ok(said)
}

/// Returns the files that it removed.
pub fn uninstall(folder: &Path) -> Result<Vec<PathBuf>> {
    let skills = SKILLS.into_iter().map(|(name, _)| skill_file(folder, name));
    let ours: Vec<_> = skills
        .filter(|skill| is_ours(skill) == Some(true))
        .collect();
    for skill in &ours {
        fs::remove_file(skill).map_err(files::fault(skill))?;
        // Only an empty folder goes.
        for folder in skill.ancestors().skip(1).take(2) {
            let _ = fs::remove_dir(folder);
        }
    }
    Ok(ours)
}
