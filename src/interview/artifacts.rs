//! The documents that an interview exports. Their content was redacted when it was stored.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::draft::Draft;
use super::{Interview, Ledger, Scores, Stage, convergence, discovery, standing};
use crate::model::{Method, Outbox, Time, Word, text};

/// In an exported spec, the agent's draft is above this line, and our records are below it.
const DIVIDER: &str = "<!-- ccc-hook: the rest is written from the interview's records -->";

/// Only an interview's spec is for committing.
const IGNORED: &str = "/*\n!/specs/\n";

/// Lower case, without punctuation, the first 6 words, at most 40 characters.
pub fn slug(title: &str) -> String {
    let title = text::head(title, 400)
        .to_lowercase()
        .replace(['、', '。'], " ");
    let words: Vec<_> = title
        .split_whitespace()
        .map(|word| word.replace(|c: char| !c.is_alphanumeric(), ""))
        .filter(|word| !word.is_empty())
        .take(6)
        .collect();
    if words.is_empty() {
        return "untitled".to_owned();
    }
    text::head(&words.join("-"), 40)
        .trim_end_matches('-')
        .to_owned()
}

/// The draft without the records that we added to it, so that an exported spec can be handed in
/// again. Lines that someone has added under the divider are kept.
pub fn without_records(draft: &str, exported: &str) -> String {
    let (above, below) = draft.split_once(DIVIDER).unwrap_or((draft, ""));
    let added: Vec<_> = below
        .lines()
        .filter(|line| !line.trim().is_empty() && !exported.lines().any(|ours| ours == *line))
        .collect();
    let kept = format!("{}\n\n{}", above.trim(), added.join("\n"));
    kept.trim_end().to_owned()
}

/// Rewrites the interview's documents.
pub fn export(interview: &mut Interview, now: Time, out: &mut Outbox) {
    interview.updated_at = now;
    let (briefs, _) = discovery::place(interview.method());
    out.write(
        Path::new(briefs)
            .with_file_name(".gitignore")
            .to_string_lossy(),
        IGNORED,
    );
    match &interview.scores {
        Scores::Convergence(_) => {
            let name = format!("{}-{}.md", interview.slug, interview.created_at.compact());
            out.write(format!(".oh-my-pi/context/{name}"), context(interview));
            let transcript = format!(
                "# Interview: {}\n{}",
                interview.topic,
                transcript(interview)
            );
            out.write(format!(".oh-my-pi/interviews/{name}"), transcript);
        }
        Scores::Socratic(ledger) => {
            let folder = interview
                .run
                .replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
            out.write(
                format!(".oh-no/sessions/{folder}/interview.md"),
                run_record(interview, ledger),
            );
        }
    }
    if interview.stage != Stage::RoutedDirect {
        write_brief(interview, out);
    }
    match (interview.stage, interview.method()) {
        (Stage::Asking | Stage::RoutedDirect, _) => {}
        // A closed convergence spec is the person's to edit. Choosing a lane must not overwrite it.
        (Stage::Chosen, Method::Convergence) => {}
        _ => out.write(interview.spec_path(), spec(interview)),
    }
    if interview.stage != Stage::Asking && !interview.awaits_person() {
        interview.drop_long_texts();
    }
}

pub(super) fn write_brief(interview: &Interview, out: &mut Outbox) {
    out.write(
        discovery::brief_path(interview.method(), &interview.slug),
        format!("{:#}\n", Value::Object(brief(interview))),
    );
}

