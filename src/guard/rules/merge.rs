//! Commands that merge a pull request.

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
