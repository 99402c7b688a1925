//! AskUserQuestion: its input, and what the person answered.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::model::{Answer, Choice, Question};

/// The tool's input or its response.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Dialog {
    questions: Vec<Asked>,
    answers: Map<String, Value>,
    annotations: Map<String, Value>,
    afk_timeout_ms: Option<Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Asked {
    question: String,
    header: String,
    options: Vec<Offered>,
    multi_select: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Offered {
    label: String,
    description: String,
    preview: Option<String>,
}

impl From<Asked> for Question<String> {
    fn from(asked: Asked) -> Self {
        let choice = |Offered {
                          label,
                          description,
                          preview,
                      }| Choice {
            label,
            description,
            preview,
        };
        let options = asked.options.into_iter().map(choice).collect();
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

    /// After a timeout, options that were ticked and never sent appear as answers. They are none, and
    /// neither is whatever stands beside a question that was skipped.
    pub fn answers(self) -> Vec<Answer> {
        let given = if self.afk_timeout_ms.is_some() {
            Map::new()
        } else {
            self.answers
        };
        let answer = |asked: Asked| {
            let unanswered = self
                .annotations
                .get(&asked.question)
                .and_then(|notes| notes.get("unanswered"));
            let is_skipped = unanswered.is_some_and(|why| !why.is_null() && why != false);
            let words = given.get(&asked.question).and_then(Value::as_str);
            let words = words
                .filter(|words| !is_skipped && !matches!(words.trim(), "" | "[No preference]"));
            Answer {
                words: words.map(str::to_owned),
                question: asked.into(),
            }
        };
        self.questions.into_iter().map(answer).collect()
    }
}
