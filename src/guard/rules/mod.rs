//! The tables of commands that need no code of their own. `pattern` explains the notation.

/// A table. Each rule is a name, its patterns, and commands that it does (`yes`) and does not
/// (`no`) match.
macro_rules! table {
    ($($name:literal: $patterns:literal yes $yes:tt no $no:tt)*) => {
        pub const RULES: &[super::CommandRule] = &[$(super::CommandRule {
            name: $name,
            patterns: &super::Pattern::parse::<{ super::Pattern::count($patterns) }>($patterns),
            #[cfg(test)]
            yes: &$yes,
            #[cfg(test)]
            no: &$no,
        }),*];
    };
}

mod delete;
mod deploy;
mod formatters;
mod guesses;
mod merge;
mod pattern;
mod permission;
mod public;
pub(super) mod readers;
mod release;
mod writers;

pub use pattern::Pattern;
pub use readers::only_reads;

use super::args::{Invocation, is_option};
use super::programs;
use super::simulation::{Environment, FileOp, Shell};
use crate::model::risk::Risk;
use crate::model::text::is_listed;

pub struct CommandRule {
    pub name: &'static str,
    pub patterns: &'static [Pattern],
    #[cfg(test)]
    pub yes: &'static [&'static str],
    #[cfg(test)]
    pub no: &'static [&'static str],
}

impl CommandRule {
    fn matches(&self, call: &Invocation, bit: u128, env: &Environment) -> bool {
        self.patterns
            .iter()
            .any(|pattern| pattern.matches(call, bit, env))
    }
}

/// What the rules of a table have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuleKind {
    Risk(Risk),
    Merge,
    /// Rewrites the paths that it is given, or else the current folder.
    Format,
    /// Changes files in the current folder.
    Write,
    Read,
}

/// Every rule. The first that matches a command decides.
pub fn all() -> impl Iterator<Item = (RuleKind, &'static CommandRule)> {
    let tables = [
        (RuleKind::Merge, merge::RULES),
        (RuleKind::Risk(Risk::Public), public::RULES),
        (RuleKind::Risk(Risk::Permission), permission::RULES),
        (RuleKind::Risk(Risk::Delete), delete::RULES),
        (RuleKind::Risk(Risk::Release), release::RULES),
        (RuleKind::Risk(Risk::Deploy), deploy::RULES),
        (RuleKind::Format, formatters::RULES),
        (RuleKind::Write, writers::RULES),
        (RuleKind::Read, readers::RULES),
        (RuleKind::Risk(Risk::Deploy), guesses::RULES),
    ];
    tables
        .into_iter()
        .flat_map(|(kind, rules)| rules.iter().map(move |rule| (kind, rule)))
}

/// Whether some table names the program.
pub fn knows(program: &str) -> bool {
    let bit = pattern::program_bit(program);
    !program.is_empty()
        && all().any(|(_, rule)| {
            rule.patterns
                .iter()
                .any(|pattern| pattern.is_for(program, bit))
        })
}

/// Whether a table of a wanted kind has a row for the call's program and subcommands, whatever else
/// the row asks.
pub fn has_row_for(call: Invocation, is_wanted: impl Fn(RuleKind) -> bool) -> bool {
    let bit = pattern::program_bit(call.program);
    let mut patterns = all()
        .filter(|(kind, _)| is_wanted(*kind))
        .flat_map(|(_, rule)| rule.patterns);
    patterns
        .any(|pattern| pattern.is_for(call.program, bit) && pattern.has_subcommands_of(call.args))
}

/// The programs to which `-n` means a dry run. To others it is a name, a count or a namespace.
const DRY_BY_N: &str = "cargo rclone rsync";

/// Notes what the tables say of the call, and returns whether they know it.
pub fn apply(shell: &mut Shell, call: Invocation) -> bool {
    if call.args.asks_for_help()
        || call.args.is_dry_run()
        || (is_listed(DRY_BY_N, call.program) && call.args.has("-n"))
        || (call.program == "aws" && call.args.last() == "help")
    {
        return true;
    }
    note_context(shell, call);
    merge::note_checkout(shell, call);
    merge::note_disarming(shell, call);
    let bit = pattern::program_bit(call.program);
    let Some((kind, rule)) = all().find(|(_, rule)| rule.matches(&call, bit, &shell.env)) else {
        if may_hide_subcommand(call) {
            shell.cut_short();
        }
        return false;
    };
    match kind {
        RuleKind::Risk(risk) => shell.risk(risk, rule.name),
        RuleKind::Merge => merge::read(shell, call, rule.name),
        RuleKind::Format => format(shell, call, rule.name),
        RuleKind::Write => write(shell, call, rule.name),
        RuleKind::Read => programs::outputs(shell, call.args),
    }
    true
}

/// Whether a known program has so many leading options that its subcommand may lie beyond the words
/// that a pattern looks at.
fn may_hide_subcommand(Invocation { program, args, .. }: Invocation) -> bool {
    let examined = args.iter().take(pattern::MAX_WORDS);
    args.0.len() > pattern::MAX_WORDS
        && is_option(args.first())
        && examined.filter(|word| is_option(word)).count() > 20
        && knows(program)
}

/// Remembers a cluster, workspace or stack that the call selects for the commands after it.
fn note_context(shell: &mut Shell, call: Invocation) {
    let selection = if call.program == "kubectx" {
        Some(call.args)
    } else {
        call.args.after("use-context select")
    };
    if let Some(selection) = selection {
        shell.env.set("CONTEXT", selection.first());
    }
}

/// Notes a change to the folder that an installer or a generator works in.
pub fn write(shell: &mut Shell, call: Invocation, rule: &'static str) {
    let Invocation { program, args, .. } = call;
    let installs_python = program == "pip" || args.first() == "pip";
    let scaffolds = program.starts_with("create-")
        || is_listed("new init create", args.first())
        || is_listed("scaffold clone", rule);
    let environment = shell.env.get("VIRTUAL_ENV");

    let mut folders: Vec<_> = args
        .values("--target --python --manifest-path --project --directory")
        .collect();
    if installs_python {
        folders.push(call.path);
        folders.extend(environment.as_deref());
    }
    let made = if scaffolds {
        args.operands("--template -t")
    } else {
        Vec::new()
    };
    let scratch = folders
        .into_iter()
        .find(|folder| folder.starts_with('/') && shell.is_scratch(folder));
    let named = scratch.or(made.into_iter().rfind(|folder| folder.starts_with('/')));
    let folder = named
        .or(args.value("--prefix --cwd --dir -C -D -O"))
        .unwrap_or(".");
    shell.modify(folder, FileOp::Edit, rule);
}

fn format(shell: &mut Shell, call: Invocation, rule: &'static str) {
    const VALUED: &str = "-c --config --ignore-path --ext --exclude --select --ignore \
        --line-length --profile --edition --parser --plugin --rule --style --log-level \
        --max-warnings --only --target-version --indent";
    if call
        .args
        .has("--stdin --stdin-filename --stdin-filepath --stdin-file-path")
    {
        return;
    }
    let mut paths = call.args.operands(VALUED);
    paths.retain(|word| {
        !is_listed("fmt format check fix lint run", word) && word.parse::<u32>().is_err()
    });
    // Given no path, these read their input.
    if paths.is_empty() && !is_listed("rustfmt black", call.program) {
        shell.modify_unnamed_files(rule);
    }
    shell.modify_each(
        paths.iter().map(|path| path.trim_end_matches("...")),
        FileOp::Edit,
        rule,
    );
}
