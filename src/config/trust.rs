//! Trust in preferences. It is a digest of a value and the project's path, and ends if either
//! changes.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::{File, Preferences, keys};
use crate::model::{Message, text};
use crate::say;

const CHECKS: &str = "verify.commands";

/// A digest for each trusted key, so that trusting one value never trusts another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trust(pub BTreeMap<String, String>);

/// The parts of the preferences file that are not in effect.
#[derive(Clone, Debug, Default)]
pub struct Withheld {
    /// Without effect until a person trusts them.
    pub untrusted: BTreeMap<&'static str, Value>,
    pub problems: Vec<Message>,
    /// Whether `verify.commands` are untrusted, or may be hidden by a fault in the file.
    /// If so, work must not pass as checked.
    pub checks: bool,
}

impl Withheld {
    pub fn trust_notice(&self) -> Option<Message> {
        if self.untrusted.is_empty() {
            return None;
        }
        let names = Message::join(self.untrusted.keys().copied(), ", ");
        Some(say::awaiting_trust(names))
    }
}

fn digest(root: &Path, name: &str, value: &Value) -> String {
    text::digest(format!("{}\n{name}\n{value}", root.display()))
}

impl Trust {
    /// Trusts this value of the key, and no earlier one.
    pub fn grant(&mut self, root: &Path, name: &str, value: &Value) {
        if keys::find(name).is_some_and(|key| key.needs_trust(value)) {
            self.0.insert(name.to_owned(), digest(root, name, value));
        } else {
            self.0.remove(name);
        }
    }

    /// The preferences in effect, given what is trusted.
    pub fn apply(&self, file: &File, root: &Path) -> (Preferences, Withheld) {
        let mut untrusted = BTreeMap::new();
        for (name, value) in file.loosening() {
            if self.0.get(name) != Some(&digest(root, name, value)) {
                untrusted.insert(name, value.clone());
            }
        }
        let prefs = file.without(&untrusted);
        let checks_lost =
            file.incomplete && self.0.contains_key(CHECKS) && !file.values.contains_key(CHECKS);
        let withheld = Withheld {
            checks: checks_lost || untrusted.contains_key(CHECKS),
            untrusted,
            problems: file.problems.clone(),
        };
        (prefs, withheld)
    }
}

impl File {
    /// The preferences if all of the file is trusted, as a base branch's is.
    pub fn as_written(&self) -> Preferences {
        self.without(&BTreeMap::new())
    }

    fn without(&self, untrusted: &BTreeMap<&'static str, Value>) -> Preferences {
        let mut prefs = Preferences {
            language: self.language,
            ..Preferences::default()
        };
        for (name, value) in &self.values {
            if !untrusted.contains_key(name) {
                // This cannot fail: the table's test shows that every checked value fits its field.
                let _ = prefs.assign(name, value);
            }
        }
        prefs
    }
}
