//! `find` and `fd`: which paths they could reach, and what they do to them.
//!
//! No tree is walked. What is found stands as an unknown name below each starting point, beside
//! those of our own files that a test on names selects.

use super::runners::for_each;
use crate::guard::args::{Args, is_option};
use crate::guard::own_paths;
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::{ANY_NAME, UNKNOWN_MARK, file_name, might_find};
use crate::model::ours;

use crate::model::patterns::wildcard;
use crate::model::text::is_listed;

const MAX_TESTS: usize = 128;
const TESTS: &str = "-name -iname -path -ipath -wholename -regex -iregex";
const ACTIONS: &str = "-exec -execdir -ok -okdir";

/// One test on the name or the path of what is found.
struct NameTest<'a> {
    kind: &'a str,
    pattern: &'a str,
    excludes: bool,
}

impl NameTest<'_> {
    fn matches(&self, path: &str) -> bool {
        match self.kind {
            "-name" | "-iname" => wildcard(self.pattern, file_name(path)),
            "-regex" | "-iregex" => might_find(self.pattern, path),
            _ => wildcard(self.pattern, path),
        }
    }
}

pub fn find(shell: &mut Shell, args: Args) {
    shell.modify_each(
        args.values("-fprint -fprint0 -fprintf -fls"),
        FileOp::Write,
        "find",
    );
    if args.after("-delete").or(args.after(ACTIONS)).is_none() {
        return;
    }
    let paths = found(shell, args);
    let mut deletes = false;
    let mut rest = args;
    while let [word, ..] = rest.0 {
        rest = rest.skip(1);
        if is_listed(ACTIONS, word) {
            let command: Vec<_> = rest
                .iter()
                .take_while(|word| !is_listed("; +", word))
                .map(str::to_owned)
                .collect();
            deletes |= is_listed("rm unlink shred", rest.first());
            for_each(shell, &command, "{}", &paths);
            rest = rest.skip(command.len());
        } else if is_listed(TESTS, word) || word == "-printf" {
            rest = rest.skip(1);
        } else {
            deletes |= word == "-delete";
        }
    }
    if deletes {
        // Deleting chosen names inside the project removes files. Anything else may empty a tree.
        for path in &paths {
            let is_selective = shell.is_in_project(path) && !path.ends_with(ANY_NAME);
            let op = if is_selective {
                FileOp::Remove
            } else {
                FileOp::RemoveTree
            };
            shell.modify(path, op, "find-delete");
        }
    }
}

/// The paths that `find` with these arguments stands for.
pub fn found(shell: &Shell, args: Args) -> Vec<String> {
    let args = args.skip(
        args.iter()
            .take_while(|word| is_listed("-H -L -P -E", word))
            .count(),
    );
    let starts: Vec<_> = args
        .iter()
        .take_while(|word| !is_option(word) && !is_listed("( !", word))
        .collect();
    let words: Vec<_> = args
        .iter()
        .take_while(|word| !is_listed(ACTIONS, word))
        .collect();
    let mut tests = tests(&words);
    if tests.len() > MAX_TESTS {
        tests.truncate(MAX_TESTS);
        shell.cut_short();
    }
    let only_folders = words
        .windows(2)
        .any(|pair| pair == ["-type", "d"] || pair == ["-type", "l"]);
    if words.contains(&"-empty") && tests.is_empty() {
        let name = if only_folders {
            "empty"
        } else {
            ours::LOCK_FILE
        };
        return starts
            .iter()
            .map(|start| format!("{start}/{UNKNOWN_MARK}{name}"))
            .collect();
    }
    reachable(shell, &starts, &tests, !only_folders)
}

/// The tests in an expression. Those that are negated, or come before `-prune -o`, exclude what
/// they match.
fn tests<'a>(words: &[&'a str]) -> Vec<NameTest<'a>> {
    let pruned_until = match words.iter().position(|&word| word == "-prune") {
        Some(at) if words.get(at + 1) == Some(&"-o") => at,
        _ => 0,
    };
    let mut tests = Vec::new();
    let mut previous = "";
    for (at, &kind) in words.iter().enumerate() {
        if is_listed(TESTS, kind)
            && let Some(pattern) = words.get(at + 1)
        {
            tests.push(NameTest {
                kind,
                pattern,
                excludes: is_listed("! -not", previous) || at < pruned_until,
            });
        }
        previous = kind;
    }
    tests
}

