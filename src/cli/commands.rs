//! The list of commands. The comments here are their `--help`.

use clap::{Parser, Subcommand};

use super::{
    Console, audit, check, config, consent, doctor, explain, install, interview, manual, pre_push,
    prove, question, report, run, status, statusline, verify, workflow,
};
use crate::cli::backups;
use crate::engine::Target;
use crate::model::{Branch, Result};
use crate::project::Project;

/// Workflow gates for Claude Code that the agent cannot talk its way past.
///
/// In a session, `/ccc X` does what `ccc-hook X` does. Commands marked (people only) refuse the
/// agent.
#[derive(Debug, Parser)]
#[command(name = "ccc-hook", version, max_term_width = 110)]
#[command(
    after_help = "Example:\n  ccc-hook init && ccc-hook start \"CSV export\" && ccc-hook status"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Act on the workflow of this branch [default: that of the branch checked out here]
    #[arg(long, global = true, value_name = "BRANCH")]
    workflow: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Register the hooks and skills in this project
    #[command(after_help = "Example:\n  ccc-hook init --scope local --preset solo")]
    Init(install::Init),
    /// Remove our hooks, skills and sandbox settings, and keep the log (people only)
    #[command(after_help = "Example:\n  ccc-hook uninstall --scope user")]
    Uninstall(install::Uninstall),
    /// Check that the project is protected, and say how to mend it if not
    #[command(after_help = "Example:\n  ccc-hook doctor")]
    Doctor(doctor::Doctor),
    /// Begin a workflow
    #[command(after_help = "Example:\n  ccc-hook start \"CSV export\" --issue SHOP-7 --mode tdd")]
    Start(workflow::Start),
    /// Give the loop its tasks, or end a replan
    #[command(after_help = "Example:\n  ccc-hook tasks docs/csv-export/tasks.md")]
    Tasks(workflow::Tasks),
    /// Show where the workflow stands, and what to type next
    #[command(after_help = "Example:\n  ccc-hook status --check || echo \"a person is needed\"")]
    Status(status::Status),
    /// Work through the tasks unattended, with a fresh client for each (people only)
    #[command(after_help = "Example:\n  ccc-hook run --max-cost 20 --keep-going -- \
            --permission-mode acceptEdits")]
    Run(run::Run),
    /// Have a fresh model review the spec or, after Gate 2, the change (people only)
    #[command(after_help = "Example:\n  ccc-hook review -- --model opus")]
    Review(run::Review),
    /// Stop the loop until `resume`, or until you say to continue
    #[command(after_help = "Example:\n  ccc-hook pause")]
    Pause,
    /// Put the task in hand off and begin the next, as a bypass (people only)
    #[command(after_help = "Example:\n  ccc-hook defer --reason \"The API key comes on Monday\"")]
    Defer(workflow::Defer),
    /// Say where each acceptance criterion is tested
    #[command(
        after_help = "Example:\n  ccc-hook prove 1=tests/test_export.py::test_one_row_each \
            \"2=manual:open it in Excel\""
    )]
    Prove(prove::Prove),
    /// Run `verify.commands`
    #[command(after_help = "Example:\n  ccc-hook verify")]
    Verify,
    /// Show the flags, criteria, tasks and gates; as Markdown, for a pull request
    #[command(
        after_help = "Example:\n  ccc-hook report --format markdown | gh pr create --fill \
            --body-file -"
    )]
    Report(report::Report),
    /// Exit 1 unless a pull request's description has a receipt for exactly its change
    #[command(
        after_help = "Example:\n  ccc-hook check description.md --base origin/main --allow \
            gate_waived"
    )]
    Check(check::Check),
    /// Print one line for Claude Code's status line
    #[command(
        after_help = "Example, in .claude/settings.json:\n  \"statusLine\": {\"type\": \
            \"command\", \"command\": \"ccc-hook statusline\"}"
    )]
    Statusline,
    /// Print the AskUserQuestion input for what awaits the person, or for a trigger
    #[command(after_help = "Example:\n  ccc-hook question ON_BREAKING_CHANGE")]
    Question(question::Ask),
    /// Pass the gate that is due (people only)
    #[command(after_help = "Example:\n  ccc-hook approve 1")]
    Approve(consent::Approve),
    /// Send the agent back, with a reason (people only)
    #[command(after_help = "Example:\n  ccc-hook reject --reason \"Say what happens to refunds\"")]
    Reject(consent::Reject),
    /// Fill in the Review Decision Record (people only)
    #[command(
        after_help = "Example:\n  ccc-hook decide \"agree C1-C3, override I2: too costly, \
            defer I3 to SHOP-9\""
    )]
    Decide(consent::Decide),
    /// Lift the workflow's gates for a hotfix, as a bypass (people only)
    #[command(after_help = "Example:\n  ccc-hook park --reason \"Checkout is down\"")]
    Park(workflow::Park),
    /// Unpark the workflow, restart its loop, or hand it to this session (people only)
    #[command(after_help = "Example:\n  ccc-hook resume")]
    Resume(workflow::Resume),
    /// End the workflow, and any interview that is due (people only)
    #[command(after_help = "Example:\n  ccc-hook cancel")]
    Cancel,
    /// Do without the interview that is due, as a bypass (people only)
    #[command(after_help = "Example:\n  ccc-hook skip --reason \"Rolling back the outage\"")]
    Skip(consent::Skip),
    /// Record an assumption that stands in for an answer
    #[command(after_help = "Example:\n  ccc-hook assume \"Sign-in is by email only\"")]
    Assume(question::Assume),
    /// Let one denied call through, once (people only)
    #[command(after_help = "Example:\n  ccc-hook allow 3f9a21c4")]
    Allow(consent::Allow),
    /// Let one session pass the gates by itself for a while (`on` is for people only)
    #[command(after_help = "Example:\n  ccc-hook autonomy on --for 2h")]
    Autonomy(consent::Autonomy),
    /// Hold an interview
    #[command(
        subcommand,
        after_help = "Example:\n  ccc-hook interview start \"User accounts\" --profile quick"
    )]
    Interview(interview::Interview),
    /// Report an unknown: 1 go on safely, 2 ask, 3 pause until answered, 4 abort
    #[command(
        after_help = "Example:\n  ccc-hook escalate 3 \"Which tax rate applies to refunds?\""
    )]
    Escalate(question::Escalate),
    /// Print the session's pending and given confirmations as YAML
    #[command(after_help = "Example:\n  ccc-hook handoff")]
    Handoff,
    /// Show the bypasses, oldest first
    #[command(after_help = "Example:\n  ccc-hook audit --since 7d --format markdown")]
    Audit(audit::Audit),
    /// List what was saved before a call threw it away, or bring it back
    #[command(after_help = "Example:\n  ccc-hook backups")]
    Backups(backups::Backups),
    /// Say what the hooks would make of a command or a prompt, changing nothing
    #[command(after_help = "Example:\n  ccc-hook explain --command \"git push --force\"")]
    Explain(explain::Explain),
    /// Show or change the preferences
    #[command(
        subcommand,
        after_help = "Example:\n  ccc-hook config set verify.commands=\"cargo test\""
    )]
    Config(config::Config),
    /// Let the preferences that loosen or run something take effect (people only)
    #[command(after_help = "Example:\n  ccc-hook trust")]
    Trust,
    /// Refuse an agent's push that Gate 3 holds; git's pre-push hook runs this
    #[command(
        after_help = "Example, in .git/hooks/pre-push:\n  ccc-hook pre-push \"$@\" || exit 1"
    )]
    PrePush(pre_push::PrePush),
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  ccc-hook completions fish > \
            ~/.config/fish/completions/ccc-hook.fish")]
    Completions(manual::Completions),
    /// Print the man page, or write one for every command into a folder
    #[command(after_help = "Example:\n  ccc-hook man ~/.local/share/man/man1")]
    Man(manual::Man),
}

