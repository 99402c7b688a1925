//! What to do next about an interview, worded for the agent or for the person.

use super::{Interview, Interviews, Owed, Scores, Stage, socratic, standing};
use crate::model::{Message, Method, Profile};
use crate::say::{self, Language};

/// Who is there to be told.
#[derive(Clone, Copy, Debug)]
pub struct Audience {
    pub attended: bool,
    /// The person's prompts reach us, so a phrase can skip the interview.
    pub can_say_skip: bool,
    pub language: Language,
}

fn how_to_skip(owed: &Owed, audience: Audience) -> Message {
    if owed.is_high_risk() {
        say::person_can_skip(say::command("skip --reason TEXT"))
    } else if audience.can_say_skip {
        say::person_can_say_skip()
    } else {
        say::person_can_skip(say::command("skip"))
    }
}

/// For the person, when an interview first blocks something.
pub fn notice(owed: &Owed, audience: Audience) -> Message {
    if audience.can_say_skip && !owed.is_high_risk() {
        return say::questions_first(owed.why(), say::say_skip());
    }
    say::questions_first(owed.why(), how_to_skip(owed, audience))
}

/// Why a change to source is denied.
pub fn denial(interviews: &Interviews, owed: &Owed, audience: Audience) -> Message {
    let step = if interviews.open().is_some() {
        "status"
    } else {
        "start TOPIC"
    };
    say::interview_due(owed.why(), step, how_to_skip(owed, audience))
}

/// Why a high-risk call is denied.
pub fn risk_denial(interviews: &Interviews, owed: &Owed, audience: Audience) -> Message {
    let step = if interviews.open().is_some() {
        "status"
    } else {
        "start TOPIC --profile quick"
    };
    say::interview_before_call(owed.why(), step, how_to_skip(owed, audience))
}

/// For the agent, while an interview is due.
pub fn instructions(interviews: &Interviews, owed: &Owed, audience: Audience) -> Message {
    if let Some(interview) = interviews.open() {
        return say::agent::interview_open(&interview.topic, next_step(interview));
    }
    if !audience.attended {
        return say::agent::end_with_questions(owed.why(), how_to_skip(owed, audience));
    }
    let profile = if owed.is_high_risk() {
        " --profile quick"
    } else {
        ""
    };
    let language = audience.language.foreign_name().map(say::agent::ask_in);
    say::agent::start_interview(owed.why(), profile, language, how_to_skip(owed, audience))
}

const ASK: &str = "run `ccc-hook question` and pass its JSON unchanged to AskUserQuestion";

/// For the agent, once an interview has begun.
pub fn next_step(interview: &Interview) -> String {
    if let Some(until) = &interview.paused {
        return format!(
            "The interview is paused: {until}. The person's next answer, or \
             `ccc-hook interview resume`, goes on."
        );
    }
    let spec = interview.spec_path();
    match interview.stage {
        Stage::Asking => step_while_asking(interview),
        Stage::Review => {
            let assume = if interview.spec.residual {
                "Ask nothing more; `ccc-hook interview close --assume TEXT` adds an assumption. "
            } else {
                ""
            };
            format!(
                "{assume}{spec} needs the person's consent: {ASK}, or have them run \
                 `ccc-hook approve interview`."
            )
        }
        Stage::Lane => format!("The spec is {spec}. The person chooses what comes next: {ASK}."),
        Stage::Chosen => {
            format!(
                "Start the workflow on {spec} with `ccc-hook interview discover {} --adopt`.",
                interview.lane()
            )
        }
        Stage::Taken(_) => format!("The workflow has taken {spec}. See `ccc-hook status`."),
        Stage::RoutedDirect => {
            "ROUTED_DIRECT: the request is concrete, so no interview is needed. Offer \
             `ccc-hook start TITLE --quick`."
                .into()
        }
    }
}

