//! AskUserQuestion: its input, and what the person answered.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::model::{Answer, Choice, Question};

/// The tool's input or its response.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Dialog {
    questions: Vec<DialogQuestion>,
    answers: Map<String, Value>,
    annotations: Map<String, Value>,
    afk_timeout_ms: Option<Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DialogQuestion {
    question: String,
    header: String,
    options: Vec<DialogOption>,
    multi_select: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct DialogOption {
    label: String,
    description: String,
    preview: Option<String>,
}

impl From<DialogOption> for Choice<String> {
    fn from(offered: DialogOption) -> Self {
        Self {
            label: offered.label,
            description: offered.description,
            preview: offered.preview,
        }
    }
}

impl From<DialogQuestion> for Question<String> {
    fn from(asked: DialogQuestion) -> Self {
        let options = asked.options.into_iter().map(Into::into).collect();
        Self {
            header: asked.header,
            text: asked.question,
            options,
            multi_select: asked.multi_select,
        }
    }
}

impl Dialog {
    pub fn questions(self) -> Vec<Question<String>> {
        self.questions.into_iter().map(Into::into).collect()
    }

    pub fn answers(mut self) -> Vec<Answer> {
        let questions = std::mem::take(&mut self.questions);
        questions
            .into_iter()
            .map(|asked| Answer {
                words: self.answer_to(&asked.question).map(str::to_owned),
                question: asked.into(),
            })
            .collect()
    }

    fn answer_to(&self, question: &str) -> Option<&str> {
        // After a timeout, the host reports options that were ticked but never sent as answers.
        if self.afk_timeout_ms.is_some() {
            return None;
        }
        // A question that was skipped may still have text beside it.
        if let Some(notes) = self.annotations.get(question)
            && let Some(unanswered) = notes.get("unanswered")
            && !matches!(unanswered, Value::Null | Value::Bool(false))
        {
            return None;
        }
        let answer = self.answers.get(question)?.as_str()?;
        match answer.trim() {
            "" | "[No preference]" => None,
            _ => Some(answer),
        }
    }
}
