//! What the person is asked when an interview that has not begun stands in the way of a change.

use super::Owed;
use crate::model::{Answer, Choice, Question, text};
use crate::say;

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

/// Whether the agent asked `ours`. It may put its assumptions in the description of "Go ahead", and change nothing else.
pub fn was_asked(ours: &Question<String>, asked: &Question<String>) -> bool {
    let mut expected = ours.clone();
    if let (Some(option), Some(as_asked)) = (
        expected.options.get_mut(GO_AHEAD),
        asked.options.get(GO_AHEAD),
    ) {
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
    let shown = answer
        .question
        .options
        .get(GO_AHEAD)
        .filter(|&shown| Some(shown) != ours.options.get(GO_AHEAD));
    Meaning::GoAhead(shown.map(|shown| shown.description.clone()))
}
