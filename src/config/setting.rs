//! `KEY=VALUE`, as `config set` is given it.

use std::fmt;

use serde_json::Value;

use super::keys::{self, Kind};
use super::{File, Preset, edit, yaml};
use crate::model::{Error, Result, Word};
use crate::say;

/// A known key, and a value in its proper spelling. Null restores the default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: String,
    pub value: Value,
}

impl Setting {
    pub fn preset(preset: Preset) -> Self {
        Self {
            name: "gates.preset".into(),
            value: preset.word().into(),
        }
    }

    pub fn parse(setting: &str) -> Result<Self> {
        let Some((name, word)) = setting.split_once('=') else {
            return Err(Error::usage(
                say::setting_has_no_value(setting),
                say::write_key_value(),
            ));
        };
        let name = edit::canonical(name);
        if !keys::is_known(&name) {
            return Err(Error::usage(keys::unknown(&name), ""));
        }
        let key = keys::find(&name);
        let mut value = typed_value(&name, key.map_or(Kind::Any, |key| key.kind), word.trim())?;
        if let Some(key) = key
            && !value.is_null()
        {
            value = key.check(&value).map_err(|cause| Error::usage(cause, ""))?;
        }
        Ok(Self { name, value })
    }
}

/// Reads a value as a person types it on a command line, which is less strict than YAML.
fn typed_value(name: &str, kind: Kind, word: &str) -> Result<Value> {
    let holds_patterns = name.ends_with("_paths") || name.ends_with("_branches");
    match (kind, list_items(word)) {
        (Kind::Text, Some(_)) => Ok(word.into()),
        // Unquoted, `*.md` would be an alias to YAML.
        (Kind::List, Some(items)) if !items.contains(['"', '\'']) => Ok(split_at_commas(items)),
        (Kind::List, None) if holds_patterns && word != "null" => Ok(split_at_commas(word)),
        (_, None) if !matches!(kind, Kind::Any) && !matches!(word, "" | "null") => Ok(word.into()),
        _ => yaml::parse(word)
            .map_err(|cause| Error::usage(format!("`{word}`: {cause}."), say::write_list())),
    }
}

/// What is between the brackets of `[a, b]`. The shell's `[ -f a ]` is not a list.
fn list_items(word: &str) -> Option<&str> {
    if word.starts_with("[ -") {
        return None;
    }
    word.strip_prefix('[')?.strip_suffix(']')
}

fn split_at_commas(items: &str) -> Value {
    items.split(',').map(str::trim).collect()
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, edit::to_yaml(&self.value))
    }
}

/// The preferences' text with the settings made. It fails unless the result reads back as asked.
pub fn with_settings(before: &str, settings: &[Setting]) -> Result<String> {
    yaml::parse(before)
        .map_err(|cause| Error::new(say::preferences_unreadable(cause), say::edit_by_hand()))?;
    let mut after = before.to_owned();
    let mut wanted = File::parse(before).values;
    for Setting { name, value } in settings {
        after = edit::set(&after, name, value);
        if let Some(key) = keys::find(name) {
            wanted.insert(key.name, value.clone());
        }
    }
    wanted.retain(|_, value| !value.is_null());
    if yaml::parse(&after).is_err() || File::parse(&after).values != wanted {
        return Err(Error::new(say::layout_not_editable(), say::edit_by_hand()));
    }
    Ok(after)
}
