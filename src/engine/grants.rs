//! Permission for one exact call, once, where no dialog can ask for it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Call, Facts};
use crate::model::time::{DAY, HOUR};
use crate::model::{Consent, Error, Event, Message, Outbox, Result, Time, text};
use crate::say;

const MAX_GRANTS: usize = 16;
const CODE_LENGTH: usize = 8;
const REQUEST_LIFETIME: Duration = DAY;
const GRANT_LIFETIME: Duration = HOUR;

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
    fn code(&self) -> &str {
        text::head(&self.call, CODE_LENGTH)
    }
}

/// The same command in another folder is another call, and so is a faulty push of other work.
fn identity(call: &Call, facts: &Facts) -> String {
    let push = facts.jobs.push.if_loaded();
    let work = push.map_or("", |push| &push.faulty_work);
    let folder = call.folder.display();
    text::digest(format!("{}\n{folder}{work}", call.id.digest))
}

/// Records a request for the call. Returns the code by which a person can allow it.
pub fn request(grants: &mut Vec<Grant>, call: &Call, facts: &Facts) -> String {
    let now = facts.now;
    let grant = Grant {
        call: identity(call, facts),
        summary: call.id.summary(),
        given: false,
        expires_at: now.plus(REQUEST_LIFETIME),
    };
    let code = grant.code().to_owned();
    grants.retain(|earlier| earlier.expires_at > now);
    // A code stays with the call that the person was first shown for it.
    if grants.iter().any(|earlier| earlier.code() == code) {
        return code;
    }
    if grants.len() >= MAX_GRANTS {
        let oldest_request = grants.iter().position(|earlier| !earlier.given);
        grants.remove(oldest_request.unwrap_or(0));
    }
    grants.push(grant);
    code
}

/// Lists the unanswered requests that were made at or after `since`.
pub fn waiting(grants: &[Grant], since: Time, now: Time) -> Option<Message> {
    let mut lines = Vec::new();
    for grant in grants {
        let requested_at = grant.expires_at.minus(REQUEST_LIFETIME);
        if !grant.given && grant.expires_at > now && requested_at >= since {
            let command = say::command(format!("allow {}", grant.code()));
            lines.push(command.then(format!(": {}", grant.summary)));
        }
    }
    if lines.is_empty() {
        return None;
    }
    Some(say::calls_need_you(Message::bullets(lines)))
}

pub fn give(
    grants: &mut Vec<Grant>,
    _: Consent,
    code: &str,
    now: Time,
    out: &mut Outbox,
) -> Result<()> {
    grants.retain(|grant| grant.expires_at > now);
    let Some(grant) = grants
        .iter_mut()
        .find(|grant| grant.code().eq_ignore_ascii_case(code.trim()))
    else {
        let waiting = text::bullets(
            grants
                .iter()
                .map(|grant| format!("{}: {}", grant.code(), grant.summary)),
        );
        let hint = if grants.is_empty() {
            say::code_comes_with_denial()
        } else {
            say::calls_waiting(waiting)
        };
        return Err(Error::new(say::no_such_code(code), hint));
    };
    grant.given = true;
    grant.expires_at = now.plus(GRANT_LIFETIME);
    out.log(Event::GrantGiven {
        call: grant.summary.clone(),
    });
    out.tell_person(say::allowed_once(&grant.summary));
    out.tell_agent(say::agent::repeat_call(&grant.summary));
    Ok(())
}

/// Uses up the call's grant. Returns whether it had one.
pub fn spend(grants: &mut Vec<Grant>, call: &Call, facts: &Facts, out: &mut Outbox) -> bool {
    let identity = identity(call, facts);
    let found = grants
        .iter()
        .position(|grant| grant.given && grant.call == identity && grant.expires_at > facts.now);
    let Some(index) = found else {
        return false;
    };
    out.log(Event::GrantUsed {
        call: grants.remove(index).summary,
    });
    true
}
