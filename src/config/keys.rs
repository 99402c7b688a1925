//! Every preference, in one table: validation, trust, `config`, the schema and the manual all read it.

use serde_json::Value;

use crate::model::text;

/// What a key's value must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Number(u64, u64),
    /// One of these words, which spaces separate.
    Choice(&'static str),
    List,
    /// Anything; the key belongs to CCC's own commands, or holds a map.
    Any,
}

/// Which of a key's values have no effect until a person trusts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Loosens {
    Never,
    WhenOff,
    /// Any of these words, which spaces separate.
    When(&'static str),
    /// A list with an entry that the default lacks.
    WhenExtended,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    /// As JSON, which YAML reads too.
    pub default: &'static str,
    loosens: Loosens,
    pub about: &'static str,
}

const fn key(name: &'static str, kind: Kind, default: &'static str, loosens: Loosens, about: &'static str) -> Key {
    Key { name, kind, default, loosens, about }
}

use Kind::{Any, Choice, Flag, List, Number};
use Loosens::{Never, When, WhenExtended, WhenOff};

#[rustfmt::skip]
pub static KEYS: &[Key] = &[
    key("language", Choice("en ja"), r#""en""#, Never, "The language that people are asked and told things in"),
    key("enforcement", Choice("enforce observe"), r#""enforce""#, When("observe"), "`observe` blocks nothing and logs what it would have"),
    key("gates.preset", Choice("full solo autonomous"), r#""full""#, When("solo autonomous"), "`solo` waives Gates 1 and 2, `autonomous` all three"),
    key("gates.spec_approval", Flag, "null", WhenOff, "Gate 1. Beats the preset; `true` also beats `--quick` and autonomy"),
    key("gates.review_acceptance", Flag, "null", WhenOff, "Gate 2, likewise"),
    key("gates.pr_review", Flag, "null", WhenOff, "Gate 3, likewise"),
    key("gates.open_paths", List, r#"["*.md", "*.markdown"]"#, WhenExtended, "Paths that may change while a gate is closed"),
    key("verify.commands", List, "[]", WhenExtended, "Shell commands that must pass after each task and at Gate 3"),
    key("verify.timeout_seconds", Number(1, 3000), "540", Never, "How long those commands may take, together"),
    key("review.gate2_require_consider", Flag, "false", Never, "Gate 2 also needs a decision on Consider rows"),
    key("execution.default_mode", Choice("quick tdd pair checkpoint swarm spike"), "null", Never, "The mode, unless `--mode` was given or it is `checkpoint`"),
    key("execution.max_task_iterations", Number(1, 20), "5", Never, "Attempts at one task before the loop halts"),
    key("execution.max_global_iterations", Number(1, 200), "50", Never, "Advances, retries and replans before the loop halts"),
    key("replan.enabled", Flag, "true", Never, "Whether the agent may signal `REPLAN`"),
    key("replan.max_replans_per_session", Number(1, 10), "2", Never, "Replans before the loop halts"),
    key("circuit_breaker.threshold", Number(2, 10), "3", Never, "Identical tool failures in a row that pause the loop"),
    key("interview.enabled", Flag, "true", WhenOff, "Whether prompts can make an interview due"),
    key("interview.first_request", Choice("judge always"), r#""judge""#, Never, "`always` interviews each session's first change request"),
    key("interaction.default_mode", Choice("autorun guided interactive kickoff"), r#""guided""#, Never, "The mode until a prompt names one"),
    key("guard.high_risk", List, "[]", Never, "Patterns of commands or MCP tools to confirm, beyond ours"),
    key("guard.allow", List, "[]", WhenExtended, "Patterns of high-risk commands or MCP tools to let through"),
    key("scope.allowed_paths", List, "[]", Never, "If any are set, a change elsewhere earns a warning"),
    key("scope.strict", Flag, "false", Never, "Deny such a change instead"),
    key("autonomy.on_bypass_permissions", Choice("offer ignore auto"), r#""offer""#, When("auto"), "What the `bypassPermissions` mode leads to"),
    key("prompts.subagent_discipline", Flag, "true", Never, "Task hint: read with parallel subagents, build with one"),
    key("prompts.search_before_build", Flag, "true", Never, "Task hint: look for existing code first"),
    key("prompts.agents_file", Flag, "true", Never, "Task hint: read `.ccc-agents.md`, if there is one"),
    key("style.explanatory", Choice("terse balanced detailed educational"), r#""balanced""#, Never, "Task hint: how much to explain"),
    key("style.explanatory_by_role", Any, "null", Never, "A map; its `scan` entry beats `style.explanatory`"),
    key("planning.always_recommend", Flag, "true", Never, "Task hint: mark a recommended option"),
    key("planning.prioritization_framework", Choice("none rice moscow eisenhower"), r#""none""#, Never, "Task hint: how to rank work"),
    key("eval.analyze_before_execute", Flag, "null", Never, "Task hint: analyse before running an evaluation"),
    key("eval.max_budget_usd", Any, "null", Never, "Task hint: the most that evaluation may cost"),
    key("eval.cost_profile", Choice("unlimited budget pay-per-use"), "null", Never, "Task hint: how freely to spend on evaluation"),
];

/// Keys of CCC's own commands. They load without a warning and change nothing here.
pub const CCC_ONLY: &str = "execution.retry_max_per_task execution.retry_max_global cowork.default_to_planning \
    cowork.warn_on_build style.output style.thinking_buzzword planning.multi_choice \
    planning.stale_issue_iqr_multiplier session.context_budget_pct session.checkpoint_pct \
    session.max_parallel_subagents review.pre_mortem_style review.structured_categories scoring.display_format \
    agent_teams.idle_gate agent_teams.task_gate";

pub fn find(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

pub fn all_names() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|key| key.name).chain(CCC_ONLY.split(' '))
}

/// What to say of a key that is not in the table.
pub fn unknown(name: &str) -> String {
    if matches!(name, "mode" | "mode.bypass") {
        return t!(
            "`mode.bypass` does nothing. To waive gates, set `gates.preset`.",
            "`mode.bypass` に効果はありません。ゲートを免除するには `gates.preset` を設定してください。"
        );
    }
    let leaf = name.rsplit('.').next().unwrap_or(name);
    let misplaced = || all_names().find(|known| known.rsplit('.').next() == Some(leaf));
    match text::nearest(name, all_names()).or_else(misplaced) {
        Some(near) => {
            t!("Unknown key `{name}`. Did you mean `{near}`?", "`{name}` は不明なキーです。`{near}` のことですか？")
        }
        None => t!(
            "Unknown key `{name}`. `ccc-hook config show` lists the keys.",
            "`{name}` は不明なキーです。キーの一覧は `ccc-hook config show` で確認できます。"
        ),
    }
}

impl Key {
    pub fn default_value(&self) -> Value {
        serde_json::from_str(self.default).unwrap_or_default()
    }

    pub fn can_loosen(&self) -> bool {
        self.loosens != Never
    }

    pub fn needs_trust(&self, value: &Value) -> bool {
        match self.loosens {
            Never => false,
            WhenOff => value == false,
            When(words) => words.split(' ').any(|word| value == word),
            WhenExtended => {
                let default = self.default_value();
                let known = |entry| default.as_array().is_some_and(|entries| entries.contains(entry));
                value.as_array().is_some_and(|entries| !entries.iter().all(known))
            }
        }
    }

    /// The value in its one proper spelling, or what it should have been.
    pub fn check(&self, value: &Value) -> Result<Value, String> {
        let (name, word) = (self.name, scalar(value).unwrap_or_else(|| value.to_string()));
        let wrong = |want: String| {
            let word = text::clip(&word, 60);
            t!("`{name}` cannot be `{word}`. {want}", "`{name}` に `{word}` は指定できません。{want}")
        };
        match self.kind {
            Any => Ok(value.clone()),
            Flag => text::flag(&word)
                .map(Value::from)
                .ok_or_else(|| wrong(t!("Use true or false.", "true か false を指定してください。"))),
            Number(least, most) => {
                let number = word.trim().trim_end_matches(".0").parse().ok().filter(|n| (least..=most).contains(n));
                number.map(Value::from).ok_or_else(|| {
                    wrong(t!(
                        "Use a whole number from {least} to {most}.",
                        "{least} から {most} の整数を指定してください。"
                    ))
                })
            }
            Choice(words) => {
                let chosen = words.split(' ').find(|choice| choice.eq_ignore_ascii_case(word.trim()));
                chosen
                    .map(Value::from)
                    .ok_or_else(|| wrong(text::choose_from(&word, &Vec::from_iter(words.split(' ')))))
            }
            List => {
                let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let entries = entries.iter().filter(|entry| !entry.is_null() && *entry != "");
                entries.map(scalar).collect::<Option<Value>>().ok_or_else(|| {
                    wrong(t!(
                        "Use a list of texts, and quote any that has a colon.",
                        "文字列のリストを指定し、コロンを含むものは引用符で囲んでください。"
                    ))
                })
            }
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}