/// The paths that a search from `starts` may find. Without `finds_files` it finds only folders.
fn reachable(shell: &Shell, starts: &[&str], tests: &[NameTest], finds_files: bool) -> Vec<String> {
    let starts = if starts.is_empty() { &["."] } else { starts };
    let mut paths = Vec::new();
    for &start in starts {
        let start = if start.len() > 1 {
            start.trim_end_matches('/')
        } else {
            start
        };
        paths.extend(own_paths_found(shell, start, tests, finds_files));
        for test in tests.iter().filter(|test| !test.excludes) {
            let name = file_name(test.pattern.trim_end_matches("/*"));
            paths.push(format!("{start}/{UNKNOWN_MARK}{name}"));
        }
        if tests.iter().all(|test| test.excludes) {
            let excludes_ours = ours::FILES
                .iter()
                .all(|name| is_excluded(tests, &format!("{start}/{name}")));
            paths.push(if excludes_ours || !finds_files {
                format!("{start}/{UNKNOWN_MARK}/{ANY_NAME}")
            } else {
                format!("{start}/{ANY_NAME}")
            });
        }
    }
    paths
}

/// Those of our files and the host's that the tests select below `start`.
fn own_paths_found(
    shell: &Shell,
    start: &str,
    tests: &[NameTest],
    finds_files: bool,
) -> Vec<String> {
    let host = shell.site.host.names();
    if own_paths::file_matching(file_name(start)).is_some() {
        return vec![start.to_owned()];
    }
    if file_name(start) == host.folder {
        let settings = host.settings.iter().map(|name| format!("{start}/{name}"));
        return settings.filter(|path| is_selected(tests, path)).collect();
    }
    if !shell.holds_root(start) {
        return Vec::new();
    }
    let mut names = Vec::new();
    if finds_files {
        names.extend(ours::FILES.map(str::to_owned));
        if let Some(shared) = host.settings.first() {
            names.push(format!("{}/{shared}", host.folder));
        }
    }
    names.push(host.folder.to_owned());
    names
        .iter()
        .filter(|name| is_selected(tests, &format!("{start}/{name}")))
        .map(|name| shell.site.root.join(name).to_string_lossy().into_owned())
        .collect()
}

fn is_excluded(tests: &[NameTest], path: &str) -> bool {
    tests.iter().any(|test| test.excludes && test.matches(path))
}

fn is_selected(tests: &[NameTest], path: &str) -> bool {
    tests
        .iter()
        .any(|test| !test.excludes && test.matches(path))
        && !is_excluded(tests, path)
}

pub fn fd(shell: &mut Shell, args: Args) {
    if let Some(action) = args.after("-x -X --exec --exec-batch") {
        let mut command = action.0.to_vec();
        if !command.iter().any(|word| word.contains("{}")) {
            command.push("{}".to_owned());
        }
        for_each(shell, &command, "{}", &fd_found(shell, args));
    }
}

/// The paths that `fd` with these arguments stands for.
pub fn fd_found(shell: &Shell, args: Args) -> Vec<String> {
    let own_words = args
        .iter()
        .take_while(|word| !is_listed("-x -X --exec --exec-batch", word))
        .count();
    let args = Args(args.0.get(..own_words).unwrap_or_default());
    let operands = args.operands("-e -t -E -d --extension --type --exclude --max-depth");
    let (pattern, starts) = operands.split_first().unwrap_or((&"", &[]));
    let by_extension = args
        .value("-e --extension")
        .map(|extension| format!("*.{extension}"));
    let test = NameTest {
        kind: if by_extension.is_some() {
            "-name"
        } else {
            "-regex"
        },
        pattern: by_extension.as_deref().unwrap_or(pattern),
        excludes: false,
    };
    let mut paths = reachable(shell, starts, &[test], true);
    paths.retain(|path| path.contains(UNKNOWN_MARK) || args.has("-H -u --hidden --unrestricted"));
    paths
}
