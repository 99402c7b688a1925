//! The result of reading a prompt.

use super::Topic;
use crate::model::InteractionMode;
use crate::model::risk::Risk;

/// Why a prompt is read a certain way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The rule's name, such as `skip-phrase`.
    pub rule: &'static str,
    /// The few words of the prompt that it rests on.
    pub phrase: String,
    /// From 0 to 100.
    pub confidence: u8,
}

/// How much work a request sounds like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    Small,
    #[default]
    Medium,
    Large,
}

/// A row of the complexity table that makes work COMPLEX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Complexity {
    Steps,
    Files,
    Security,
    Infrastructure,
    Ambiguity,
    BreakingChange,
    ExternalApi,
}

/// Everything that a prompt's own words show. The fields are independent of each other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// It holds nothing but a task notification, another agent's message or the host's summary.
    pub is_machine_text: bool,
    /// It asks for an answer and for no change.
    pub is_question: bool,
    /// It asks for a change to the project, vague or concrete.
    pub wants_change: bool,
    pub high_risk: Option<(Risk, Reason)>,
    /// It asks for a change, and voices doubt, asks for options or contradicts itself.
    pub doubt: Option<Reason>,
    /// The doubt is a wish to be asked questions.
    pub wants_interview: bool,
    /// It weighs two or more ways to do something.
    pub weighs_options: bool,
    pub skip: Option<Reason>,
    pub trivial: Option<Reason>,
    /// It says to go on, and adds nothing.
    pub continuation: Option<Reason>,
    /// It tells the agent to stop or to wait, and orders nothing else.
    pub halts: bool,
    /// It is a bare yes, and adds no request.
    pub assents: bool,
    pub vague: Option<Reason>,
    /// It takes back or widens what was agreed: "actually", "but now", a new scope.
    pub changes_course: bool,
    /// It leaves the decision to the agent: "whatever", "you decide".
    pub delegates: bool,
    pub topic: Topic,
    /// From a `## NEXUS_...` line.
    pub mode: Option<InteractionMode>,
    pub size: Size,
    pub complexity: Vec<Complexity>,
}
