//! What is remembered of one session.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::ser::{self, SerializeMap};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::interview::interaction::Confirmations;
use crate::interview::{Inquiry, InterviewGate};
use crate::model::time::Time;
use crate::policy::autonomy::Autonomy;
use crate::policy::breach::Watch;
use crate::policy::trivial::Spent;
use crate::request::Mode;
use crate::store::state_file::is_default;

/// A session's part of the ledger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Session {
    #[serde(skip_serializing_if = "is_default")]
    pub interview: Option<InterviewGate>,
    /// The interview that is being held, or was held last.
    #[serde(skip_serializing_if = "is_default")]
    pub inquiry: Option<Box<Inquiry>>,
    #[serde(skip_serializing_if = "is_default")]
    pub autonomy: Option<Autonomy>,
    #[serde(skip_serializing_if = "is_default")]
    pub confirmations: Confirmations,
}

impl Session {
    /// Whether forgetting the session would open a gate or take something from the person.
    pub fn is_open(&self, now: Time) -> bool {
        self.interview.as_ref().is_some_and(|gate| gate.owed.is_some())
            || self.autonomy.as_ref().is_some_and(|autonomy| autonomy.expires_at > now)
    }
}

/// A session that the hooks have seen. Its notes are parsed only when they are looked at, so that other
/// sessions cost a hook next to nothing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Seen {
    pub seen_at: Time,
    #[serde(rename = "notes")]
    stored: Option<Box<RawValue>>,
    #[serde(skip)]
    parsed: OnceCell<Box<Notes>>,
}

impl Seen {
    pub fn at(seen_at: Time) -> Self {
        Self { seen_at, ..Self::default() }
    }

    /// Notes that cannot be read are begun afresh.
    pub fn notes(&self) -> &Notes {
        self.parsed.get_or_init(|| self.stored().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default())
    }

    pub fn notes_mut(&mut self) -> &mut Notes {
        self.notes();
        self.parsed.get_mut().map_or_else(|| unreachable!("they were parsed just now"), Box::as_mut)
    }

    fn stored(&self) -> Option<&str> {
        self.stored.as_deref().map(RawValue::get)
    }
}

impl PartialEq for Seen {
    fn eq(&self, other: &Self) -> bool {
        let untouched = self.parsed.get().is_none() && other.parsed.get().is_none() && self.stored() == other.stored();
        self.seen_at == other.seen_at && (untouched || self.notes() == other.notes())
    }
}

impl Serialize for Seen {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("seenAt", &self.seen_at)?;
        match (self.parsed.get(), &self.stored) {
            (Some(notes), _) if !is_default(notes) => {
                fields.serialize_entry("notes", &to_raw_value(notes).map_err(ser::Error::custom)?)?;
            }
            (None, Some(stored)) => fields.serialize_entry("notes", stored)?,
            _ => {}
        }
        fields.end()
    }
}

/// A session's working notes. They change often and pass no gate, so they are not logged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Notes {
    #[serde(skip_serializing_if = "is_default")]
    pub turn: Turn,
    /// Things that happen once a session, and have.
    #[serde(skip_serializing_if = "is_default")]
    pub once: BTreeSet<String>,
    /// The mode that a prompt last named, or that we fell back to.
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Option<Mode>,
    /// Notices from the agent's own commands, whose output the person may not see.
    #[serde(skip_serializing_if = "is_default")]
    pub unshown: Vec<String>,
    /// The last tool failure's digest, and how many times in a row it came.
    #[serde(skip_serializing_if = "is_default")]
    pub failure: Option<(String, u32)>,
    /// Digests of the prompts that the agent has scheduled, which are not a person's when they arrive.
    #[serde(skip_serializing_if = "is_default")]
    pub scheduled: Vec<String>,
    /// Calls that the person is being asked about, by digest, with the rule that asked.
    #[serde(skip_serializing_if = "is_default")]
    pub confirming: BTreeMap<String, String>,
    /// The source as it was before the unknown commands that are running.
    #[serde(skip_serializing_if = "is_default")]
    pub watch: Option<Watch>,
    /// The end of the agent's last message in an interview, which the next prompt answers.
    #[serde(skip_serializing_if = "is_default")]
    pub last_question: Option<String>,
    /// The last question was sent back for its format, so the next is not.
    #[serde(skip_serializing_if = "is_default")]
    pub question_denied: bool,
}

/// What the next prompt wipes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Turn {
    #[serde(skip_serializing_if = "is_default")]
    pub began_with_question: bool,
    /// The agent used AskUserQuestion.
    #[serde(skip_serializing_if = "is_default")]
    pub asked: bool,
    /// The reasons for which Stop has blocked.
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: BTreeSet<String>,
    /// What has been changed under a trivial bypass, while one holds.
    #[serde(skip_serializing_if = "is_default")]
    pub trivial: Option<Spent>,
    /// The files changed under AUTORUN.
    #[serde(skip_serializing_if = "is_default")]
    pub touched: BTreeSet<String>,
}
