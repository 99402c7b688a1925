//! The convergence method: clarity from 0 to 1 on each dimension, and ambiguity as one minus their mean.

use super::Inquiry;

pub const COMPONENT: &str = "main";
const DIMENSIONS: [&str; 7] = ["intent", "outcome", "scope", "constraints", "success", "non-goals", "boundaries"];

/// A dimension under this is named as a risk, however good the mean.
const RISKY: f64 = 0.5;

pub fn dimensions(inquiry: &Inquiry) -> Vec<&'static str> {
    DIMENSIONS.into_iter().chain(inquiry.brownfield.then_some("context")).collect()
}

/// Each dimension with its score. One that was never scored is wholly unclear.
pub fn clarity(inquiry: &Inquiry) -> Vec<(&'static str, f64)> {
    let score = |name| inquiry.scores.get(COMPONENT).and_then(|scores| scores.get(name)).copied().unwrap_or(0.0);
    dimensions(inquiry).into_iter().map(|name| (name, score(name))).collect()
}

/// Rounded, so that seven scores of 0.8 meet a threshold of 0.2.
pub fn ambiguity(inquiry: &Inquiry) -> f64 {
    let clarity = clarity(inquiry);
    let mean = clarity.iter().map(|(_, score)| score).sum::<f64>() / clarity.len() as f64;
    ((1.0 - mean) * 1e10).round() / 1e10
}

pub fn weakest(inquiry: &Inquiry) -> String {
    clarity(inquiry).into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name.to_owned()).unwrap_or_default()
}

pub fn risks(inquiry: &Inquiry) -> Vec<String> {
    clarity(inquiry)
        .into_iter()
        .filter(|(_, score)| *score < RISKY)
        .map(|(name, score)| format!("{name} ({score})"))
        .collect()
}

/// The conditions of closing that do not hold.
pub fn missing(inquiry: &Inquiry) -> Vec<String> {
    let (ambiguity, threshold) = (ambiguity(inquiry), inquiry.profile.threshold());
    let conditions = [
        (
            ambiguity <= threshold,
            t!("ambiguity {ambiguity:.2} is over {threshold}", "曖昧さ {ambiguity:.2} が {threshold} を超えています"),
        ),
        (
            !inquiry.notes.non_goals.is_empty(),
            t!("no non-goal is explicit (--non-goal)", "対象外の事項が未確認です (--non-goal)"),
        ),
        (
            !inquiry.notes.boundaries.is_empty(),
            t!("no decision boundary is explicit (--boundary)", "判断を任せる範囲が未確認です (--boundary)"),
        ),
        (
            inquiry.pressure_passes() > 0,
            t!("no earlier answer was tested (--pressure)", "以前の回答を掘り下げていません (--pressure)"),
        ),
    ];
    conditions.into_iter().filter(|(holds, _)| !holds).map(|(_, lack)| lack).collect()
}
