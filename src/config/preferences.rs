//! The preferences in effect: the file's values, less those that await trust, over the defaults.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::trust::{self, Trust};
use super::{File, keys};
use crate::workflow::Gate;

/// What the preferences say of one gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateRule {
    /// Its own key is `true`: nothing waives it.
    Required,
    /// It holds, unless `--quick` or autonomy waives it.
    Usual,
    /// Waived by this key.
    Waived(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnBypassPermissions {
    #[default]
    Offer,
    Ignore,
    Auto,
}

#[derive(Clone, Debug, Default)]
pub struct Preferences {
    values: BTreeMap<&'static str, Value>,
    /// Set in the file, and without effect until a person trusts them.
    pub untrusted: BTreeMap<&'static str, Value>,
    pub problems: Vec<String>,
    /// `verify.commands` was trusted once, and a fault in the file may be hiding it.
    verify_lost: bool,
}

impl Preferences {
    pub fn new(file: &File, trust: &Trust, root: &Path) -> Self {
        let untrusted: BTreeMap<_, _> = trust::loosening(file)
            .filter(|(name, value)| !trust.covers(root, name, value))
            .map(|(name, value)| (name, value.clone()))
            .collect();
        let mut values = file.values.clone();
        values.retain(|name, _| !untrusted.contains_key(name));
        let verify_lost =
            file.incomplete && trust.has_any_value_of("verify.commands") && !values.contains_key("verify.commands");
        Self { values, untrusted, problems: file.problems.clone(), verify_lost }
    }

    /// The value, if the file sets it.
    pub fn set<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        debug_assert!(keys::find(name).is_some(), "{name} is not in the table of keys");
        T::deserialize(self.values.get(name)?).ok()
    }

    /// The value, or else the table's default.
    pub fn get<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        self.set(name).or_else(|| serde_json::from_str(keys::find(name)?.default).ok()).unwrap_or_default()
    }

    pub fn gate(&self, gate: Gate) -> GateRule {
        match (self.set(gate.preference()), self.get::<String>("gates.preset").as_str(), gate) {
            (Some(true), ..) => GateRule::Required,
            (Some(false), ..) => GateRule::Waived(gate.preference()),
            (None, "autonomous", _) | (None, "solo", Gate::Spec | Gate::Review) => GateRule::Waived("gates.preset"),
            (None, ..) => GateRule::Usual,
        }
    }

    pub fn observes(&self) -> bool {
        self.get::<String>("enforcement") == "observe"
    }

    pub fn verify_commands(&self) -> Vec<String> {
        self.get("verify.commands")
    }

    pub fn verify_timeout(&self) -> Duration {
        Duration::from_secs(self.get("verify.timeout_seconds"))
    }

    /// Whether there are checks that we may not run. Work must not then pass as checked.
    pub fn verify_is_untrusted(&self) -> bool {
        self.verify_lost || self.untrusted.contains_key("verify.commands")
    }
}