/// The interview's state as JSON, for the workflow and for other tools.
pub fn brief(interview: &Interview) -> Map<String, Value> {
    let consumed_by = if let Stage::Taken(lane) = interview.stage {
        vec![lane]
    } else {
        Vec::new()
    };
    let current_phase = if interview.is_open() {
        "interviewing"
    } else {
        discovery::DISCOVERABLE
    };
    let common = json!({
        "version": 1,
        "topic": interview.topic,
        "slug": interview.slug,
        "method": interview.method(),
        "profile": interview.profile,
        "brownfield": interview.brownfield,
        "created_at": interview.created_at,
        "updated_at": interview.updated_at,
        "current_phase": current_phase,
        "rounds": interview.rounds.len(),
        "max_rounds": interview.max_rounds(),
        "pressure_passes": interview.pressure_passes(),
        "non_goals": interview.captured.non_goals,
        "decision_boundaries": interview.captured.boundaries,
        "assumptions": interview.spec.assumptions,
        "risks": standing::risks(interview),
        "residual_risk": interview.spec.residual,
        "spec_path": interview.spec_path(),
        "recommended_handoff": interview.spec.handoff,
        "consumed_by": consumed_by,
    });
    let by_method = match &interview.scores {
        Scores::Convergence(clarity) => json!({"ambiguity": {
            "score": clarity.ambiguity(interview),
            "threshold": convergence::threshold(interview.profile),
            "dimensions": Value::from_iter(clarity.scores(interview)),
        }}),
        Scores::Socratic(ledger) => json!({
            "phase": ledger.phase(interview),
            "outcome": ledger.outcome(interview),
            "milestone": ledger.milestone,
            "ready_streak": ledger.ready_streak,
            "rhythm_guard": interview.fact_streak(),
            "ledger": ledger_as_json(ledger),
            "direct_ralph_allowed": ledger.light,
        }),
    };
    [common, by_method]
        .iter()
        .filter_map(Value::as_object)
        .flat_map(Map::clone)
        .collect()
}

fn ledger_as_json(ledger: &Ledger) -> Value {
    ledger
        .lines()
        .iter()
        .map(|line| (line.name(), line.score as u8))
        .collect()
}

fn section(title: &str, items: &[String]) -> String {
    if items.is_empty() {
        String::new()
    } else {
        format!("\n## {title}\n\n{}\n", text::bullets(items))
    }
}

fn scores(interview: &Interview) -> Vec<String> {
    match &interview.scores {
        Scores::Convergence(clarity) => clarity
            .scores(interview)
            .iter()
            .map(|(name, score)| format!("{name}: {score}"))
            .collect(),
        Scores::Socratic(ledger) => ledger
            .lines()
            .iter()
            .map(|line| format!("{}: {}", line.name(), line.score))
            .collect(),
    }
}

/// The draft, followed by everything that was captured, so that no decision is lost from it.
pub fn spec(interview: &Interview) -> String {
    let draft = interview
        .spec
        .draft
        .clone()
        .unwrap_or_else(|| format!("# {}\n{}", interview.topic, transcript(interview)));
    let scale = match interview.method() {
        Method::Convergence => "Clarity (1 is clear)",
        Method::Socratic => "Ambiguity ledger (0 is clear)",
    };
    let captured = &interview.captured;
    let parts = [
        section("Interview", &summary(interview)),
        section("Decisions", &captured.decisions),
        section("In the person's own words", &captured.verbatim),
        section("Reasoning", &captured.reasoning),
        section("Constraints that were stated", &captured.constraints),
        section("Non-goals that were stated", &captured.non_goals),
        section("Decision boundaries", &captured.boundaries),
        section("Facts", &captured.facts),
        section(
            "Assumptions (do not silently change; escalate if wrong)",
            &interview.spec.assumptions,
        ),
        section("Questions left open", &captured.follow_ups),
        section("Risks from low scores", &standing::risks(interview)),
        section(scale, &scores(interview)),
    ];
    format!("{}\n\n{DIVIDER}\n{}", draft.trim_end(), parts.concat())
}

fn summary(interview: &Interview) -> Vec<String> {
    let mut lines = match interview.method() {
        Method::Convergence => vec![format!("Recommended handoff: {}", interview.lane())],
        Method::Socratic => {
            let status = if interview.stage == Stage::Review {
                "pending"
            } else {
                "approved"
            };
            vec![
                format!("Next skill: oh-no-harness:{}", interview.lane()),
                format!("Approval status: {status}"),
            ]
        }
    };
    lines.push(format!("Profile: {}", interview.profile));
    lines.push(format!("Project type: {}", interview.project_type()));
    lines.push("Direction-change approval rule: explicit user approval required".into());
    if let Scores::Convergence(clarity) = &interview.scores {
        let threshold = convergence::threshold(interview.profile);
        lines.push(format!(
            "Ambiguity: {:.2} (threshold {threshold})",
            clarity.ambiguity(interview)
        ));
    }
    let residual = if interview.spec.residual {
        "yes; it closed short of its conditions"
    } else {
        "none"
    };
    lines.push(format!("Residual risk: {residual}"));
    lines
}

