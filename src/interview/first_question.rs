//! Asks the person whether they want the interview that blocks a change, before it has begun.

use super::Owed;
use crate::model::{Answer, Choice, Question, text};
use crate::say;

/// The index of the option "Go ahead".
const GO_AHEAD: usize = 1;

pub fn question(owed: &Owed) -> Question {
    let effect = if owed.is_high_risk() {
        say::go_ahead_but_for_risk()
    } else {
        say::go_ahead_effect()
    };
    let options = vec![
        Choice::new(say::recommended(say::ask_me()), say::ask_me_effect()),
        Choice::new(say::go_ahead(), effect),
    ];
    let request = text::clip(&text::one_line(&owed.request), 80);
    Question::new(
        say::interview_header(),
        say::questions_or_not(request, owed.why()),
        options,
    )
}

/// Whether the agent asked `ours`. It may put its assumptions in the description of "Go ahead", and
/// change nothing else.
pub fn was_asked(ours: &Question<String>, asked: &Question<String>) -> bool {
    let mut expected = ours.clone();
    if let Some(option) = expected.options.get_mut(GO_AHEAD)
        && let Some(as_asked) = asked.options.get(GO_AHEAD)
    {
        option.description.clone_from(&as_asked.description);
    }
    expected == *asked
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Interview,
    /// With the assumptions that the agent showed, if it did.
    GoAhead(Option<String>),
}

pub fn meaning(ours: &Question<String>, answer: &Answer) -> Meaning {
    if answer.chosen() != Some(GO_AHEAD) {
        return Meaning::Interview;
    }
    match answer.question.options.get(GO_AHEAD) {
        Some(shown) if Some(shown) != ours.options.get(GO_AHEAD) => {
            Meaning::GoAhead(Some(shown.description.clone()))
        }
        _ => Meaning::GoAhead(None),
    }
}
