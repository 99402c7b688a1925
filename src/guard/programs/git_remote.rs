//! The git subcommands that move commits between repositories.

use crate::guard::Effect;
use crate::guard::args::Args;
use crate::guard::simulation::Shell;
use crate::guard::words::{is_known, mentions, names_non_production, word};
use crate::model::ref_update::{Forge, Operation, Refspec, Word};
use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// The options of `fetch` and `pull` that take a value.
pub const FETCH_VALUED: &str = "-s -X -j -o --strategy --strategy-option --depth --deepen \
    --shallow-since --shallow-exclude --jobs --upload-pack --server-option --refmap --filter \
    --negotiation-tip --cleanup";

/// The rule for `--force-with-lease`, which is no risk on a branch of one's own.
pub const LEASE_PUSH: &str = "git-lease-push";
pub const EVERY_BRANCH: &str = "refs/heads/*:refs/heads/*";
/// Every branch that the remote also has.
pub const MATCHING: &str = ":";

/// Reads `push` or `send-pack`.
pub fn push(shell: &mut Shell, verb: &str, args: Args) {
    let operands =
        args.operands("-o --push-option --repo --receive-pack --exec --recurse-submodules");
    let remote = operands.first().copied().or(args.value("--repo"));
    let written = operands.get(1..).unwrap_or_default();
    push_risks(shell, args, remote.unwrap_or_default(), written);
    if args.has("-d --delete") {
        return;
    }

    let mut refspecs = branch_refspecs(written);
    if args.has("--all --mirror --branches") {
        refspecs.push(refspec(EVERY_BRANCH));
    } else if args.has("--stdin")
        || (written.is_empty() && remote.is_some_and(|remote| !is_known(remote)))
    {
        // A computed word may hold refspecs as well as the remote.
        refspecs.push(Refspec {
            from: Word::Computed,
            to: None,
        });
    } else if written.is_empty() && verb == "send-pack" {
        refspecs.push(refspec(MATCHING));
    } else if refspecs.is_empty() && (!written.is_empty() || args.has("--tags")) {
        return;
    }
    shell.move_branch(
        Operation::Push {
            remote: remote.map(word),
            refspecs: refspecs.clone(),
        },
        "git-push",
    );
    auto_merge(shell, args, &refspecs);
}

/// The refspecs that are not plainly a tag's or a deletion.
fn branch_refspecs(written: &[&str]) -> Vec<Refspec> {
    let mut refspecs = Vec::new();
    let mut words = written.iter();
    while let Some(&text) = words.next() {
        let (from, to) = sides(text);
        let is_computed_tag = !is_known(text) && is_tag(to.unwrap_or(from));
        if text == "tag" {
            words.next();
        } else if !is_deletion(text) && !is_computed_tag {
            refspecs.push(refspec(text));
        }
    }
    refspecs
}

/// Notes the merge that GitLab's push options ask for.
fn auto_merge(shell: &mut Shell, args: Args, refspecs: &[Refspec]) {
    let options: Vec<_> = args.values("-o --push-option").collect();
    if !options
        .iter()
        .any(|option| option.contains("auto_merge") || option.contains("merge_when"))
    {
        return;
    }
    let target = options
        .iter()
        .find_map(|option| option.strip_prefix("merge_request.target="));
    let mut sources: Vec<_> = refspecs
        .iter()
        .map(|refspec| refspec.from.clone())
        .collect();
    if sources.is_empty() {
        sources.push(word("HEAD"));
    }
    for from in sources {
        let forge = Forge {
            repository: None,
            is_github: false,
        };
        let operation = match target {
            Some(target) => Operation::ForgeWrite {
                forge,
                branch: Some(word(target)),
                from,
            },
            None => Operation::MergeRequest {
                forge,
                which: Some(from).filter(|from| from.known() != Some("HEAD")),
            },
        };
        shell.move_branch(operation, "git-auto-merge");
        shell.add(Effect::AutoMerge { is_on: true }, "git-auto-merge");
    }
}