fn step_while_asking(interview: &Interview) -> String {
    let (draft, scale) = match interview.method() {
        Method::Convergence => (
            "write a short spec with \"## Acceptance criteria\" to .oh-my-pi/draft.md",
            "0..1",
        ),
        Method::Socratic => (
            "write the spec from `ccc-hook interview template` to .oh-no/draft.md",
            "0..5",
        ),
    };
    let close = format!(
        "{draft} and, in the same message, run `ccc-hook interview close --spec` with that path"
    );
    if standing::missing(interview).is_empty() {
        return format!(
            "Ask nothing more: {close}, and `--handoff LANE` to recommend ralplan (the default) \
             or ralph (small work)."
        );
    }
    let fast_close = format!(
        "{close} and `--assume TEXT` for each gap; the person accepts the list in one step."
    );
    if interview.is_at_cap() {
        return format!("The round cap is reached. Ask nothing more: {fast_close}");
    }
    let mut steps: Vec<_> = steps_before_asking(interview)
        .into_iter()
        .map(str::to_owned)
        .collect();
    let focus = standing::next_focus(interview);
    steps.push(format!(
        "Ask the person one question about `{focus}`, then run \
         `ccc-hook interview round --score {focus}={scale}`, scoring all that changed."
    ));
    let answers = interview.rounds.iter().flat_map(|round| &round.exchanges);
    if answers.rev().take_while(|answer| answer.weary).count() >= 2 {
        steps.push(format!(
            "The person is tiring, so offer a fast close: {fast_close}"
        ));
    }
    steps.join("\n")
}

fn steps_before_asking(interview: &Interview) -> Vec<&'static str> {
    let mut steps = Vec::new();
    if interview.brownfield && interview.rounds.is_empty() {
        steps.push(
            "Explore the code first, and ask nothing that it answers; pass what you find, with \
             its path, as `--fact TEXT`.",
        );
    }
    let Scores::Socratic(ledger) = &interview.scores else {
        return steps;
    };
    if !interview.brownfield && interview.rounds.is_empty() {
        steps.push("Nothing is built yet, so also ask which stack the person wants, or whether they want a \
             recommendation; for an open stack, learn what constrains the choice.");
    }
    if ledger.unconfirmed && interview.profile != Profile::Quick {
        steps.push(
            "Restate the decision that you captured, and have it confirmed along with your next \
             question.",
        );
    }
    if ledger.persona_check {
        steps.push(
            "A milestone was crossed: reread as a researcher, a contrarian and a simplifier. Of \
             up to 3 hidden-assumption questions ask at most 1, and pass them to the next round \
             as `--candidate DIMENSION=TEXT`, the asked one first.",
        );
    }
    if interview.fact_streak() >= socratic::RHYTHM_LIMIT {
        steps.push("The next round must be the person's judgment.");
    }
    steps
}

/// Explains the method to the agent, when an interview starts or is resumed.
pub fn explain_method(interview: &Interview, language: Language) -> Message {
    let names = standing::dimensions(interview).join(", ");
    let method = match interview.method() {
        Method::Convergence => format!(
            "After each answer, score clarity from 0 (unknown) to 1 (clear): {names}.\n\
             To close you also need a `--non-goal TEXT`, a `--boundary TEXT` (what you may \
             decide alone), and one `--pressure` round, which tests an earlier answer."
        ),
        Method::Socratic => format!(
            "After each answer, score ambiguity from 0 (testable) to 5 (blocking): {names}; for \
             several components, `api.io=3`.\n\
             Capture `--decision`, `--reasoning`, `--constraint` and `--non-goal`. A \
             `--route code-fact` round needs no answer, {} times in a row at most.",
            socratic::RHYTHM_LIMIT
        ),
    };
    let fast_close = "If the person wants to get on, `ccc-hook interview close --assume TEXT` \
        offers them a fast close.";
    Message::lines([method.as_str(), fast_close])
        .then(language.foreign_name().map(say::agent::ask_in))
}
