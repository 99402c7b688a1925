//! The format of the agent's questions.

use serde::Deserialize;

use crate::host::question::{Dialog, Question};
use crate::language;
use crate::model::text;
use crate::policy::call::Call;
use crate::policy::verdict::Objection;
use crate::snapshot::Snapshot;

const MAX_HEADER: usize = 12;
const MAX_LABEL_WORDS: usize = 5;
const RECOMMENDED: [&str; 3] = ["(Recommended)", "（推奨）", "(推奨)"];

/// Sends a malformed question back, but never twice running: asking must always work.
pub fn objection(snap: &mut Snapshot, call: &Call) -> Option<Objection> {
    if call.tool != "AskUserQuestion" || std::mem::take(&mut snap.notes().question_denied) {
        return None;
    }
    let questions = Dialog::deserialize(&call.input).ok()?.questions;
    let mut all: Vec<_> = questions.iter().flat_map(faults).collect();
    all.extend((!(1..=4).contains(&questions.len())).then(|| t!("ask 1 to 4 questions", "質問は1〜4件にする")));
    all.dedup();
    snap.notes().question_denied = !all.is_empty();
    let reason =
        t!("Mend the question and ask again: {}.", "質問を直してから、もう一度尋ねてください: {}。", all.join("; "));
    (!all.is_empty()).then_some(Objection { rule: "question-format", reason })
}

pub fn faults(Question { question, header, options, .. }: &Question) -> Vec<String> {
    let bare = |label: &str| {
        RECOMMENDED.iter().fold(label.to_owned(), |label, mark| label.replace(mark, "")).trim().to_lowercase()
    };
    let is_recommended = |label: &str| RECOMMENDED.iter().any(|mark| label.contains(mark));
    // A remark in brackets may follow the question mark.
    let asked = question
        .trim()
        .strip_suffix([')', '）'])
        .and_then(|rest| rest.rsplit_once(['(', '（']))
        .map_or(question.as_str(), |(asked, _)| asked);
    let in_japanese =
        language::has_japanese(question) && options.iter().all(|option| language::has_japanese(&option.description));
    let rules = [
        (asked.trim_end().ends_with(['?', '？']), t!("end the question with \"?\"", "質問は「？」で終える")),
        (
            (1..=MAX_HEADER).contains(&header.chars().count()),
            t!(
                "keep the header \"{}\" to 1-{MAX_HEADER} characters",
                "見出し「{}」は1〜{MAX_HEADER}文字にする",
                text::clip(header, 40)
            ),
        ),
        ((2..=4).contains(&options.len()), t!("give 2 to 4 options", "選択肢は2〜4件にする")),
        (
            options
                .iter()
                .all(|option| (1..=MAX_LABEL_WORDS).contains(&bare(&option.label).split_whitespace().count())),
            t!("keep each label to 1-{MAX_LABEL_WORDS} words", "ラベルは1〜{MAX_LABEL_WORDS}語にする"),
        ),
        (
            options.iter().all(|option| !option.description.trim().is_empty()),
            t!("say in each description what the option leads to", "各選択肢に結果の説明を付ける"),
        ),
        (
            !options.iter().any(|option| matches!(bare(&option.label).as_str(), "other" | "その他")),
            t!("leave out \"Other\", which is added for you", "「その他」は自動で付くので含めない"),
        ),
        (
            options.iter().position(|option| is_recommended(&option.label)).is_none_or(|place| place == 0),
            t!("put the recommended option first", "推奨の選択肢を先頭に置く"),
        ),
        (in_japanese || !language::is_japanese(), t!("write it in Japanese", "質問と説明は日本語で書く（Japanese）")),
    ];
    rules.into_iter().filter(|(holds, _)| !holds).map(|(_, fault)| fault).collect()
}
