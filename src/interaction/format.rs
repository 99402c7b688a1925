//! The format of the agent's questions.

use crate::model::{Choice, Message, Question, text};
use crate::say::{self, Language};

const MAX_HEADER: usize = 12;
const MAX_LABEL_WORDS: usize = 5;
const RECOMMENDED: [&str; 3] = ["(Recommended)", "（推奨）", "(推奨)"];

/// What is wrong with a dialog's questions.
pub fn faults(questions: &[Question<String>], language: Language) -> Vec<Message> {
    let mut faults: Vec<_> = questions
        .iter()
        .flat_map(|question| faults_of(question, language))
        .collect();
    if !(1..=4).contains(&questions.len()) {
        faults.push(say::format_count());
    }
    faults.dedup();
    faults
}

fn faults_of(question: &Question<String>, language: Language) -> Vec<Message> {
    let Question {
        text,
        header,
        options,
        ..
    } = question;
    let mut faults = Vec::new();
    if !without_remark(text).trim_end().ends_with(['?', '？']) {
        faults.push(say::format_question_mark());
    }
    if !(1..=MAX_HEADER).contains(&header.chars().count()) {
        faults.push(say::format_header(text::clip(header, 40), MAX_HEADER));
    }
    if !(2..=4).contains(&options.len()) {
        faults.push(say::format_options());
    }
    if !options.iter().all(has_short_label) {
        faults.push(say::format_labels(MAX_LABEL_WORDS));
    }
    if options
        .iter()
        .any(|option| option.description.trim().is_empty())
    {
        faults.push(say::format_descriptions());
    }
    if options
        .iter()
        .any(|option| matches!(bare_label(option).as_str(), "other" | "その他"))
    {
        faults.push(say::format_other());
    }
    if matches!(options.iter().position(is_recommended), Some(1..)) {
        faults.push(say::format_recommended());
    }
    if !language.appears_in(text)
        || options
            .iter()
            .any(|option| !language.appears_in(&option.description))
    {
        faults.push(say::format_language());
    }
    faults
}

fn has_short_label(option: &Choice<String>) -> bool {
    let words = bare_label(option).split_whitespace().count();
    (1..=MAX_LABEL_WORDS).contains(&words)
}

fn is_recommended(option: &Choice<String>) -> bool {
    RECOMMENDED.iter().any(|mark| option.label.contains(mark))
}

/// A remark in brackets may follow the question mark.
fn without_remark(question: &str) -> &str {
    let split = question
        .trim()
        .strip_suffix([')', '）'])
        .and_then(|rest| rest.rsplit_once(['(', '（']));
    split.map_or(question, |(asked, _)| asked)
}

/// The label in lower case, without "(Recommended)".
fn bare_label(option: &Choice<String>) -> String {
    let mut label = option.label.clone();
    for mark in RECOMMENDED {
        label = label.replace(mark, "");
    }
    label.trim().to_lowercase()
}
