//! What the change and its tests show. A report has it, and a receipt keeps it as it was approved.

use serde::{Deserialize, Serialize};

use super::checks::CheckLine;
use super::flags::Flag;
use super::proofs::{Proof, ProofStatus, Requirement};
use super::trial::{ChangedTest, ProofVerdict, Trial};
use crate::model::{Message, redact, text};
use crate::say;

/// The receipt stores it, so its keys are a file format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Evidence {
    pub flags: Vec<Flag>,
    pub criteria: Vec<Claim>,
    pub findings: Vec<Claim>,
    pub changed_tests: Vec<ChangedTest>,
    pub checks: Vec<CheckLine>,
    /// What could not be told, and why.
    pub doubts: Vec<Message>,
}

/// A criterion or a finding, and how far it is proven.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub id: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    #[serde(flatten)]
    pub verdict: ProofVerdict,
}

impl Claim {
    /// `untried` says why there is no trial, if there is none.
    pub fn new(
        requirement: Requirement,
        proof: Option<&Proof>,
        trial: Option<&Trial>,
        untried: &Message,
    ) -> Self {
        let (status, why) = match proof {
            None => (ProofStatus::Unproven, None),
            Some(Proof::Manual(_)) => (ProofStatus::Manual, None),
            Some(test) => match trial.and_then(|trial| trial.proofs.get(&test.to_string())) {
                Some(verdict) => (verdict.status, verdict.why.clone()),
                None => (ProofStatus::Claimed, Some(untried.clone())),
            },
        };
        Self {
            id: requirement.id,
            text: redact::redact(&requirement.text),
            proof: proof.cloned(),
            verdict: ProofVerdict { status, why },
        }
    }

    pub fn status(&self) -> ProofStatus {
        self.verdict.status
    }

    /// Its status in words, with the reason.
    pub fn standing(&self) -> Message {
        let why = self.verdict.why.clone().unwrap_or_default();
        match (self.status(), &self.proof) {
            (_, Some(Proof::Manual(how))) => say::by_hand(how),
            (ProofStatus::Proven, _) => say::is_proven(why),
            (ProofStatus::PassesWithout, _) => say::passes_without(),
            (ProofStatus::NotRun, _) => say::is_not_run(why),
            (ProofStatus::Claimed, _) => say::is_claimed(why),
            (ProofStatus::Manual | ProofStatus::Unproven, _) => say::has_no_proof(),
        }
    }
}

impl ChangedTest {
    pub fn line(&self) -> Message {
        match self.message.as_str() {
            "" => self.test.as_str().into(),
            message => format!("{}: {message}", self.test).into(),
        }
    }
}

impl Evidence {
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.criteria.iter().chain(&self.findings)
    }

    /// The claims whose proof is named, and is not shown to hold. One without a proof is a flag.
    pub fn unsettled(&self) -> impl Iterator<Item = &Claim> {
        self.claims()
            .filter(|claim| !matches!(claim.status(), ProofStatus::Proven | ProofStatus::Unproven))
    }

    pub fn fails_as_committed(&self) -> bool {
        self.doubts.contains(&say::fails_as_committed())
    }

    pub fn needs_a_look(&self) -> bool {
        !self.counts().is_empty()
    }

    /// The end of a verdict, which counts all that needs a look: ", with 2 flags."
    pub fn in_brief(&self) -> Message {
        let mut counts = self.counts();
        let Some(last) = counts.pop() else {
            return say::no_flags();
        };
        if counts.is_empty() {
            return say::with_these(last);
        }
        say::with_these(say::these_and(Message::join(counts, ", "), last))
    }

    fn counts(&self) -> Vec<Message> {
        let all = [
            counted(self.flags.len(), say::one_flag, say::flags_raised),
            counted(
                self.changed_tests.len(),
                say::one_changed_test,
                say::changed_tests,
            ),
            counted(self.unsettled().count(), say::one_unsettled, say::unsettled),
            counted(self.doubts.len(), say::one_doubt, say::doubts),
        ];
        all.into_iter().flatten().collect()
    }

    /// In English, and without what tests have printed, which may name files outside the project.
    pub fn for_receipt(&self) -> Self {
        let in_english =
            |message: &Message| Message::from(text::one_line(&say::in_english(message)));
        let mut kept = self.clone();
        for flag in &mut kept.flags {
            flag.detail = in_english(&flag.detail);
        }
        for claim in kept.criteria.iter_mut().chain(&mut kept.findings) {
            claim.text = text::clip(&text::one_line(&claim.text), 120);
            let is_proven = claim.status() == ProofStatus::Proven;
            claim.verdict.why = if is_proven {
                None
            } else {
                claim.verdict.why.as_ref().map(in_english)
            };
        }
        for changed in &mut kept.changed_tests {
            changed.message.clear();
            changed.path = None;
        }
        kept.doubts = self.doubts.iter().map(in_english).collect();
        kept
    }
}

fn counted(count: usize, one: fn() -> Message, many: fn(usize) -> Message) -> Option<Message> {
    match count {
        0 => None,
        1 => Some(one()),
        _ => Some(many(count)),
    }
}
