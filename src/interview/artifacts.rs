//! The documents that an interview exports. All that goes into them was redacted when it was stored.

use serde_json::{Map, Value, json};

use super::{Books, Inquiry, Ledger, Stage, closure_gate, convergence, discovery, standing};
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
pub fn export(inquiry: &mut Inquiry, now: Time, out: &mut Outbox) {
    inquiry.updated_at = now;
    match &inquiry.books {
        Books::Convergence(_) => {
            let name = format!("{}-{}.md", inquiry.slug, inquiry.created_at.compact());
            out.write(format!(".oh-my-pi/context/{name}"), context(inquiry));
            let transcript = format!("# Interview: {}\n{}", inquiry.topic, transcript(inquiry));
            out.write(format!(".oh-my-pi/interviews/{name}"), transcript);
        }
        Books::Socratic(ledger) => {
            let folder = inquiry
                .run
                .replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
            out.write(
                format!(".oh-no/sessions/{folder}/interview.md"),
                run_record(inquiry, ledger),
            );
        }
    }
    if inquiry.stage != Stage::RoutedDirect {
        write_brief(inquiry, out);
    }
    match (inquiry.stage, inquiry.method()) {
        (Stage::Asking | Stage::RoutedDirect, _) => {}
        // Once convergence has closed, its spec is the person's to edit: choosing a lane must not undo that.
        (Stage::Chosen, Method::Convergence) => {}
        _ => out.write(inquiry.spec_path(), spec(inquiry)),
    }
    if inquiry.stage != Stage::Asking && !inquiry.awaits_person() {
        inquiry.shed();
    }
}

pub(super) fn write_brief(inquiry: &Inquiry, out: &mut Outbox) {
    out.write(
        discovery::brief_path(inquiry.method(), &inquiry.slug),
        format!("{:#}\n", Value::Object(brief(inquiry))),
    );
}

