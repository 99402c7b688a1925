//! Every preference, once. The fields that rules read, validation, trust, `config`, the schema and
//! the manual all come from this table.

use serde::Deserialize;
use serde_json::{Value, json};

use super::keys::Kind::{Any, Flag, List, Number, Text};
use super::keys::Loosens::{Never, When, WhenExtended, WhenOff, WhenOn, WhenSet};
use super::keys::{Key, choice};
use super::preferences::{
    Cap, CostProfile, Enforcement, Explanatory, FirstRequest, Framework, OnBypassPermissions,
    Plans, Preset,
};
use crate::model::{ExecutionMode, InteractionMode};
use crate::say::Language;

macro_rules! dotted {
    ($section:ident, $name:ident) => {
        concat!(stringify!($section), ".", stringify!($name))
    };
}

/// Makes [`Preferences`], a struct for each section, and [`KEYS`]. A row is
/// `name: Type = default, what the file may say, which values need trust, "meaning";`.
macro_rules! preferences {
    (
        $($top:ident: $top_type:ty = $top_default:expr,
            $top_kind:expr, $top_loosens:expr, $top_about:literal;)+
        $([$section:ident: $Section:ident]
            $($name:ident: $type:ty = $default:expr, $kind:expr, $loosens:expr, $about:literal;)+
        )+
    ) => {
        /// The preferences in effect: the defaults, overridden by the values that are trusted or
        /// need no trust.
        #[derive(Clone, Debug)]
        pub struct Preferences {
            $(pub $top: $top_type,)+
            $(pub $section: $Section,)+
        }

        $(#[derive(Clone, Debug)]
        pub struct $Section {
            $(pub $name: $type,)+
        })+

        impl Default for Preferences {
            fn default() -> Self {
                Self {
                    $($top: $top_default,)+
                    $($section: $Section { $($name: $default,)+ },)+
                }
            }
        }

        impl Preferences {
            /// Takes a value that [`Key::check`] has passed.
            pub(super) fn assign(&mut self, key: &str, value: &Value) -> serde_json::Result<()> {
                match key {
                    $(stringify!($top) => self.$top = Deserialize::deserialize(value)?,)+
                    $($(dotted!($section, $name) => {
                        self.$section.$name = Deserialize::deserialize(value)?;
                    })+)+
                    _ => {}
                }
                Ok(())
            }

            pub(super) fn value(&self, key: &str) -> Value {
                match key {
                    $(stringify!($top) => json!(self.$top),)+
                    $($(dotted!($section, $name) => json!(self.$section.$name),)+)+
                    _ => Value::Null,
                }
            }
        }

        pub static KEYS: &[Key] = &[
            $(Key::new(stringify!($top), $top_kind, $top_loosens, $top_about),)+
            $($(Key::new(dotted!($section, $name), $kind, $loosens, $about),)+)+
        ];
    };
}

