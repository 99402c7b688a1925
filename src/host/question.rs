//! AskUserQuestion: its input, and what the person answered.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::model::text;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Question {
    pub question: String,
    pub header: String,
    pub options: Vec<Choice>,
    pub multi_select: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    pub label: String,
    pub description: String,
    /// Ours never have one, so an option that the agent has added one to is not ours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
}

impl Choice {
    pub fn new(label: impl Into<String>, description: impl Into<String>) -> Self {
        Self { label: label.into(), description: description.into(), preview: None }
    }

    pub fn recommended(self) -> Self {
        Self { label: t!("{} (Recommended)", "{}（推奨）", self.label), ..self }
    }

    /// In every language the label starts with "Approve", which is part of the interface.
    pub fn approve(effect: String) -> Self {
        Self::new(t!("Approve", "Approve（承認する）"), effect)
    }

    pub fn request_changes() -> Self {
        Self::new(
            t!("Request changes", "変更を依頼する"),
            t!("The agent asks what to change", "エージェントが変更点を尋ねます"),
        )
    }

    pub fn not_now() -> Self {
        Self::new(t!("Not now", "あとで決める"), t!("Nothing is approved yet", "まだ何も承認しません"))
    }
}

impl Question {
    pub fn new(header: impl Into<String>, question: String, options: Vec<Choice>) -> Self {
        Self { question: text::printable(&question), header: header.into(), options, multi_select: false }
    }

    pub fn tool_input(&self) -> Value {
        json!({"questions": [self]})
    }

    /// The option that was chosen; none for the person's own words.
    pub fn index_of(&self, answer: &str) -> Option<usize> {
        self.options.iter().position(|option| option.label == answer)
    }
}

/// The tool's input or its response.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Dialog {
    pub questions: Vec<Question>,
    answers: Map<String, Value>,
    afk_timeout_ms: Option<Value>,
}

impl Dialog {
    /// After a timeout, options that were ticked and never sent appear as answers. They are none.
    pub fn answer(&self, question: &Question) -> Option<&str> {
        let answer = self.answers.get(&question.question).filter(|_| self.afk_timeout_ms.is_none());
        answer?.as_str().filter(|answer| !answer.trim().is_empty())
    }
}
