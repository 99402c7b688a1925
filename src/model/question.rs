//! A question with options, as the person is asked it.

use super::Message;

/// We build questions from [`Message`]s. Once rendered, or as the agent asks them, they have
/// `String`s.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question<Words = Message> {
    pub header: Words,
    pub text: Words,
    pub options: Vec<Choice<Words>>,
    pub multi_select: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice<Words = Message> {
    pub label: Words,
    pub description: Words,
    /// Our options never have a preview, so one that the agent adds makes the question differ from
    /// ours.
    pub preview: Option<String>,
}

impl Question {
    pub fn new(header: Message, text: Message, options: Vec<Choice>) -> Self {
        Self {
            header,
            text,
            options,
            multi_select: false,
        }
    }
}

impl Choice {
    pub fn new(label: impl Into<Message>, description: impl Into<Message>) -> Self {
        Self {
            label: label.into(),
            description: description.into(),
            preview: None,
        }
    }
}

/// The person's answer to a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub question: Question<String>,
    /// An option's label or their own words; none if they gave no answer.
    pub words: Option<String>,
}

impl Answer {
    /// The index of the chosen option. None if the person typed their own words.
    pub fn chosen(&self) -> Option<usize> {
        self.question
            .options
            .iter()
            .position(|option| Some(&option.label) == self.words.as_ref())
    }
}
