mod checks;
mod languages;
mod robustness;
mod tables;
mod tests_changed;

use super::{FileChange, VerifyCommands, WeakeningKind, needs_text, weakenings};

const NONE: [&str; 0] = [];

/// An empty side does not exist.
fn file(path: &str, before: &str, after: &str) -> FileChange {
    let side = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    FileChange {
        path: path.to_owned(),
        before: side(before),
        after: side(after),
    }
}

/// A file in which `old` became `new`, once.
fn edited(path: &str, text: &str, old: &str, new: &str) -> FileChange {
    assert!(text.contains(old), "{old} is not in {path}");
    file(path, text, &text.replacen(old, new, 1))
}

/// Each flag as `kind path names`, from the files that a caller would read.
fn flags_in(prefix: &str, command: &str, files: &[FileChange]) -> Vec<String> {
    let commands = Vec::from_iter(command.lines().map(str::to_owned));
    let verification = VerifyCommands {
        commands: &commands,
        prefix,
    };
    let read: Vec<_> = files
        .iter()
        .filter(|file| needs_text(&file.path, verification))
        .cloned()
        .collect();
    let flags = weakenings(&read, verification).into_iter().map(|flag| {
        let kind = match flag.kind {
            WeakeningKind::Stub | WeakeningKind::Suppression | WeakeningKind::DetectsTests => {
                "shortcut"
            }
            WeakeningKind::TestRemoved => "removed",
            WeakeningKind::TestSkipped => "skipped",
            WeakeningKind::AssertionRemoved => "assertion",
            WeakeningKind::CheckChanged => "check",
        };
        format!("{kind} {} {}", flag.path, flag.names.join(", "))
            .trim_end()
            .to_owned()
    });
    flags.collect()
}

fn flags(files: &[FileChange]) -> Vec<String> {
    flags_in("", "", files)
}
