//! Where an interview stands, and the agent's next step, whichever the method.

use super::{Inquiry, Method, Outcome, Profile, Stage, convergence, socratic};
use crate::model::text::name_of;

pub fn dimensions(inquiry: &Inquiry) -> Vec<&'static str> {
    match inquiry.method {
        Method::Convergence => convergence::dimensions(inquiry),
        Method::Socratic => socratic::DIMENSIONS.to_vec(),
    }
}

pub fn missing(inquiry: &Inquiry) -> Vec<String> {
    match inquiry.method {
        Method::Convergence => convergence::missing(inquiry),
        Method::Socratic => socratic::missing(inquiry),
    }
}

pub fn next_focus(inquiry: &Inquiry) -> String {
    match inquiry.method {
        Method::Convergence => convergence::weakest(inquiry),
        Method::Socratic => socratic::weakest(inquiry),
    }
}

pub fn risks(inquiry: &Inquiry) -> Vec<String> {
    match inquiry.method {
        Method::Convergence => convergence::risks(inquiry),
        Method::Socratic => socratic::risks(inquiry),
    }
}

/// One line, for the person.
pub fn standing(inquiry: &Inquiry) -> String {
    let (round, cap, focus) = (inquiry.rounds_asked(), inquiry.max_rounds(), next_focus(inquiry));
    let measure = match inquiry.method {
        Method::Convergence => {
            let (score, threshold) = (convergence::ambiguity(inquiry), inquiry.profile.threshold());
            t!("ambiguity {score:.2} (target {threshold})", "曖昧さ {score:.2}（目標 {threshold}）")
        }
        Method::Socratic => {
            let worst = socratic::ledger(inquiry).iter().map(|entry| entry.score).fold(0.0, f64::max);
            let stage = if inquiry.profile == Profile::Quick {
                String::new()
            } else {
                format!(", {}", name_of(inquiry.milestone))
            };
            t!("worst score {worst} of 5{stage}", "最大の曖昧さ {worst}/5{stage}")
        }
    };
    t!(
        "Round {round} of at most {cap}: {measure}; weakest: {focus}.",
        "ラウンド {round}/{cap}: {measure}。最も不明な点: {focus}。"
    )
}

/// The standing, with what is at risk and what is still missing.
pub fn report(inquiry: &Inquiry) -> String {
    let listed =
        |label: String, items: Vec<String>| (!items.is_empty()).then(|| format!("{label}: {}.", items.join("; ")));
    let lines = [
        Some(standing(inquiry)),
        listed(t!("Risks", "リスク"), risks(inquiry)).filter(|_| !inquiry.rounds.is_empty()),
        listed(t!("Missing", "不足"), missing(inquiry)).filter(|_| inquiry.is_open()),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

const ASK: &str = "run `ccc-hook question` and pass its JSON unchanged to AskUserQuestion";

pub fn next_step(inquiry: &Inquiry) -> String {
    let (spec, lane) = (inquiry.spec_path(), name_of(inquiry.handoff.unwrap_or_default()));
    match (inquiry.stage, inquiry.outcome, &inquiry.paused) {
        (.., Some(until)) => format!(
            "The interview is paused: {until}. The person's next answer, or `ccc-hook interview resume`, goes on."
        ),
        (Stage::Asking, ..) => asking(inquiry),
        (Stage::Review, ..) => {
            let assume = if inquiry.residual {
                "Ask nothing more; `ccc-hook interview close --assume TEXT` adds an assumption. "
            } else {
                ""
            };
            format!("{assume}{spec} needs the person's consent: {ASK}, or have them type `/ccc approve interview`.")
        }
        (Stage::Lane, ..) => format!("The spec is {spec}. The person chooses what comes next: {ASK}."),
        (Stage::Done, Some(Outcome::RoutedDirect), _) => {
            "ROUTED_DIRECT: the request is concrete, so no interview is needed. Offer `ccc-hook start TITLE --quick`."
                .into()
        }
        (Stage::Done, ..) if inquiry.consumed_by.is_empty() => {
            format!("Start the workflow on {spec} with `ccc-hook interview discover {lane} --adopt`.")
        }
        (Stage::Done, ..) => format!("The workflow has taken {spec}. See `ccc-hook status`."),
    }
}

fn asking(inquiry: &Inquiry) -> String {
    let is_socratic = inquiry.method == Method::Socratic;
    let draft = if is_socratic {
        "write the spec from `ccc-hook interview template` to .oh-no/draft.md"
    } else {
        "write a short spec with \"## Acceptance criteria\" to .oh-my-pi/draft.md"
    };
    let close = format!("{draft}, then run `ccc-hook interview close --spec` with that path");
    if missing(inquiry).is_empty() {
        return format!(
            "Ask nothing more: {close}, and `--handoff LANE` to recommend ralplan (the default) or ralph (small work)."
        );
    }
    let fast_close = format!("{close} and `--assume TEXT` for each gap; the person accepts the list in one step.");
    if inquiry.is_at_cap() {
        return format!("The round cap is reached. Ask nothing more: {fast_close}");
    }
    let (focus, thorough) = (next_focus(inquiry), is_socratic && inquiry.profile != Profile::Quick);
    let scale = if is_socratic { "0..5" } else { "0..1" };
    let weary =
        inquiry.rounds.iter().flat_map(|round| &round.exchanges).rev().take_while(|answer| answer.weary).count();
    let steps = [
        (inquiry.brownfield && inquiry.rounds.is_empty(), "Explore the code first, and ask nothing that it answers; pass what you find as `--fact TEXT`.".into()),
        (thorough && inquiry.unconfirmed, "Restate the decision that you captured, and have it confirmed along with your next question.".into()),
        (
            inquiry.persona_check,
            "A milestone was crossed: reread as a researcher, a contrarian and a simplifier. Of up to 3 hidden-assumption \
             questions ask at most 1, and pass them to the next round as `--candidate DIMENSION=TEXT`, the asked one first."
                .into(),
        ),
        (socratic::fact_streak(inquiry) >= socratic::RHYTHM_LIMIT, "The next round must be the person's judgment.".into()),
        (true, format!("Ask the person one question about `{focus}`, then run `ccc-hook interview round --score {focus}={scale}`, scoring all that changed.")),
        (weary >= 2, format!("The person is tiring, so offer a fast close: {fast_close}")),
    ];
    steps.into_iter().filter(|(applies, _)| *applies).map(|(_, step)| step).collect::<Vec<String>>().join("\n")
}

/// What an agent that has never seen the method needs at its start.
pub fn primer(inquiry: &Inquiry) -> String {
    let names = dimensions(inquiry).join(", ");
    let method = match inquiry.method {
        Method::Convergence => format!(
            "After each answer, score clarity from 0 (unknown) to 1 (clear): {names}.\n\
             To close you also need a `--non-goal TEXT`, a `--boundary TEXT` (what you may decide alone), and one \
             `--pressure` round, which tests an earlier answer."
        ),
        Method::Socratic => format!(
            "After each answer, score ambiguity from 0 (testable) to 5 (blocking): {names}; for several components, `api.io=3`.\n\
             Capture `--decision`, `--reasoning`, `--constraint` and `--non-goal`. A `--route code-fact` round needs no answer, \
             {} times in a row at most.",
            socratic::RHYTHM_LIMIT
        ),
    };
    let language = if crate::language::is_japanese() { " Ask in Japanese." } else { "" };
    format!(
        "{method}\nIf the person wants to get on, `ccc-hook interview close --assume TEXT` offers them a fast close.{language}"
    )
}
