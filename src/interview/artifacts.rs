//! The documents that an interview exports. All that goes into them was redacted when it was stored.

use serde_json::{Map, Value, json};

use super::{Inquiry, Method, Outcome, Stage, convergence, discovery, progress, socratic};
use crate::model::text::{self, name_of};

/// Above it is the agent's draft; below it, what the books say.
const DIVIDER: &str = "<!-- ccc-hook: the rest is written from the interview's records -->";

/// Lower case, without punctuation, the first 6 words, at most 40 characters.
pub fn slug(title: &str) -> String {
    let spaced = text::head(title, 400).to_lowercase().replace(['、', '。'], " ");
    let words = spaced.split_whitespace().map(|word| word.chars().filter(|c| c.is_alphanumeric()).collect::<String>());
    let slug = words.filter(|word| !word.is_empty()).take(6).collect::<Vec<_>>().join("-");
    Some(text::head(&slug, 40).trim_end_matches('-')).filter(|slug| !slug.is_empty()).unwrap_or("untitled").to_owned()
}

/// The part of a spec that is not ours, so that an exported spec can be handed in as a draft again.
/// Lines that someone has added under the divider move above it.
pub fn own_part(draft: &str, exported: &str) -> String {
    let (own, rest) = draft.split_once(DIVIDER).unwrap_or((draft, ""));
    let added = rest.lines().filter(|line| !line.trim().is_empty() && !exported.lines().any(|ours| ours == *line));
    format!("{}\n\n{}", own.trim(), added.collect::<Vec<_>>().join("\n")).trim_end().to_owned()
}

/// Each document's path and text.
pub fn all(inquiry: &Inquiry) -> Vec<(String, String)> {
    let stamped = format!("{}-{}.md", inquiry.slug, inquiry.created_at.compact());
    let mut documents = match inquiry.method {
        Method::Convergence => vec![
            (format!(".oh-my-pi/context/{stamped}"), context(inquiry)),
            (
                format!(".oh-my-pi/interviews/{stamped}"),
                format!("# Interview: {}\n{}", inquiry.topic, transcript(inquiry)),
            ),
        ],
        Method::Socratic => {
            let folder = inquiry.run.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
            vec![(format!(".oh-no/sessions/{folder}/interview.md"), run_snapshot(inquiry))]
        }
    };
    if inquiry.outcome != Some(Outcome::RoutedDirect) {
        documents.push((discovery::brief_path(inquiry.method, &inquiry.slug), format!("{:#}\n", brief(inquiry))));
        // Once convergence has closed, its spec is the person's to edit: choosing a lane must not undo that.
        let handed_over =
            inquiry.method == Method::Convergence && inquiry.stage == Stage::Done && inquiry.consumed_by.is_empty();
        documents
            .extend((inquiry.stage != Stage::Asking && !handed_over).then(|| (inquiry.spec_path(), spec(inquiry))));
    }
    documents
}

/// The machine-readable state.
pub fn brief(inquiry: &Inquiry) -> Value {
    let by_method = match inquiry.method {
        Method::Convergence => {
            let dimensions: Map<_, _> =
                convergence::clarity(inquiry).into_iter().map(|(name, score)| (name.into(), score.into())).collect();
            json!({"ambiguity": {"score": convergence::ambiguity(inquiry), "threshold": inquiry.profile.threshold(), "dimensions": dimensions}})
        }
        Method::Socratic => json!({
            "phase": socratic::phase(inquiry),
            "outcome": socratic::outcome(inquiry),
            "milestone": inquiry.milestone,
            "ready_streak": inquiry.ready_streak,
            "rhythm_guard": socratic::fact_streak(inquiry),
            "ledger": Map::from_iter(socratic::ledger(inquiry).iter().map(|entry| (entry.name(), (entry.score as u8).into()))),
            "direct_ralph_allowed": inquiry.light,
        }),
    };
    let common = json!({
        "version": 1,
        "topic": inquiry.topic,
        "slug": inquiry.slug,
        "method": inquiry.method,
        "profile": inquiry.profile,
        "brownfield": inquiry.brownfield,
        "created_at": inquiry.created_at,
        "updated_at": inquiry.updated_at,
        "current_phase": if inquiry.is_open() { "interviewing" } else { discovery::DISCOVERABLE },
        "rounds": inquiry.rounds.len(),
        "max_rounds": inquiry.max_rounds(),
        "pressure_passes": inquiry.pressure_passes(),
        "non_goals": inquiry.notes.non_goals,
        "decision_boundaries": inquiry.notes.boundaries,
        "assumptions": inquiry.assumptions,
        "risks": progress::risks(inquiry),
        "residual_risk": inquiry.residual,
        "spec_path": inquiry.spec_path(),
        "recommended_handoff": inquiry.handoff,
        "consumed_by": inquiry.consumed_by,
    });
    [common, by_method]
        .iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

fn section(title: &str, items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("\n## {title}\n\n{}\n", text::bullets(items)) }
}

fn scores(inquiry: &Inquiry) -> Vec<String> {
    match inquiry.method {
        Method::Convergence => {
            convergence::clarity(inquiry).iter().map(|(name, score)| format!("{name}: {score}")).collect()
        }
        Method::Socratic => {
            socratic::ledger(inquiry).iter().map(|entry| format!("{}: {}", entry.name(), entry.score)).collect()
        }
    }
}

