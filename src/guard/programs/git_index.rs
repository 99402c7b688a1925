//! What git's commands do to the index, and so to the commit that a call makes before it pushes.

use crate::guard::args::{Args, is_option};
use crate::guard::simulation::Shell;
use crate::model::text::is_listed;

const PLAIN_ADD: &str = "-A --all -u --update -v --verbose --";
const COMMIT_VALUES: &str =
    "-m -F -C -c -t --message --file --author --date --trailer --fixup --squash";

pub(super) fn note(shell: &mut Shell, verb: &str, args: Args) {
    match verb {
        "add" | "stage" if is_plain_add(args) => {
            shell.stage(&args.operands(""), args.has("-u --update"))
        }
        "commit" if is_of_index(args) && args.has("-a --all") => shell.stage(&[], true),
        "commit" if is_of_index(args) => {}
        "add" | "stage" | "commit" | "reset" | "restore" | "rm" | "apply" | "update-index"
        | "read-tree" => shell.lose_track_of_index(),
        _ => {}
    }
}

fn is_plain_add(args: Args) -> bool {
    args.iter()
        .all(|word| !is_option(word) || is_listed(PLAIN_ADD, word))
}

fn is_of_index(args: Args) -> bool {
    args.operands(COMMIT_VALUES).is_empty()
        && !args.has("-p --patch --interactive --pathspec-from-file")
}