preferences! {
    language: Language = Language::ENGLISH, choice::<Language>(), Never,
        "The language that people are asked and told things in";
    enforcement: Enforcement = Enforcement::Enforce, choice::<Enforcement>(), When(&["observe"]),
        "`observe` blocks nothing and logs what it would have";

    [gates: Gates]
    preset: Preset = Preset::Full, choice::<Preset>(), When(&["solo", "autonomous"]),
        "`solo` waives Gates 1 and 2, `autonomous` all three";
    spec_approval: Option<bool> = None, Flag, WhenOff,
        "Gate 1. Beats the preset; `true` also beats `--quick` and autonomy";
    review_acceptance: Option<bool> = None, Flag, WhenOff, "Gate 2, likewise";
    pr_review: Option<bool> = None, Flag, WhenOff, "Gate 3, likewise";
    open_paths: Vec<String> = vec!["*.md".into(), "*.markdown".into()], List, WhenExtended,
        "Paths that may change while a gate is closed";
    protected_branches: Vec<String> = Vec::new(), List, Never,
        "Branches that Gate 3 holds, beside the base and the default branch; \
        `*` stands for anything";
    criteria_headings: Vec<String> = Vec::new(), List, Never,
        "Headings of your own under which a spec lists its acceptance criteria";
    plans: Plans = Plans::Offer, choice::<Plans>(), Never,
        "What follows when you accept a plan in plan mode; `start` begins a workflow on it";

    [notify: Notify]
    command: Option<String> = None, Text, WhenSet,
        "A shell command that gets one line on its stdin when you are needed, or a run ends";

    [verify: Verify]
    commands: Vec<String> = Vec::new(), List, WhenExtended,
        "Shell commands that must pass after each task and at Gate 3";
    timeout_seconds: u64 = 540, Number(1, 3000), Never,
        "How long those commands may take, together";
    results: Vec<String> = Vec::new(), List, Never,
        "JUnit XML files that those commands write; `*` and `**` stand for any names";
    at_stop: bool = true, Flag, WhenOff,
        "Without a workflow, run them when a turn has changed source";
    experiments: bool = true, Flag, WhenOff,
        "Before Gate 3, try the proofs without the change and the old tests with it";
    unsandboxed: bool = false, Flag, WhenOn,
        "Run them outside the sandbox, though the agent's shell is in one";

    [worktree: Worktree]
    setup: Vec<String> = Vec::new(), List, WhenExtended,
        "Shell commands that make each new worktree of `run` ready, such as `npm ci`";

    [review: Review]
    gate2_require_consider: bool = false, Flag, Never,
        "Gate 2 also needs a decision on Consider rows";

    [execution: Execution]
    default_mode: Option<ExecutionMode> = None, choice::<ExecutionMode>(), Never,
        "The mode, unless `--mode` was given or it is `checkpoint`";
    max_task_iterations: Cap = Cap::Default(5), Number(1, 20), Never,
        "Attempts at one task before the loop halts";
    max_global_iterations: Cap = Cap::Default(50), Number(1, 200), Never,
        "Advances, retries and replans before the loop halts";
    max_silence_seconds: u64 = 1800, Number(1, 86_400), Never,
        "How long a client of `run` may be silent, beyond the checks' time, before it is ended";

    [replan: Replan]
    enabled: bool = true, Flag, Never, "Whether the agent may signal `REPLAN`";
    max_replans_per_session: u32 = 2, Number(1, 10), Never, "Replans before the loop halts";

    [circuit_breaker: CircuitBreaker]
    threshold: u32 = 3, Number(2, 10), Never,
        "Identical tool failures in a row that pause the loop";

    [interview: Interview]
    enabled: bool = true, Flag, WhenOff, "Whether prompts can make an interview due";
    first_request: FirstRequest = FirstRequest::Judge, choice::<FirstRequest>(), Never,
        "`always` interviews each session's first change request";
    strict: bool = false, Flag, Never, "Announce a due interview at once, and never let it lapse";

    [interaction: Interaction]
    default_mode: InteractionMode = InteractionMode::Guided, choice::<InteractionMode>(), Never,
        "The mode until a prompt names one";

    [guard: Guard]
    high_risk: Vec<String> = Vec::new(), List, Never,
        "Patterns of commands or MCP tools to confirm, beyond ours";
    allow: Vec<String> = Vec::new(), List, WhenExtended,
        "What is never confirmed: patterns of commands or MCP tools, and names of rules";

    [scope: Scope]
    allowed_paths: Vec<String> = Vec::new(), List, Never,
        "If any are set, a change elsewhere earns a warning";
    strict: bool = false, Flag, Never, "Deny such a change instead";

    [autonomy: Autonomy]
    on_bypass_permissions: OnBypassPermissions = OnBypassPermissions::Offer,
        choice::<OnBypassPermissions>(),
        When(&["auto"]), "What the `bypassPermissions` mode leads to";

    [prompts: Prompts]
    subagent_discipline: bool = true, Flag, Never,
        "Task hint: read with parallel subagents, build with one";
    search_before_build: bool = true, Flag, Never, "Task hint: look for existing code first";
    agents_file: bool = true, Flag, Never, "Task hint: read `.ccc-agents.md`, if there is one";

    [style: Style]
    explanatory: Explanatory = Explanatory::Balanced, choice::<Explanatory>(), Never,
        "Task hint: how much to explain";
    explanatory_by_role: Value = Value::Null, Any, Never,
        "A map; its `scan` entry beats `style.explanatory`";

    [planning: Planning]
    always_recommend: bool = true, Flag, Never, "Task hint: mark a recommended option";
    prioritization_framework: Framework = Framework::None, choice::<Framework>(), Never,
        "Task hint: how to rank work";

    [eval: Eval]
    analyze_before_execute: Option<bool> = None, Flag, Never,
        "Task hint: analyse before running an evaluation";
    max_budget_usd: Value = Value::Null, Any, Never, "Task hint: the most that evaluation may cost";
    cost_profile: Option<CostProfile> = None, choice::<CostProfile>(), Never,
        "Task hint: how freely to spend on evaluation";
}

/// Keys of CCC's own commands. They load without a warning and change nothing here.
pub const CCC_ONLY: &str = "execution.retry_max_per_task execution.retry_max_global \
    cowork.default_to_planning cowork.warn_on_build style.output style.thinking_buzzword \
    planning.multi_choice planning.stale_issue_iqr_multiplier session.context_budget_pct \
    session.checkpoint_pct session.max_parallel_subagents review.pre_mortem_style \
    review.structured_categories scoring.display_format agent_teams.idle_gate \
    agent_teams.task_gate";

#[cfg(test)]
mod tests {
    use super::super::keys::Kind;
    use super::*;

    #[test]
    fn every_value_that_a_key_accepts_reaches_its_field() {
        for key in KEYS {
            let values = match key.kind {
                Flag => vec![json!(true), json!(false)],
                Number(least, most) => vec![json!(least), json!(most)],
                Kind::Choice(words) => words().into_iter().map(Value::from).collect(),
                Kind::Text => vec![json!("a")],
                List | Any => vec![json!(["a"])],
            };
            for value in values {
                let mut prefs = Preferences::default();
                prefs.assign(key.name, &key.check(&value).unwrap()).unwrap();
                assert_eq!(prefs.value(key.name), value, "{}", key.name);
            }
        }
    }
}
