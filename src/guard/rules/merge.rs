//! Commands that merge a pull request.

use crate::guard::args::Args;
use crate::guard::shell::Shell;

table! {
    "forge-merge": "gh pr merge !--disable-auto
        glab mr merge|accept
        hub merge
        tea pr|pulls merge
        gt merge
        az repos pr update --status=completed|--auto-complete
        aws codecommit merge-*"
        yes ["gh pr merge 7 --squash", "gh -R o/r pr merge", "glab mr merge 3"]
        no ["gh pr create --title merge", "gh pr merge --help", "gh pr view 7 --json mergeable"]
}

/// Notes the merge of a command that the table matches.
pub fn read(shell: &mut Shell, args: Args, rule: &'static str) {
    const VALUED: &str = "-R -b -F -t -A --repo --body --body-file --subject --author-email --match-head-commit \
        --message --squash-message --sha";
    const QUEUES: &str = "--auto --auto-merge --auto-complete --when-pipeline-succeeds";
    let mut revisions = args.after("merge accept").map(|rest| rest.operands(VALUED)).unwrap_or_default();
    revisions.extend(args.values("--source-commit-specifier"));
    if args.has(QUEUES) {
        shell.queue_merge(&revisions, rule);
    } else {
        shell.merge(&revisions, rule);
    }
}
