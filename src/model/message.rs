//! A message before it is put into a language. `say` makes these, and `say::Voice` renders them.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Message {
    /// The same in every language: a name, a number, someone's own words.
    Verbatim(String),
    /// One of our commands, without the `/ccc` or `ccc-hook` that depends on where the reader is.
    Command {
        command: String,
    },
    Phrase(Box<Phrase>),
    Sequence(Vec<Message>),
    /// A dialog that the agent is to open. It is never stored.
    #[serde(skip)]
    Question(Box<super::Question>),
}

/// An entry of the catalogue, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase {
    pub name: Cow<'static, str>,
    pub english: Cow<'static, str>,
    pub arguments: Vec<(Cow<'static, str>, Message)>,
}

impl Message {
    pub fn join(parts: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        let mut sequence = Vec::new();
        for part in parts {
            if !sequence.is_empty() {
                sequence.push(separator.into());
            }
            sequence.push(part.into());
        }
        Self::Sequence(sequence)
    }

    pub fn lines(lines: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::join(lines, "\n")
    }

    /// One `- ` line an item.
    pub fn bullets(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::lines(items.into_iter().map(|item| Self::from("- ").then(item)))
    }

    pub fn then(self, more: impl Into<Self>) -> Self {
        Self::Sequence(vec![self, more.into()])
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Verbatim(text) => text.is_empty(),
            Self::Sequence(parts) => parts.iter().all(Self::is_empty),
            Self::Command { .. } | Self::Phrase(_) | Self::Question(_) => false,
        }
    }

    pub fn has_several_lines(&self) -> bool {
        match self {
            Self::Verbatim(text) | Self::Command { command: text } => text.contains('\n'),
            Self::Sequence(parts) => parts.iter().any(Self::has_several_lines),
            Self::Question(_) => false,
            Self::Phrase(phrase) => {
                phrase.english.contains('\n')
                    || phrase
                        .arguments
                        .iter()
                        .any(|(_, value)| value.has_several_lines())
            }
        }
    }
}

impl Default for Message {
    fn default() -> Self {
        Self::Verbatim(String::new())
    }
}

/// An absent part says nothing.
impl<T: Into<Self>> From<Option<T>> for Message {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}

impl From<&Self> for Message {
    fn from(message: &Self) -> Self {
        message.clone()
    }
}

impl From<super::Question> for Message {
    fn from(question: super::Question) -> Self {
        Self::Question(Box::new(question))
    }
}

impl From<&Path> for Message {
    fn from(path: &Path) -> Self {
        Self::Verbatim(path.display().to_string())
    }
}

macro_rules! verbatim {
    ($($source:ty),+) => {
        $(impl From<$source> for Message {
            fn from(value: $source) -> Self {
                Self::Verbatim(value.to_string())
            }
        })+
    };
}

verbatim!(&str, String, &String, u8, u32, u64, usize, f64);
