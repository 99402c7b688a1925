//! The model's enums as values of flags. The texts here are their `--help`.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::config::Preset;
use crate::host::settings::Scope;
use crate::model::{BypassReason, ExecutionMode, Lane, Method, Profile, Route, Trigger, Word};

macro_rules! flag_values {
    ($($name:ident $({ $($variant:ident => $help:literal,)+ })?;)+) => {
        $(impl ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                Self::ALL
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let value = PossibleValue::new(self.word());
                Some(value$(.help(match self { $(Self::$variant => $help,)+ }))?)
            }
        })+
    };
}

flag_values! {
    BypassReason;
    ExecutionMode;
    Preset;
    Profile;
    Route;
    Trigger;
    Method {
        Convergence => "Score clarity from 0 to 1, and close under a threshold",
        Socratic => "Keep a ledger of ambiguity from 0 to 5, and close on a \
            checked spec and two approvals",
    };
    Lane {
        Ralplan => "The full workflow, with all three gates",
        Ralph => "Straight to the tasks, as `start --quick`",
        Team => "The full workflow in swarm mode",
        Ultrawork => "The full workflow, from planning to validation",
        RefineFurther => "More questions first",
    };
    Scope {
        Project => ".claude/settings.json, shared with the team",
        Local => ".claude/settings.local.json, for you in this project",
        User => "~/.claude/settings.json, for you in every project that has our \
            preferences or state",
    };
}
