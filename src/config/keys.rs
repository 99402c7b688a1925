//! What a key's value may be, and when it needs trust.

use serde_json::Value;

use super::Preferences;
use super::table::{CCC_ONLY, KEYS};
use crate::model::{Message, Word, text};
use crate::say;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Flag,
    Number(u64, u64),
    Choice(fn() -> Vec<&'static str>),
    List,
    Text,
    /// Anything; the key belongs to CCC's own commands, or holds a map.
    Any,
}

/// One of an enum's words.
pub const fn choice<T: Word>() -> Kind {
    Kind::Choice(|| T::ALL.iter().map(|choice| choice.word()).collect())
}

/// Which of a key's values have no effect until a person trusts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loosens {
    Never,
    WhenOff,
    WhenSet,
    When(&'static [&'static str]),
    WhenOn,
    /// A list with an entry that the default lacks.
    WhenExtended,
}

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub loosens: Loosens,
    pub about: &'static str,
}

pub fn find(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

pub fn all_names() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|key| key.name).chain(CCC_ONLY.split(' '))
}

pub fn is_known(name: &str) -> bool {
    all_names().any(|known| known == name)
}

/// What to say of a key that is not in the table.
pub fn unknown(name: &str) -> Message {
    if matches!(name, "mode" | "mode.bypass") {
        return say::mode_bypass_does_nothing();
    }
    let leaf = name.rsplit('.').next().unwrap_or(name);
    let near = text::nearest(name, all_names())
        .or_else(|| all_names().find(|known| known.rsplit('.').next() == Some(leaf)));
    match near {
        Some(near) => say::unknown_key_near(name, near),
        None => say::unknown_key(name),
    }
}

impl Key {
    pub(super) const fn new(
        name: &'static str,
        kind: Kind,
        loosens: Loosens,
        about: &'static str,
    ) -> Self {
        Self {
            name,
            kind,
            loosens,
            about,
        }
    }

    pub fn default_value(&self) -> Value {
        Preferences::default().value(self.name)
    }

    pub fn needs_trust(&self, value: &Value) -> bool {
        match self.loosens {
            Loosens::Never => false,
            Loosens::WhenOff => value == false,
            Loosens::WhenSet => !value.is_null(),
            Loosens::WhenOn => value == true,
            Loosens::When(words) => words.iter().any(|word| value == word),
            Loosens::WhenExtended => {
                let default = self.default_value();
                let usual = default.as_array().map_or(&[][..], Vec::as_slice);
                let mut entries = value.as_array().into_iter().flatten();
                entries.any(|entry| !usual.contains(entry))
            }
        }
    }

    /// The value as a list. Text is split at commas, except for shell commands, which may hold one.
    fn as_list(&self, value: &Value) -> Option<Value> {
        let entries: Vec<String> = match value {
            Value::Array(entries) => entries
                .iter()
                .filter(|entry| !entry.is_null())
                .map(scalar)
                .collect::<Option<_>>()?,
            Value::String(text) if self.name != "verify.commands" => {
                text.split(", ").map(str::to_owned).collect()
            }
            _ => vec![scalar(value)?],
        };
        Some(
            entries
                .iter()
                .map(|entry| without_curly_quotes(entry))
                .filter(|entry| !entry.is_empty())
                .collect(),
        )
    }

    /// The value in its one proper spelling, or what it should have been.
    pub fn check(&self, value: &Value) -> Result<Value, Message> {
        let word = scalar(value).unwrap_or_else(|| value.to_string());
        let checked = match self.kind {
            Kind::Any => Ok(value.clone()),
            Kind::Text => scalar(value).map(Value::from).ok_or_else(say::want_text),
            Kind::Flag => text::parse_bool(&word)
                .map(Value::from)
                .ok_or_else(say::want_flag),
            Kind::Number(least, most) => match word.trim().trim_end_matches(".0").parse::<u64>() {
                Ok(number) if (least..=most).contains(&number) => Ok(number.into()),
                _ => Err(say::want_number(least, most)),
            },
            Kind::Choice(choices) => choices()
                .into_iter()
                .find(|choice| choice.eq_ignore_ascii_case(word.trim()))
                .map(Value::from)
                .ok_or_else(|| say::choose_from(&word, &choices())),
            Kind::List => self.as_list(value).ok_or_else(say::want_list),
        };
        checked.map_err(|wanted| say::wrong_value(self.name, text::clip(&word, 60), wanted))
    }
}

/// YAML leaves a word processor's curly quotes in the value.
fn without_curly_quotes(entry: &str) -> &str {
    entry
        .strip_prefix(['“', '‘'])
        .and_then(|rest| rest.strip_suffix(['”', '’']))
        .unwrap_or(entry)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}
