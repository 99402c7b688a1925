//! Commands that merge a pull request or a stack, now or once it is ready.

use crate::guard::Effect;
use crate::guard::args::{Args, Invocation};
use crate::guard::simulation::Shell;
use crate::guard::words::{UNKNOWN, is_known, word};
use crate::model::ref_update::{Forge, Operation};
use crate::model::text::is_listed;

table! {
    "forge-merge": "gh pr merge !--disable-auto
        glab mr merge|accept
        glab mr create|new --auto-merge
        hub pr merge
        tea pr|pull|pulls merge|m
        fj|bb pr merge
        az repos pr update --status=completed
        az repos pr create|update --auto-complete !--auto-complete=false
        aws codecommit merge-*|put-file|create-commit"
        yes [
            "gh pr merge 7 --squash",
            "gh -R o/r pr merge",
            "glab mr merge 3",
            "glab mr create --auto-merge",
        ]
        no [
            "gh pr create --title merge",
            "gh pr merge --help",
            "gh pr view 7 --json mergeable",
            "glab mr create",
        ]
    "stack-merge": "gt merge
        gt submit|s|ss -m|--merge-when-ready
        gt stack|branch|downstack submit -m|--merge-when-ready
        gh stack merge
        git-town ship
        ghstack|arc|stack-pr land
        spr|git-spr land|merge
        gs|git-spice branch|b|stack|s|downstack|ds merge|m
        av pr queue
        av pr --queue"
        yes [
            "gt merge",
            "gt submit --merge-when-ready",
            "git town ship",
            "git spr merge",
            "gs stack merge",
        ]
        no ["gt submit", "git town sync", "spr diff", "gs -sDEVICE=pdfwrite -o merge.pdf a.pdf"]
    "flow-finish": "git-flow|git-hf feature|bugfix|release|hotfix finish"
        yes ["git flow feature finish export", "git-flow hotfix finish -m done 1.2.1"]
        no ["git flow feature start finish"]
}

const VERBS: &str = "merge m accept land ship finish";
const TARGET: &str = "--target-branch --destination-commit-specifier --branch-name --onto";

/// Notes the merge of a command that the table matches.
pub fn read(shell: &mut Shell, Invocation { program, args, .. }: Invocation, rule: &'static str) {
    let named = args
        .operands(&valued(program))
        .into_iter()
        .skip_while(|word| !is_listed(VERBS, word))
        .nth(1);
    if is_listed("git-flow git-hf", program) {
        let kind = args.past_options("").first().to_owned();
        let name = named.map(word);
        return shell.move_branch(Operation::FinishFlow { kind, name }, rule);
    }
    let which = named.or(source(program, args));
    let forge = forge(shell, program, args);
    let target = args.value(TARGET).or(match program {
        "glab" => args.value("-b"),
        _ => None,
    });
    let operation = match target {
        Some(target) => {
            let from = word(which.unwrap_or(if program == "aws" { UNKNOWN } else { "HEAD" }));
            Operation::ForgeWrite {
                forge,
                branch: Some(word(target)),
                from,
            }
        }
        None => Operation::MergeRequest {
            forge,
            which: which.map(word),
        },
    };
    shell.move_branch(operation, rule);
    if merges_later(program, args) {
        shell.add(Effect::AutoMerge { is_on: true }, rule);
    }
}

/// Whether the forge is left to merge once its checks pass, as GitLab is by default.
fn merges_later(program: &str, args: Args) -> bool {
    args.has("--auto --auto-complete --merge-when-ready --queue")
        || (program == "gt" && args.has("-m"))
        || (program == "glab" && args.value("--auto-merge") != Some("false"))
}

/// Notes a command that ends auto-merge.
pub fn note_disarming(shell: &mut Shell, Invocation { program, args, .. }: Invocation) {
    if program == "gh" && args.has("--disable-auto") {
        shell.add(Effect::AutoMerge { is_on: false }, "forge-merge");
    }
}

/// Notes that a forge's tool checks out a pull request, whose branch only the forge knows.
pub fn note_checkout(shell: &mut Shell, Invocation { program, args, .. }: Invocation) {
    if is_listed("gh glab hub tea", program)
        && is_listed("checkout co", args.skip_if("pr mr pulls").first())
    {
        shell.record_step(Operation::Switch(word(
            args.value("-b --branch").unwrap_or(UNKNOWN),
        )));
    }
}

/// The options that take a value. Where `gh` and `glab` have switches, others have such options.
fn valued(program: &str) -> String {
    const COMMON: &str = "-R -b -F -t -A --repo --body --body-file --subject --author-email \
        --match-head-commit --message --squash-message --sha --head-sha --style --title --login \
        --remote --branch --onto --method --count --message-file";
    let own = match program {
        "gh" => "",
        "glab" => " -m",
        _ => " -m -s -r -l",
    };
    format!("{COMMON}{own}")
}

/// The pull request or the branch that an option names.
fn source<'a>(program: &str, args: Args<'a>) -> Option<&'a str> {
    const LONG: &str = "--id --pull-request-id --source-branch --source-commit-specifier --branch";
    if let Some(source) = args.value(LONG) {
        return Some(source);
    }
    if is_listed("glab az", program) && args.after("create new").is_some() {
        return args.value("-s");
    }
    None
}

fn forge(shell: &Shell, program: &str, args: Args) -> Forge {
    let inherited = match program {
        "gh" => shell.env.get("GH_REPO"),
        _ => None,
    };
    let repository = args.value("-R --repo").or(inherited.as_deref());
    Forge {
        repository: repository
            .filter(|name| is_known(name) && name.contains('/'))
            .map(str::to_owned),
        is_github: is_listed("gh hub ghstack", program),
    }
}
