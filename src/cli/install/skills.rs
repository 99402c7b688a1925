//! The `/ccc` and `/interview` skills.

use std::fs;
use std::path::{Path, PathBuf};

use super::display_path;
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

/// Whether the skill is there and is ours, and not a user's of the same name.
fn is_ours(skill: &Path) -> bool {
    files::read_small(skill).is_some_and(|text| text.contains("ccc-hook"))
}

/// Returns the lines to print.
pub fn install(folder: &Path, root: &Path) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for (name, text) in SKILLS {
        let skill = skill_file(folder, name);
        if skill.exists() && !is_ours(&skill) {
            lines.push(format!(
                "Warning: {} is your own, so /{name} was not installed.",
                display_path(&skill, root)
            ));
        } else {
            files::save(&skill, &text.replace("\r\n", "\n"))?;
            lines.push(format!(
                "Skill:        /{name}, in {}",
                display_path(folder, root)
            ));
        }
    }
    Ok(lines)
}

/// Returns the files that it removed.
pub fn uninstall(folder: &Path) -> Result<Vec<PathBuf>> {
    let skills = SKILLS.into_iter().map(|(name, _)| skill_file(folder, name));
    let ours: Vec<_> = skills.filter(|skill| is_ours(skill)).collect();
    for skill in &ours {
        fs::remove_file(skill).map_err(files::fault(skill))?;
        // This fails for a folder that is not empty, which must stay.
        for folder in skill.ancestors().skip(1).take(2) {
            let _ = fs::remove_dir(folder);
        }
    }
    Ok(ours)
}
