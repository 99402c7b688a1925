//! The enums that preferences, events and several modules share.

use super::words;

words! {
    /// How far a workflow has come.
    #[derive(Default)]
    pub enum Phase {
        Intake = "intake",
        #[default]
        Spec = "spec",
        Review = "review",
        Decompose = "decompose",
        Execution = "execution",
        Replan = "replan",
        Verification = "verification",
        Closure = "closure",
    }
}

words! {
    /// How the tasks are worked.
    #[derive(Default)]
    pub enum ExecutionMode {
        #[default]
        Quick = "quick",
        Tdd = "tdd",
        Pair = "pair",
        Checkpoint = "checkpoint",
        Swarm = "swarm",
        Spike = "spike",
    }
}

words! {
    /// How closely the person wants to be consulted.
    pub enum InteractionMode {
        Autorun = "autorun",
        Guided = "guided",
        Interactive = "interactive",
        Kickoff = "kickoff",
    }
}

words! {
    /// An occasion on which the agent should ask a standard question.
    pub enum Trigger {
        BeforeProductionData = "BEFORE_PRODUCTION_DATA",
        OnSecurityRisk = "ON_SECURITY_RISK",
        OnBreakingChange = "ON_BREAKING_CHANGE",
        OnMultipleApproaches = "ON_MULTIPLE_APPROACHES",
    }
}

words! {
    /// How an interview is scored and closed.
    #[derive(Default)]
    pub enum Method {
        #[default]
        Convergence = "convergence",
        Socratic = "socratic",
    }
}

words! {
    /// How thorough an interview is.
    #[derive(Default)]
    pub enum Profile {
        Quick = "quick",
        #[default]
        Standard = "standard",
        Deep = "deep",
    }
}

words! {
    /// Where the answer of an interview's round came from.
    #[derive(Default)]
    pub enum Route {
        #[default]
        UserJudgment = "user-judgment",
        CodePlusJudgment = "code-plus-judgment",
        CodeFact = "code-fact",
        CodeConfirmation = "code-confirmation",
        ExternalResearch = "external-research",
    }
}

impl Route {
    pub fn is_fact_derived(self) -> bool {
        !matches!(self, Self::UserJudgment | Self::CodePlusJudgment)
    }
}

words! {
    /// What takes an interview's spec next.
    #[derive(Default)]
    pub enum Lane {
        #[default]
        Ralplan = "ralplan",
        Ralph = "ralph",
        Team = "team",
        Ultrawork = "ultrawork",
        RefineFurther = "refine-further",
    }
}