/// The draft, followed by everything that was captured, so that no decision is lost from it.
pub fn spec(inquiry: &Inquiry) -> String {
    let (notes, lane) = (&inquiry.notes, name_of(inquiry.handoff.unwrap_or_default()));
    let draft = inquiry.draft.clone().unwrap_or_else(|| format!("# {}\n{}", inquiry.topic, transcript(inquiry)));
    let (scale, next, approval) = match (inquiry.method, inquiry.stage) {
        (Method::Convergence, _) => ("Clarity (1 is clear)", format!("Recommended handoff: {lane}"), None),
        (Method::Socratic, stage) => {
            let status = if stage == Stage::Review { "pending" } else { "approved" };
            (
                "Ambiguity ledger (0 is clear)",
                format!("Next skill: oh-no-harness:{lane}"),
                Some(format!("Approval status: {status}")),
            )
        }
    };
    let field = format!("Project type: {}", inquiry.project_type());
    let ambiguity = (inquiry.method == Method::Convergence).then(|| {
        format!("Ambiguity: {:.2} (threshold {})", convergence::ambiguity(inquiry), inquiry.profile.threshold())
    });
    let residual =
        format!("Residual risk: {}", if inquiry.residual { "yes; it closed short of its conditions" } else { "none" });
    let summary = [
        Some(next),
        approval,
        Some(format!("Profile: {}", name_of(inquiry.profile))),
        Some(field),
        Some("Direction-change approval rule: explicit user approval required".into()),
        ambiguity,
        Some(residual),
    ];
    let parts = [
        section("Interview", &Vec::from_iter(summary.into_iter().flatten())),
        section("Decisions", &notes.decisions),
        section("Reasoning", &notes.reasoning),
        section("Constraints that were stated", &notes.constraints),
        section("Non-goals that were stated", &notes.non_goals),
        section("Decision boundaries", &notes.boundaries),
        section("Facts", &notes.facts),
        section("Assumptions (do not silently change; escalate if wrong)", &inquiry.assumptions),
        section("Questions left open", &notes.follow_ups),
        section("Risks from low scores", &progress::risks(inquiry)),
        section(scale, &scores(inquiry)),
    ];
    format!("{}\n\n{DIVIDER}\n{}", draft.trim_end(), parts.concat())
}

fn transcript(inquiry: &Inquiry) -> String {
    let quoted = |text: &str| text.replace('\n', "\n> ");
    let round = |(index, round): (usize, &super::Round)| {
        let pressure = if round.pressure { ", pressure pass" } else { "" };
        let exchanges = round
            .exchanges
            .iter()
            .map(|said| format!("> Q: {}\n>\n> A: {}\n\n", quoted(&said.question), quoted(&said.answer)));
        format!(
            "\n## Round {} ({}{pressure})\n\n{}{}\n",
            index + 1,
            name_of(round.route),
            String::from_iter(exchanges),
            round.result
        )
    };
    inquiry.rounds.iter().enumerate().map(round).collect()
}

fn context(inquiry: &Inquiry) -> String {
    let field = if inquiry.brownfield { "Brownfield" } else { "Greenfield" };
    let parts = [
        section("Found in the project", &inquiry.survey),
        section("Known facts", &inquiry.notes.facts),
        section("Unknowns", &[progress::risks(inquiry), inquiry.notes.follow_ups.clone()].concat()),
    ];
    format!("# Context: {}\n\n{field} work.\n{}", inquiry.topic, parts.concat())
}

fn run_snapshot(inquiry: &Inquiry) -> String {
    let outcome = socratic::outcome(inquiry).map_or("none".into(), name_of);
    let spec = match inquiry.stage {
        _ if inquiry.draft.is_none() => "none; approval: none".to_owned(),
        Stage::Asking | Stage::Review => format!("{}; approval: pending", inquiry.spec_path()),
        Stage::Lane | Stage::Done => format!("{}; approval: approved", inquiry.spec_path()),
    };
    let mut lines = vec![
        format!("Run: {}; Phase: {}", inquiry.run, socratic::phase(inquiry)),
        format!("Outcome: {outcome}"),
        format!("Depth: {}", name_of(inquiry.profile)),
        format!("Project: {}", inquiry.project_type()),
        format!("Milestone: {}; ready-streak {}", name_of(inquiry.milestone), inquiry.ready_streak.min(2)),
        format!("Ledger: {}; weakest: {}", scores(inquiry).join(", "), socratic::weakest(inquiry)),
        format!("Rhythm-guard count: {}", socratic::fact_streak(inquiry)),
        format!("Spec: {spec}"),
    ];
    lines.extend(inquiry.paused.as_ref().map(|until| format!("Paused: {until}")));
    let notes = [section("Found in the project", &inquiry.survey), section("Decisions", &inquiry.notes.decisions)];
    format!("# Interview run: {}\n\n{}\n{}{}", inquiry.topic, text::bullets(lines), notes.concat(), transcript(inquiry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slug_rule() {
        for (title, wanted) in [
            ("Add user accounts, with password reset and profile pages!", "add-user-accounts-with-password-reset"),
            ("Internationalisation infrastructure modernisation", "internationalisation-infrastructure-mode"),
            ("  ../../Sign-in — café's UI ", "signin-cafés-ui"),
            ("会員機能を追加したい、パスワードも。", "会員機能を追加したい-パスワードも"),
            ("?!", "untitled"),
        ] {
            assert_eq!(slug(title), wanted);
        }
    }
}
