//! The documents that an interview exports. All that goes into them was redacted when it was stored.

use serde_json::{Map, Value, json};

use super::{Interview, Ledger, Scores, Stage, closure_gate, convergence, discovery, standing};
use crate::model::{Method, Outbox, Time, Word, text};

/// Above it is the agent's draft; below it, what the books say.
const DIVIDER: &str = "<!-- ccc-hook: the rest is written from the interview's records -->";

/// Lower case, without punctuation, the first 6 words, at most 40 characters.
pub fn slug(title: &str) -> String {
    let spaced = text::head(title, 400)
        .to_lowercase()
        .replace(['、', '。'], " ");
    let words = spaced.split_whitespace().map(|word| {
        word.chars()
            .filter(|c| c.is_alphanumeric())
            .collect::<String>()
    });
    let slug = words
        .filter(|word| !word.is_empty())
        .take(6)
        .collect::<Vec<_>>()
        .join("-");
    Some(text::head(&slug, 40).trim_end_matches('-'))
        .filter(|slug| !slug.is_empty())
        .unwrap_or("untitled")
        .to_owned()
}

/// The part of a spec that is not ours, so that an exported spec can be handed in as a draft again.
/// Lines that someone has added under the divider move above it.
pub fn own_part(draft: &str, exported: &str) -> String {
    let (own, rest) = draft.split_once(DIVIDER).unwrap_or((draft, ""));
    let added = rest
        .lines()
        .filter(|line| !line.trim().is_empty() && !exported.lines().any(|ours| ours == *line));
    format!("{}\n\n{}", own.trim(), added.collect::<Vec<_>>().join("\n"))
        .trim_end()
        .to_owned()
}

/// Writes the interview's documents anew.
pub fn export(interview: &mut Interview, now: Time, out: &mut Outbox) {
    interview.updated_at = now;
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
        // Once convergence has closed, its spec is the person's to edit: choosing a lane must not undo that.
        (Stage::Chosen, Method::Convergence) => {}
        _ => out.write(interview.spec_path(), spec(interview)),
    }
    if interview.stage != Stage::Asking && !interview.awaits_person() {
        interview.shed();
    }
}

pub(super) fn write_brief(interview: &Interview, out: &mut Outbox) {
    out.write(
        discovery::brief_path(interview.method(), &interview.slug),
        format!("{:#}\n", Value::Object(brief(interview))),
    );
}

/// The machine-readable state.
pub fn brief(interview: &Interview) -> Map<String, Value> {
    let consumed_by = if let Stage::Taken(lane) = interview.stage {
        vec![lane]
    } else {
        Vec::new()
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
        "current_phase": if interview.is_open() { "interviewing" } else { discovery::DISCOVERABLE },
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
            "ledger": Value::from_iter(ledger.lines().iter().map(|line| (line.name(), line.score as u8))),
            "direct_ralph_allowed": ledger.light,
        }),
    };
    [common, by_method]
        .iter()
        .filter_map(Value::as_object)
        .flat_map(Map::clone)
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
    let quoted = |text: &str| text.replace('\n', "\n> ");
    let (mut text, mut asked) = (String::new(), 0);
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
        for said in &round.exchanges {
            text += &format!(
                "> Q: {}\n>\n> A: {}\n\n",
                quoted(&said.question),
                quoted(&said.answer)
            );
        }
        text += &format!("{}\n", round.result);
    }
    text
}

fn context(interview: &Interview) -> String {
    let field = if interview.brownfield {
        "Brownfield"
    } else {
        "Greenfield"
    };
    let parts = [
        section("Found in the project", &interview.survey),
        section("Known facts", &interview.captured.facts),
        section(
            "Unknowns",
            &[
                standing::risks(interview),
                interview.captured.follow_ups.clone(),
            ]
            .concat(),
        ),
    ];
    format!(
        "# Context: {}\n\n{field} work.\n{}",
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
    let context =
        closure_gate::project_context(interview.spec.draft.as_deref().unwrap_or_default());
    let [stack, planning] = context.map(|said| said.unwrap_or_else(|| "not settled".into()));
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
