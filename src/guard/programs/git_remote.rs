//! git, as far as it moves work between branches and repositories.

use crate::guard::Effect;
use crate::guard::args::Args;
use crate::guard::shell::Shell;
use crate::guard::words::{file_name, is_known, mentions, names_rehearsal};
use crate::model::risk::Risk;
use crate::model::text::listed;

/// The branch that is checked out at this point of the command.
pub fn current_branch(shell: &Shell) -> Option<String> {
    shell.branch.clone().or_else(|| shell.site.disk.branch(shell.env.cwd.as_deref().unwrap_or(shell.site.cwd)))
}

/// Notes that a branch is set to the `revisions`, or takes them in.
pub fn moves(shell: &mut Shell, branch: &str, revisions: &[&str]) {
    let branch = branch.trim_start_matches("refs/").trim_start_matches("heads/");
    if branch == "*" || (!branch.is_empty() && shell.site.disk.is_default_branch(branch)) {
        shell.merge(revisions, "git-default-branch");
    }
}

pub fn push(shell: &mut Shell, args: Args) {
    let operands = args.operands("-o --push-option --repo --receive-pack");
    let (remote, refspecs) = operands.split_first().unwrap_or((&"", &[]));
    if args.has("-f --force --force-with-lease --mirror") || refspecs.iter().any(|refspec| refspec.starts_with('+')) {
        shell.risk(Risk::Delete, "git-force-push");
    }
    if args.has("-d --delete --prune") || refspecs.iter().any(|refspec| refspec.len() > 1 && refspec.starts_with(':')) {
        return shell.risk(Risk::Delete, "git-delete-remote");
    }
    if args.has("--tags --follow-tags") || refspecs.iter().any(|refspec| is_tag(refspec)) {
        shell.risk(Risk::Release, "git-push-tag");
    }
    if mentions("heroku dokku prod production live deploy azure", remote) && !remote.contains(['/', ':']) {
        if !names_rehearsal(remote) {
            shell.risk(Risk::Deploy, "git-push-deploy");
        }
        return;
    }
    if args.values("-o --push-option").any(|option| option.contains("auto_merge") || option.contains("merge_when")) {
        let sources: Vec<_> = refspecs.iter().map(|refspec| sides(refspec).0).collect();
        return shell.queue_merge(&sources, "git-default-branch");
    }
    if args.has("--all --mirror --branches") {
        return shell.merge(&[], "git-default-branch");
    }
    if refspecs.is_empty() && !args.has("--tags") {
        push_to(shell, "HEAD", &[]);
    }
    for refspec in refspecs {
        match sides(refspec) {
            // A lone `:` pushes every branch that the remote also has.
            ("", "") => moves(shell, "*", &[]),
            (source, destination) => push_to(shell, destination, &[source]),
        }
    }
}

/// The source and the destination of a refspec.
fn sides(refspec: &str) -> (&str, &str) {
    let refspec = refspec.trim_start_matches('+');
    refspec.rsplit_once(':').unwrap_or((refspec, refspec))
}

fn push_to(shell: &mut Shell, destination: &str, sources: &[&str]) {
    let branch = if listed("HEAD @", destination) || !is_known(destination) {
        current_branch(shell).unwrap_or_default()
    } else {
        destination.to_owned()
    };
    if listed("prod production", branch.trim_start_matches("refs/heads/")) {
        shell.risk(Risk::Deploy, "git-push-deploy");
    }
    moves(shell, &branch, sources);
}

fn is_tag(refspec: &str) -> bool {
    let version = refspec.rsplit('@').next().unwrap_or(refspec).trim_start_matches('v');
    let numbers = version.split(['.', '-']).take_while(|part| part.parse::<u32>().is_ok()).count();
    let is_computed = !is_known(refspec) && mentions("tag version", refspec) && !refspec.contains('/');
    is_computed
        || refspec == "tag"
        || refspec.contains("refs/tags/")
        || (numbers >= 2 && version.contains('.') && !version.ends_with(".x"))
}

/// Reads a subcommand that brings commits into the current branch.
pub fn integrate(shell: &mut Shell, verb: &str, args: Args) {
    shell.touch_folder("git-integrate");
    if args.has("--abort --quit") {
        return;
    }
    let operands = args.operands("-m -s -X -F -x --message --strategy --strategy-option --onto --exec");
    if let ("rebase", [_, branch]) = (verb, operands.as_slice()) {
        shell.branch = Some((*branch).to_owned());
    }
    let sources = match verb {
        "pull" => operands.get(1..).unwrap_or_default(),
        "rebase" => operands.get(..1).unwrap_or_default(),
        "merge" | "cherry-pick" => &operands,
        _ => &[],
    };
    if !sources.is_empty()
        && let Some(branch) = current_branch(shell)
    {
        // Catching up with the branch's own upstream, or reordering its commits, brings in nothing new.
        let is_own = |source: &&str| {
            source.starts_with("HEAD")
                || source.starts_with("@")
                || (file_name(source) == branch && verb != "cherry-pick")
        };
        if !sources.iter().all(is_own) {
            let mut revisions: Vec<_> = sources.iter().map(|source| sides(source).0).collect();
            revisions.extend(args.value("--onto"));
            moves(shell, &branch, &revisions);
        }
    }
    shell.add(Effect::Commit, "git-integrate");
}
