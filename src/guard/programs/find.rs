//! `find` and `fd`: which paths they could reach, and what they do to them.
//!
//! No tree is walked. What is found stands as an unknown name below each starting point, beside
//! those of our own files that a test on names selects.

use super::runners::for_each;
use crate::guard::args::{Args, is_option};
use crate::guard::own;
use crate::guard::simulation::{Shell, Touch};
use crate::guard::words::{ANY_NAME, HOLE, file_name, might_find};
use crate::model::ours;
use crate::model::paths::is_within;
use crate::model::patterns::wildcard;
use crate::model::text::listed;

const MAX_TESTS: usize = 128;
const TESTS: &str = "-name -iname -path -ipath -wholename -regex -iregex";
const ACTIONS: &str = "-exec -execdir -ok -okdir";

/// One test on the name or the path of what is found.
struct Test<'a> {
    kind: &'a str,
    pattern: &'a str,
    excludes: bool,
}

impl Test<'_> {
    fn matches(&self, path: &str) -> bool {
        match self.kind {
            "-name" | "-iname" => wildcard(self.pattern, file_name(path)),
            "-regex" | "-iregex" => might_find(self.pattern, path),
            _ => wildcard(self.pattern, path),
        }
    }
}

pub fn find(shell: &mut Shell, args: Args) {
    shell.touch_each(
        args.values("-fprint -fprint0 -fprintf -fls"),
        Touch::Write,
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
        if listed(ACTIONS, word) {
            let command: Vec<_> = rest
                .iter()
                .take_while(|word| !listed("; +", word))
                .map(str::to_owned)
                .collect();
            deletes |= listed("rm unlink shred", rest.first());
            for_each(shell, &command, "{}", &paths);
            rest = rest.skip(command.len());
        } else if listed(TESTS, word) || word == "-printf" {
            rest = rest.skip(1);
        } else {
            deletes |= word == "-delete";
        }
    }
    if deletes {
        // A sweep for some names inside the project is tidying; any other takes a tree's content.
        for path in &paths {
            let inside = shell
                .locate(path)
                .is_some_and(|path| is_within(shell.site.root, &path));
            let tidies = inside && !path.ends_with(ANY_NAME);
            shell.touch(
                path,
                if tidies {
                    Touch::Remove
                } else {
                    Touch::RemoveTree
                },
                "find-delete",
            );
        }
    }
}

/// The paths that `find` with these arguments stands for.
pub fn found(shell: &Shell, args: Args) -> Vec<String> {
    let args = args.skip(
        args.iter()
            .take_while(|word| listed("-H -L -P -E", word))
            .count(),
    );
    let starts: Vec<_> = args
        .iter()
        .take_while(|word| !is_option(word) && !listed("( !", word))
        .collect();
    let words: Vec<_> = args
        .iter()
        .take_while(|word| !listed(ACTIONS, word))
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
            .map(|start| format!("{start}/{HOLE}{name}"))
            .collect();
    }
    reach(shell, &starts, &tests, !only_folders)
}

/// The tests in an expression. Those that are negated, or come before `-prune -o`, exclude what they match.
fn tests<'a>(words: &[&'a str]) -> Vec<Test<'a>> {
    let pruned_until = match words.iter().position(|&word| word == "-prune") {
        Some(at) if words.get(at + 1) == Some(&"-o") => at,
        _ => 0,
    };
    let mut tests = Vec::new();
    let mut previous = "";
    for (at, &kind) in words.iter().enumerate() {
        if listed(TESTS, kind)
            && let Some(pattern) = words.get(at + 1)
        {
            tests.push(Test {
                kind,
                pattern,
                excludes: listed("! -not", previous) || at < pruned_until,
            });
        }
        previous = kind;
    }
    tests
}

fn reach(shell: &Shell, starts: &[&str], tests: &[Test], files: bool) -> Vec<String> {
    let (excluding, selecting): (Vec<_>, Vec<_>) = tests.iter().partition(|test| test.excludes);
    let host = shell.site.host.names();
    let mut paths = Vec::new();
    for start in if starts.is_empty() { &["."] } else { starts } {
        let start = if start.len() > 1 {
            start.trim_end_matches('/')
        } else {
            start
        };
        let spared = |path: &str| excluding.iter().any(|test| test.matches(path));
        let selected =
            |path: &str| selecting.iter().any(|test| test.matches(path)) && !spared(path);
        if own::file_matching(file_name(start)).is_some() {
            paths.push(start.to_owned());
        } else if file_name(start) == host.folder {
            let settings = host.settings.iter().map(|name| format!("{start}/{name}"));
            paths.extend(settings.filter(|path| selected(path)));
        } else if shell.holds_root(start) {
            let mut guarded = Vec::new();
            if files {
                guarded.extend(ours::FILES.map(str::to_owned));
                guarded.extend(
                    host.settings
                        .first()
                        .map(|name| format!("{}/{name}", host.folder)),
                );
            }
            guarded.push(host.folder.to_owned());
            guarded.retain(|name| selected(&format!("{start}/{name}")));
            paths.extend(
                guarded
                    .iter()
                    .map(|name| shell.site.root.join(name).to_string_lossy().into_owned()),
            );
        }
        paths.extend(selecting.iter().map(|test| {
            let name = file_name(test.pattern.trim_end_matches("/*"));
            format!("{start}/{HOLE}{name}")
        }));
        if selecting.is_empty() {
            let spares_ours = ours::FILES
                .iter()
                .all(|name| spared(&format!("{start}/{name}")));
            paths.push(if spares_ours || !files {
                format!("{start}/{HOLE}/{ANY_NAME}")
            } else {
                format!("{start}/{ANY_NAME}")
            });
        }
    }
    paths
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
        .take_while(|word| !listed("-x -X --exec --exec-batch", word))
        .count();
    let args = Args(args.0.get(..own_words).unwrap_or_default());
    let operands = args.operands("-e -t -E -d --extension --type --exclude --max-depth");
    let (pattern, starts) = operands.split_first().unwrap_or((&"", &[]));
    let by_extension = args
        .value("-e --extension")
        .map(|extension| format!("*.{extension}"));
    let test = Test {
        kind: if by_extension.is_some() {
            "-name"
        } else {
            "-regex"
        },
        pattern: by_extension.as_deref().unwrap_or(pattern),
        excludes: false,
    };
    let mut paths = reach(shell, starts, &[test], true);
    paths.retain(|path| path.contains(HOLE) || args.has("-H -u --hidden --unrestricted"));
    paths
}