impl Cli {
    pub(super) fn target(&self) -> Target {
        match &self.workflow {
            Some(branch) => Target::OnBranch(Branch::new(branch)),
            None => Target::Implied,
        }
    }
}

impl Command {
    pub(super) fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        match self {
            Self::Init(init) => init.run(project, console),
            Self::Uninstall(uninstall) => uninstall.run(project, console),
            Self::Doctor(doctor) => doctor.run(project, console),
            Self::Start(start) => start.run(project, console),
            Self::Tasks(tasks) => tasks.run(project, console),
            Self::Status(status) => status.run(project, console),
            Self::Run(run) => run.run(project, console),
            Self::Review(review) => review.run(project, console),
            Self::Pause => workflow::pause(project, console),
            Self::Defer(defer) => defer.run(project, console),
            Self::Prove(prove) => prove.run(project, console),
            Self::Verify => verify::run(project, console),
            Self::Report(report) => report.run(project, console),
            Self::Check(check) => check.run(project, console),
            Self::Statusline => statusline::run(project, console),
            Self::Question(ask) => ask.run(project, console),
            Self::Approve(approve) => approve.run(project, console),
            Self::Reject(reject) => reject.run(project, console),
            Self::Decide(decide) => decide.run(project, console),
            Self::Park(park) => park.run(project, console),
            Self::Resume(resume) => resume.run(project, console),
            Self::Cancel => workflow::cancel(project, console),
            Self::Skip(skip) => skip.run(project, console),
            Self::Assume(assume) => assume.run(project, console),
            Self::Allow(allow) => allow.run(project, console),
            Self::Autonomy(autonomy) => autonomy.run(project, console),
            Self::Interview(interview) => interview.run(project, console),
            Self::Escalate(escalate) => escalate.run(project, console),
            Self::Handoff => question::handoff(project, console),
            Self::Audit(audit) => audit.run(project, console),
            Self::Backups(backups) => backups.run(project, console),
            Self::Explain(explain) => explain.run(project, console),
            Self::Config(config) => config.run(project, console),
            Self::Trust => config::trust(project, console),
            Self::PrePush(push) => push.run(project, console),
            Self::Completions(completions) => completions.run(console),
            Self::Man(man) => man.run(project, console),
        }
    }

    /// Whether the agent has work to do after the person types this command as `/ccc`.
    pub(super) fn wakes_the_agent(&self) -> bool {
        match self {
            Self::Interview(interview) => !interview.is_report(),
            Self::Autonomy(autonomy) => autonomy.turns_on(),
            Self::Start(_)
            | Self::Tasks(_)
            | Self::Approve(_)
            | Self::Reject(_)
            | Self::Defer(_)
            | Self::Resume(_)
            | Self::Skip(_)
            | Self::Allow(_) => true,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::model::ours::{BOOKKEEPING, PEOPLE_ONLY, SLASH_COMMAND};

    #[test]
    fn the_guard_denies_exactly_the_commands_that_help_marks_for_people() {
        let mut cli = Cli::command();
        cli.build();
        let is_marked = |command: &clap::Command| {
            command
                .get_about()
                .unwrap()
                .to_string()
                .contains("people only")
        };
        for command in cli
            .get_subcommands()
            .filter(|command| command.get_name() != "help")
        {
            let is_listed = PEOPLE_ONLY
                .iter()
                .any(|words| words[0] == command.get_name());
            assert_eq!(
                is_marked(command) || command.get_subcommands().any(is_marked),
                is_listed,
                "{command}"
            );
        }
        for words in PEOPLE_ONLY.iter().chain(BOOKKEEPING) {
            assert!(
                cli.find_subcommand(words[0]).is_some() || words[0] == SLASH_COMMAND,
                "{words:?}"
            );
        }
    }
}
