//! The languages that people can be addressed in.
//!
//! To add one, translate a copy of `translations/ja.toml` and list it in [`Language::ALL`].

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::Word;

#[derive(Clone, Copy, Debug)]
pub struct Language {
    code: &'static str,
    /// `name = "text"` lines. They are searched only when something is said, so a silent hook pays
    /// nothing.
    pub(super) translations: &'static str,
}

impl Word for Language {
    const ALL: &'static [Self] = &[
        Self::ENGLISH,
        Self {
            code: "ja",
            translations: include_str!("translations/ja.toml"),
        },
    ];

    fn word(self) -> &'static str {
        self.code
    }
}

impl Language {
    pub const ENGLISH: Self = Self {
        code: "en",
        translations: "",
    };

    pub(super) fn translation(self, name: &str) -> Option<String> {
        let quoted = self
            .translations
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "))?;
        serde_json::from_str(quoted).ok()
    }

    /// Its English name; none for English, which the agent need not be told to use.
    pub fn foreign_name(self) -> Option<String> {
        self.translation("language_name")
    }

    /// Whether the text has any of the language's own letters. Always true for a language that
    /// lists none.
    pub fn appears_in(self, text: &str) -> bool {
        let ranges = self.translation("language_letters").unwrap_or_default();
        ranges.is_empty() || ranges.split(' ').any(|range| has_letter_in(range, text))
    }
}

/// `range` is written like `a-z`.
fn has_letter_in(range: &str, text: &str) -> bool {
    if let Some(first) = range.chars().next()
        && let Some(last) = range.chars().last()
    {
        return text.chars().any(|letter| (first..=last).contains(&letter));
    }
    false
}

impl Default for Language {
    fn default() -> Self {
        Self::ENGLISH
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code)
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_word(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("unknown language"))
    }
}