fn push_risks(shell: &mut Shell, args: Args, remote: &str, refspecs: &[&str]) {
    if args.has("-f --force --mirror") || refspecs.iter().any(|refspec| refspec.starts_with('+')) {
        shell.risk(Risk::Delete, "git-force-push");
    } else if args.has("--force-with-lease") {
        shell.risk(Risk::Delete, LEASE_PUSH);
    }
    if args.has("-d --delete --prune") || refspecs.iter().any(|refspec| is_deletion(refspec)) {
        return shell.risk(Risk::Delete, "git-delete-remote");
    }
    if args.has("--tags --follow-tags") || refspecs.iter().any(|refspec| is_tag(refspec)) {
        shell.risk(Risk::Release, "git-push-tag");
    }
    let deploys = if mentions("heroku dokku prod production live deploy azure", remote)
        && !remote.contains(['/', ':'])
    {
        !names_non_production(remote)
    } else if refspecs.is_empty() {
        !args.has("--tags --all --mirror --branches") && is_production(shell, "HEAD")
    } else {
        refspecs
            .iter()
            .map(|refspec| sides(refspec))
            .any(|(from, to)| is_production(shell, to.unwrap_or(from)))
    };
    if deploys {
        shell.risk(Risk::Deploy, "git-push-deploy");
    }
}

fn is_production(shell: &Shell, destination: &str) -> bool {
    if is_listed("HEAD @", destination) || !is_known(destination) {
        shell
            .current_branch()
            .as_deref()
            .is_some_and(is_production_branch)
    } else {
        is_production_branch(destination)
    }
}

fn is_production_branch(branch: &str) -> bool {
    is_listed("prod production", branch.trim_start_matches("refs/heads/"))
}

/// Reads a `fetch`, or the fetch that a `pull` begins with.
pub fn fetch(shell: &mut Shell, args: Args) {
    let operands = args.operands(FETCH_VALUED);
    let mut refspecs: Vec<_> = operands.iter().skip(1).map(|text| refspec(text)).collect();
    refspecs.retain(|refspec| refspec.to.is_some());
    let remote = operands.first().copied().map(word);
    if refspecs.is_empty() {
        shell.record_step(Operation::Fetch { remote, refspecs });
    } else {
        shell.move_branch(Operation::Fetch { remote, refspecs }, "git-fetch");
    }
}

pub fn subtree(shell: &mut Shell, args: Args) {
    match args
        .operands("-P -m -b --prefix --message --branch --onto --annotate")
        .as_slice()
    {
        ["push", remote, destination] => {
            let (from, to) = sides(destination);
            let refspecs = vec![Refspec {
                from: Word::Computed,
                to: Some(word(to.unwrap_or(from))),
            }];
            shell.move_branch(
                Operation::Push {
                    remote: Some(word(remote)),
                    refspecs,
                },
                "git-push",
            );
        }
        ["add" | "merge" | "pull", ..] => {
            shell.modify_unnamed_files("git-integrate");
            shell.move_branch(Operation::Merge(vec![Word::Computed]), "git-integrate");
        }
        _ => {
            if let Some(branch) = args.value("-b --branch") {
                shell.move_branch(
                    Operation::Set {
                        branch: Some(word(branch)),
                        to: Word::Computed,
                    },
                    "git-set-branch",
                );
            }
        }
    }
}

pub fn refspec(text: &str) -> Refspec {
    let (from, to) = sides(text);
    Refspec {
        from: word(from),
        to: to.map(word),
    }
}

/// The source of a refspec, and its destination if it has one.
fn sides(refspec: &str) -> (&str, Option<&str>) {
    let refspec = refspec.trim_start_matches('+');
    match refspec.rsplit_once(':') {
        // The colon of `${NAME:-x}` divides nothing.
        Some((from, to))
            if is_known(from) || from.matches('{').count() == from.matches('}').count() =>
        {
            (from, Some(to))
        }
        _ => (refspec, None),
    }
}

fn is_deletion(refspec: &str) -> bool {
    refspec.len() > 1 && refspec.starts_with(':')
}

fn is_tag(refspec: &str) -> bool {
    let version = refspec
        .rsplit('@')
        .next()
        .unwrap_or(refspec)
        .trim_start_matches('v');
    let numbers = version
        .split(['.', '-'])
        .take_while(|part| part.parse::<u32>().is_ok())
        .count();
    let is_computed =
        !is_known(refspec) && mentions("tag version", refspec) && !refspec.contains('/');
    is_computed
        || refspec == "tag"
        || refspec.contains("refs/tags/")
        || (numbers >= 2 && version.contains('.') && !version.ends_with(".x"))
}
