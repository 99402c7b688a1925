//! Single-use leave for one exact call, where no dialog can ask for it.

use serde::{Deserialize, Serialize};

use super::call::Call;
use crate::model::error::{Error, Result};
use crate::model::text;
use crate::model::time::{DAY, HOUR, Time};
use crate::snapshot::Snapshot;
use crate::store::Record;

const MAX_GRANTS: usize = 16;
const CODE_LENGTH: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    /// A digest of the call and its folder.
    pub call: String,
    pub summary: String,
    /// Until a person gives it, it is only a request.
    pub given: bool,
    pub expires_at: Time,
}

impl Grant {
    pub fn code(&self) -> &str {
        text::head(&self.call, CODE_LENGTH)
    }
}

/// The same command in another folder is another call.
fn identity(call: &Call) -> String {
    text::digest(format!("{}\n{}", call.digest, call.folder.display()))
}

/// The code by which a person can allow the call.
pub fn request(snap: &mut Snapshot, call: &Call) -> String {
    let grant = Grant { call: identity(call), summary: call.summary(), given: false, expires_at: snap.now.plus(DAY) };
    let (code, grants) = (grant.code().to_owned(), &mut snap.state.ledger.grants);
    // A code stays with the call that the person was first shown for it.
    if !grants.iter().any(|earlier| earlier.code() == code && earlier.expires_at > snap.now) {
        grants.retain(|earlier| earlier.code() != code);
        if grants.len() >= MAX_GRANTS {
            grants.remove(grants.iter().position(|earlier| !earlier.given).unwrap_or(0));
        }
        grants.push(grant);
    }
    code
}

pub fn give(snap: &mut Snapshot, code: &str) -> Result<()> {
    snap.require_person("allow")?;
    let now = snap.now;
    let mut live: Vec<_> = snap.state.ledger.grants.iter_mut().filter(|grant| grant.expires_at > now).collect();
    let Some(grant) = live.iter_mut().find(|grant| grant.code().eq_ignore_ascii_case(code.trim())) else {
        let waiting = text::bullets(live.iter().map(|grant| format!("{}: {}", grant.code(), grant.summary)));
        let hint = if live.is_empty() {
            t!(
                "The agent gets a code when it tries the call.",
                "コードはエージェントがその操作を試みたときに発行されます。"
            )
        } else {
            t!("These are waiting:\n{waiting}", "許可待ちの操作:\n{waiting}")
        };
        return Err(Error::new(t!("No call has the code `{code}`.", "コード `{code}` の操作はありません。"), hint));
    };
    (grant.given, grant.expires_at) = (true, now.plus(HOUR));
    let summary = grant.summary.clone();
    snap.log(snap.decision("grant_given").with("request", &summary));
    snap.tell(t!("Allowed once, within the hour: {summary}", "1時間以内に1回だけ許可しました: {summary}"));
    snap.brief(format!("The person has allowed this call once. Make it again, exactly as it was: {summary}"));
    Ok(())
}

/// Uses up the call's grant, if it has one.
pub fn spend(snap: &mut Snapshot, call: &Call) -> bool {
    let identity = identity(call);
    let fits = |grant: &Grant| grant.given && grant.call == identity && grant.expires_at > snap.now;
    let Some(index) = snap.state.ledger.grants.iter().position(fits) else { return false };
    let grant = snap.state.ledger.grants.remove(index);
    snap.log(Record::decision("grant_used", snap.actor.channel).with("request", grant.summary));
    true
}
