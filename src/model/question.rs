//! A question with options, as the person is asked it.

use super::Message;

/// Ours are made of [`Message`]s. Once worded, and as the agent asks them, they are made of `String`s.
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
    /// Ours never have one, so an option that the agent has added one to is not ours.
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

/// What the person made of a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub question: Question<String>,
    /// An option's label or their own words; none if they gave no answer.
    pub words: Option<String>,
}

impl Answer {
    /// The place of the option that was chosen; none for the person's own words.
    pub fn chosen(&self) -> Option<usize> {
        self.question
            .options
            .iter()
            .position(|option| Some(&option.label) == self.words.as_ref())
    }
}