fn transcript(interview: &Interview) -> String {
    let mut text = String::new();
    let mut asked = 0;
    for round in &interview.rounds {
        // Only the rounds that the cap counts have a number.
        let name = if round.route.is_fact_derived() {
            "From facts".to_owned()
        } else {
            asked += 1;
            format!("Round {asked}")
        };
        let pressure = if round.pressure {
            ", pressure pass"
        } else {
            ""
        };
        text += &format!("\n## {name} ({}{pressure})\n\n", round.route);
        for exchange in &round.exchanges {
            let question = exchange.question.replace('\n', "\n> ");
            let answer = exchange.answer.replace('\n', "\n> ");
            text += &format!("> Q: {question}\n>\n> A: {answer}\n\n");
        }
        text += &format!("{}\n", round.result);
    }
    text
}

fn context(interview: &Interview) -> String {
    let project_type = if interview.brownfield {
        "Brownfield"
    } else {
        "Greenfield"
    };
    let mut unknowns = standing::risks(interview);
    unknowns.extend_from_slice(&interview.captured.follow_ups);
    let parts = [
        section("Found in the project", &interview.survey),
        section("Known facts", &interview.captured.facts),
        section("Unknowns", &unknowns),
    ];
    format!(
        "# Context: {}\n\n{project_type} work.\n{}",
        interview.topic,
        parts.concat()
    )
}

fn run_record(interview: &Interview, ledger: &Ledger) -> String {
    let spec = match interview.stage {
        _ if interview.spec.draft.is_none() => "none; approval: none".to_owned(),
        Stage::Asking | Stage::Review => format!("{}; approval: pending", interview.spec_path()),
        _ => format!("{}; approval: approved", interview.spec_path()),
    };
    let draft = Draft::new(interview.spec.draft.as_deref().unwrap_or_default());
    let stack = draft.field_in("project context", "stack status");
    let stack = stack.as_deref().unwrap_or("not settled");
    let planning = draft.field_in("sizing hint", "planning required");
    let planning = planning.as_deref().unwrap_or("not settled");
    let mut lines = vec![
        format!("Run: {}; Phase: {}", interview.run, ledger.phase(interview)),
        format!(
            "Outcome: {}",
            ledger.outcome(interview).map_or("none", Word::word)
        ),
        format!("Depth: {}", interview.profile),
        format!(
            "Project: {}; stack status: {stack}; planning required: {planning}",
            interview.project_type()
        ),
        format!(
            "Milestone: {}; ready-streak {}",
            ledger.milestone,
            ledger.ready_streak.min(2)
        ),
        format!(
            "Ledger: {}; weakest: {}",
            scores(interview).join(", "),
            ledger.weakest(interview)
        ),
        format!("Rhythm-guard count: {}", interview.fact_streak()),
        format!("Spec: {spec}"),
    ];
    if let Some(until) = &interview.paused {
        lines.push(format!("Paused: {until}"));
    }
    let found = section("Found in the project", &interview.survey);
    let decisions = section("Decisions", &interview.captured.decisions);
    format!(
        "# Interview run: {}\n\n{}\n{found}{decisions}{}",
        interview.topic,
        text::bullets(lines),
        transcript(interview)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slug_rule() {
        for (title, wanted) in [
            (
                "Add user accounts, with password reset and profile pages!",
                "add-user-accounts-with-password-reset",
            ),
            (
                "Internationalisation infrastructure modernisation",
                "internationalisation-infrastructure-mode",
            ),
            ("  ../../Sign-in — café's UI ", "signin-cafés-ui"),
            (
                "会員機能を追加したい、パスワードも。",
                "会員機能を追加したい-パスワードも",
            ),
            ("?!", "untitled"),
        ] {
            assert_eq!(slug(title), wanted);
        }
    }
}