/// The machine-readable state.
pub fn brief(inquiry: &Inquiry) -> Map<String, Value> {
    let consumed_by = if let Stage::Taken(lane) = inquiry.stage {
        vec![lane]
    } else {
        Vec::new()
    };
    let common = json!({
        "version": 1,
        "topic": inquiry.topic,
        "slug": inquiry.slug,
        "method": inquiry.method(),
        "profile": inquiry.profile,
        "brownfield": inquiry.brownfield,
        "created_at": inquiry.created_at,
        "updated_at": inquiry.updated_at,
        "current_phase": if inquiry.is_open() { "interviewing" } else { discovery::DISCOVERABLE },
        "rounds": inquiry.rounds.len(),
        "max_rounds": inquiry.max_rounds(),
        "pressure_passes": inquiry.pressure_passes(),
        "non_goals": inquiry.captured.non_goals,
        "decision_boundaries": inquiry.captured.boundaries,
        "assumptions": inquiry.spec.assumptions,
        "risks": standing::risks(inquiry),
        "residual_risk": inquiry.spec.residual,
        "spec_path": inquiry.spec_path(),
        "recommended_handoff": inquiry.spec.handoff,
        "consumed_by": consumed_by,
    });
    let by_method = match &inquiry.books {
        Books::Convergence(clarity) => json!({"ambiguity": {
            "score": clarity.ambiguity(inquiry),
            "threshold": convergence::threshold(inquiry.profile),
            "dimensions": Value::from_iter(clarity.scores(inquiry)),
        }}),
        Books::Socratic(ledger) => json!({
            "phase": ledger.phase(inquiry),
            "outcome": ledger.outcome(inquiry),
            "milestone": ledger.milestone,
            "ready_streak": ledger.ready_streak,
            "rhythm_guard": inquiry.fact_streak(),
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

fn scores(inquiry: &Inquiry) -> Vec<String> {
    match &inquiry.books {
        Books::Convergence(clarity) => clarity
            .scores(inquiry)
            .iter()
            .map(|(name, score)| format!("{name}: {score}"))
            .collect(),
        Books::Socratic(ledger) => ledger
            .lines()
            .iter()
            .map(|line| format!("{}: {}", line.name(), line.score))
            .collect(),
    }
}

/// The draft, followed by everything that was captured, so that no decision is lost from it.
pub fn spec(inquiry: &Inquiry) -> String {
    let draft = inquiry
        .spec
        .draft
        .clone()
        .unwrap_or_else(|| format!("# {}\n{}", inquiry.topic, transcript(inquiry)));
    let scale = match inquiry.method() {
        Method::Convergence => "Clarity (1 is clear)",
        Method::Socratic => "Ambiguity ledger (0 is clear)",
    };
    let captured = &inquiry.captured;
    let parts = [
        section("Interview", &summary(inquiry)),
        section("Decisions", &captured.decisions),
        section("Reasoning", &captured.reasoning),
        section("Constraints that were stated", &captured.constraints),
        section("Non-goals that were stated", &captured.non_goals),
        section("Decision boundaries", &captured.boundaries),
        section("Facts", &captured.facts),
        section(
            "Assumptions (do not silently change; escalate if wrong)",
            &inquiry.spec.assumptions,
        ),
        section("Questions left open", &captured.follow_ups),
        section("Risks from low scores", &standing::risks(inquiry)),
        section(scale, &scores(inquiry)),
    ];
    format!("{}\n\n{DIVIDER}\n{}", draft.trim_end(), parts.concat())
}

fn summary(inquiry: &Inquiry) -> Vec<String> {
    let mut lines = match inquiry.method() {
        Method::Convergence => vec![format!("Recommended handoff: {}", inquiry.lane())],
        Method::Socratic => {
            let status = if inquiry.stage == Stage::Review {
                "pending"
            } else {
                "approved"
            };
            vec![
                format!("Next skill: oh-no-harness:{}", inquiry.lane()),
                format!("Approval status: {status}"),
            ]
        }
    };
    lines.push(format!("Profile: {}", inquiry.profile));
    lines.push(format!("Project type: {}", inquiry.project_type()));
    lines.push("Direction-change approval rule: explicit user approval required".into());
    if let Books::Convergence(clarity) = &inquiry.books {
        let threshold = convergence::threshold(inquiry.profile);
        lines.push(format!(
            "Ambiguity: {:.2} (threshold {threshold})",
            clarity.ambiguity(inquiry)
        ));
    }
    let residual = if inquiry.spec.residual {
        "yes; it closed short of its conditions"
    } else {
        "none"
    };
    lines.push(format!("Residual risk: {residual}"));
    lines
}

fn transcript(inquiry: &Inquiry) -> String {
    let quoted = |text: &str| text.replace('\n', "\n> ");
    let (mut text, mut asked) = (String::new(), 0);
    for round in &inquiry.rounds {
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

fn context(inquiry: &Inquiry) -> String {
    let field = if inquiry.brownfield {
        "Brownfield"
    } else {
        "Greenfield"
    };
    let parts = [
        section("Found in the project", &inquiry.survey),
        section("Known facts", &inquiry.captured.facts),
        section(
            "Unknowns",
            &[
                standing::risks(inquiry),
                inquiry.captured.follow_ups.clone(),
            ]
            .concat(),
        ),
    ];
    format!(
        "# Context: {}\n\n{field} work.\n{}",
        inquiry.topic,
        parts.concat()
    )
}

fn run_record(inquiry: &Inquiry, ledger: &Ledger) -> String {
    let spec = match inquiry.stage {
        _ if inquiry.spec.draft.is_none() => "none; approval: none".to_owned(),
        Stage::Asking | Stage::Review => format!("{}; approval: pending", inquiry.spec_path()),
        _ => format!("{}; approval: approved", inquiry.spec_path()),
    };
    let context = closure_gate::project_context(inquiry.spec.draft.as_deref().unwrap_or_default());
    let [stack, planning] = context.map(|said| said.unwrap_or_else(|| "not settled".into()));
    let mut lines = vec![
        format!("Run: {}; Phase: {}", inquiry.run, ledger.phase(inquiry)),
        format!(
            "Outcome: {}",
            ledger.outcome(inquiry).map_or("none", Word::word)
        ),
        format!("Depth: {}", inquiry.profile),
        format!(
            "Project: {}; stack status: {stack}; planning required: {planning}",
            inquiry.project_type()
        ),
        format!(
            "Milestone: {}; ready-streak {}",
            ledger.milestone,
            ledger.ready_streak.min(2)
        ),
        format!(
            "Ledger: {}; weakest: {}",
            scores(inquiry).join(", "),
            ledger.weakest(inquiry)
        ),
        format!("Rhythm-guard count: {}", inquiry.fact_streak()),
        format!("Spec: {spec}"),
    ];
    if let Some(until) = &inquiry.paused {
        lines.push(format!("Paused: {until}"));
    }
    let found = section("Found in the project", &inquiry.survey);
    let decisions = section("Decisions", &inquiry.captured.decisions);
    format!(
        "# Interview run: {}\n\n{}\n{found}{decisions}{}",
        inquiry.topic,
        text::bullets(lines),
        transcript(inquiry)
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
