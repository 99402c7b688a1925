//! Trust is a digest of a value and of where the project lies. Change either, and it lapses.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{File, keys};
use crate::model::text;

/// A digest for each trusted key, so that trusting one value never trusts another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trust(BTreeMap<String, String>);

fn digest(root: &Path, name: &str, value: &Value) -> String {
    text::digest(format!("{}\n{name}\n{value}", root.display()))
}

/// The values in the file that loosen or run something.
pub fn loosening(file: &File) -> impl Iterator<Item = (&'static str, &Value)> {
    let values = file.values.iter().map(|(name, value)| (*name, value));
    values.filter(|(name, value)| keys::find(name).is_some_and(|key| key.needs_trust(value)))
}

impl Trust {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_any_value_of(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn covers(&self, root: &Path, name: &str, value: &Value) -> bool {
        self.0.get(name).is_some_and(|trusted| *trusted == digest(root, name, value))
    }

    /// Trusts this value of the key, and no earlier one.
    pub fn grant(&mut self, root: &Path, name: &str, value: &Value) {
        if keys::find(name).is_some_and(|key| key.needs_trust(value)) {
            self.0.insert(name.to_owned(), digest(root, name, value));
        } else {
            self.0.remove(name);
        }
    }
}
