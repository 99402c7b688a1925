//! Putting a message into words.

use serde_json::{Value, json};

use super::Language;
use crate::model::{Choice, Message, Phrase, Question, text};

/// How messages are rendered for one reader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Voice {
    pub language: Language,
    /// They are in a session where `/ccc` works.
    pub has_slash_command: bool,
    /// A plugin's commands begin with its name.
    pub is_plugin: bool,
}

impl Voice {
    pub fn say(self, message: &Message) -> String {
        match message {
            Message::Verbatim(text) => text.clone(),
            Message::Command { command } => self.command(command),
            Message::Phrase(phrase) => self.phrase(phrase),
            Message::Question(question) => dialog(&self.ask(question)).to_string(),
            Message::Sequence(parts) => parts.iter().map(|part| self.say(part)).collect(),
        }
    }

    pub fn ask(self, question: &Question) -> Question<String> {
        let options = question.options.iter().map(|choice| Choice {
            label: self.say(&choice.label),
            description: self.say(&choice.description),
            preview: None,
        });
        Question {
            header: self.say(&question.header),
            text: super::room::within_limit(text::printable(&self.say(&question.text)), self),
            options: options.collect(),
            multi_select: question.multi_select,
        }
    }

    fn command(self, words: &str) -> String {
        if self.has_slash_command {
            self.with_slash_name(&format!("`/ccc {words}`"))
        } else {
            format!("`ccc-hook {words}`")
        }
    }

    /// The host names a plugin's command after the plugin.
    fn with_slash_name(self, template: &str) -> String {
        if self.is_plugin {
            template.replace("`/ccc", "`/ccc-hook:ccc")
        } else {
            template.to_owned()
        }
    }

    /// Only the template is searched for braces, so those in an argument stay as they are.
    fn phrase(self, phrase: &Phrase) -> String {
        let translation = self.language.translation(&phrase.name);
        let template = self.with_slash_name(translation.as_deref().unwrap_or(&phrase.english));
        let mut rest = template.as_str();
        let mut said = String::new();
        while let Some((before, slot, after)) = next_slot(rest) {
            said.push_str(before);
            if let Some(words) = slot.strip_prefix('/') {
                said.push_str(&self.command(words));
            } else if let Some((_, value)) = phrase.arguments.iter().find(|(name, _)| name == slot)
            {
                said.push_str(&self.say(value));
            }
            rest = after;
        }
        said + rest
    }
}

/// The input with which the agent asks the question.
pub fn dialog(question: &Question<String>) -> Value {
    let options = question
        .options
        .iter()
        .map(|option| json!({"label": option.label, "description": option.description}));
    json!({"questions": [{
        "question": question.text,
        "header": question.header,
        "options": Vec::from_iter(options),
        "multiSelect": question.multi_select,
    }]})
}

/// The text before the first `{slot}`, the slot, and the text after it.
pub(super) fn next_slot(template: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = template.split_once('{')?;
    let (slot, after) = rest.split_once('}')?;
    Some((before, slot, after))
}
