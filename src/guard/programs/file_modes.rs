//! Programs that change a file's mode or owner.

use crate::guard::args::Invocation;
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::is_known;
use crate::guard::{Tamper, git_hooks, own_paths};
use crate::model::ours;
use crate::model::paths::is_within;
use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// Notes the changed files. Opening them to all, or a change to the system's, is a risk.
pub fn read(shell: &mut Shell, Invocation { program, args, .. }: Invocation) {
    let mut operands = args
        .iter()
        .filter(|word| !word.starts_with('-') || is_listed("-x -w -r -i -rw -rwx", word));
    let setting = if args.has("--reference") {
        ""
    } else {
        operands.next().unwrap_or_default()
    };
    let paths: Vec<_> = operands.collect();
    let opens = program == "chmod" && opens_to_all(setting);
    let recursive = args.has("-R --recursive");
    for path in &paths {
        if program == "chmod"
            && removes_execute(setting)
            && let Some(path) = shell.absolute(path)
        {
            git_hooks::removed(shell, &own_paths::normalize(&path));
        }
        if shell.is_scratch(path) {
            continue;
        }
        let resolved = shell.locate(path);
        let outside = resolved.as_ref().map_or(is_known(path), |resolved| {
            !is_within(shell.site.root, resolved)
        });
        let at_home = resolved
            .zip(shell.site.home)
            .is_some_and(|(resolved, home)| is_within(home, &resolved));
        let of_system = outside
            && !at_home
            && !setting.ends_with("+x")
            && (recursive || path.starts_with("/etc") || program != "chmod");
        if opens || of_system || (recursive && program == "chown" && !shell.is_disposable(path)) {
            shell.risk(Risk::Permission, "file-access");
        }
        if recursive && locks_out_owner(setting) && shell.holds_root(path) {
            shell.tamper(Tamper::OurFile(ours::STATE_FILE), "our-file");
        }
    }
    shell.modify_each(paths, FileOp::Mode, "file-mode");
}

fn is_numeric(mode: &str) -> bool {
    !mode.is_empty() && mode.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a mode lets everyone write, or run the file as its owner or group.
fn opens_to_all(mode: &str) -> bool {
    if is_numeric(mode) {
        return mode.ends_with(['2', '3', '6', '7'])
            || (mode.len() == 4 && mode.starts_with(['2', '4', '6']));
    }
    let mut grants = mode
        .split(',')
        .filter_map(|clause| clause.split_once(['+', '=']));
    grants.any(|(who, what)| what.contains('s') || (who.contains(['a', 'o']) && what.contains('w')))
}

/// Whether a mode leaves the owner unable to run the file.
fn removes_execute(mode: &str) -> bool {
    if is_numeric(mode) {
        return mode.bytes().rev().nth(2).is_none_or(|owner| owner % 2 == 0);
    }
    mode.split(',').any(
        |clause| match (clause.split_once('-'), clause.split_once('=')) {
            (Some((who, what)), _) => {
                what.contains('x') && (who.is_empty() || who.contains(['a', 'u']))
            }
            (_, Some((who, what))) => {
                !what.contains('x') && (who.is_empty() || who.contains(['a', 'u']))
            }
            _ => false,
        },
    )
}

fn locks_out_owner(mode: &str) -> bool {
    mode.contains("-w")
        || mode.contains("-r")
        || (is_numeric(mode) && mode.len() == 3 && mode < "6")
}
