//! Autonomy: one session's leave, for a while, to pass the gates and the interview by itself.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::bypass;
use crate::config::{GateRule, OnBypassPermissions};
use crate::model::error::Result;
use crate::model::time::{self, DAY, HOUR, Time};
use crate::snapshot::Snapshot;
use crate::store::{Bypass, Reason, Record};
use crate::workflow::Gate;

pub const USUAL_SPAN: Duration = HOUR.saturating_mul(8);
pub const LONGEST_SPAN: Duration = DAY.saturating_mul(7);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Autonomy {
    pub expires_at: Time,
}

/// The time that is left: of the actor's session or, from a terminal, of any.
pub fn remaining(snap: &Snapshot) -> Option<Duration> {
    let ledger = &snap.state.ledger;
    let visible = ledger.sessions.iter().filter(|(id, _)| snap.actor.reaches(id));
    let all = visible.filter_map(|(_, session)| session.autonomy.as_ref()).chain(&ledger.unclaimed_autonomy);
    all.map(|autonomy| autonomy.expires_at.since(snap.now)).max().filter(|left| !left.is_zero())
}

/// A terminal is no session, and never has it.
pub fn is_on(snap: &Snapshot) -> bool {
    snap.actor.session.is_some() && remaining(snap).is_some()
}

/// Lets the session claim autonomy that a terminal turned on, and ends what has run out.
pub fn refresh(snap: &mut Snapshot) {
    let (Some(id), now) = (snap.actor.session.clone(), snap.now) else { return };
    if let Some(autonomy) = snap.state.ledger.unclaimed_autonomy.take().filter(|autonomy| autonomy.expires_at > now) {
        snap.session_mut().autonomy = Some(autonomy);
        snap.log(Record::new("autonomy_claimed"));
        snap.announce(describe(snap));
        bypass::waive_for_autonomy(snap);
    }
    let session = snap.state.ledger.sessions.get_mut(&id);
    if session.and_then(|session| session.autonomy.take_if(|autonomy| autonomy.expires_at <= now)).is_some() {
        snap.log(Record::new("autonomy_expired"));
        snap.announce(t!(
            "Autonomy has expired; the gates hold again.",
            "自律モードの期限が切れました。ゲートは再び有効です。"
        ));
    }
}

pub fn describe(snap: &Snapshot) -> String {
    let Some(left) = remaining(snap).map(time::roughly) else {
        return t!("Autonomy is off.", "自律モードはオフです。");
    };
    let required = Gate::ALL.into_iter().filter(|gate| snap.prefs.gate(*gate) == GateRule::Required);
    let required: String =
        required.map(|gate| t!("{gate} (`{}: true`), ", "{gate}（`{}: true`）、", gate.preference())).collect();
    let whose = if snap.state.ledger.unclaimed_autonomy.is_some() {
        t!(" in the next session", "次のセッションで")
    } else {
        String::new()
    };
    t!(
        "Autonomy is on{whose} for {left}: gates and interviews are waived, and each is logged. \
         These still need you: {required}checkpoints and high-risk actions. End it with {}.",
        "自律モードは{whose}あと{left}有効です。ゲートとインタビューは免除され、その都度記録されます。\
         {required}チェックポイントと高リスクの操作には引き続き確認が必要です。{} で終了できます。",
        snap.command("autonomy off")
    )
}

pub fn turn_on(snap: &mut Snapshot, span: Duration) -> Result<()> {
    snap.require_person("autonomy on")?;
    grant(snap, span, &format!("autonomy on --for {}", humantime::format_duration(span)));
    Ok(())
}

fn grant(snap: &mut Snapshot, span: Duration, request: &str) {
    let expires_at = snap.now.plus(span);
    let place = match snap.actor.session {
        Some(_) => &mut snap.session_mut().autonomy,
        None => &mut snap.state.ledger.unclaimed_autonomy,
    };
    *place = Some(Autonomy { expires_at });
    snap.bypass(Bypass::certain(Reason::Autonomy, request, describe(snap)), |record| {
        record.with("expiresAt", expires_at)
    });
    bypass::waive_for_autonomy(snap);
}

/// Anyone may, since it only tightens. From a terminal it ends every session's.
pub fn turn_off(snap: &mut Snapshot) {
    if remaining(snap).is_some() {
        snap.log(snap.decision("autonomy_ended"));
    }
    let Snapshot { state, actor, .. } = snap;
    state.ledger.unclaimed_autonomy = None;
    let visible = state.ledger.sessions.iter_mut().filter(|(id, _)| actor.reaches(id));
    visible.for_each(|(_, session)| session.autonomy = None);
    snap.tell(describe(snap));
}

/// The host's `bypassPermissions` mode is about file prompts, and changes no gate. Once a session, it earns an offer.
pub fn on_bypass_permissions(snap: &mut Snapshot) {
    let choice: OnBypassPermissions = snap.prefs.get("autonomy.on_bypass_permissions");
    let can_offer = choice == OnBypassPermissions::Offer && snap.actor.attended;
    if !(can_offer || choice == OnBypassPermissions::Auto) || !snap.once("autonomy offer") || is_on(snap) {
        return;
    }
    if can_offer {
        snap.tell(t!(
            "Permission prompts are off, and the workflow's gates still hold. To waive them for this session: {}.",
            "権限の確認はオフですが、ワークフローのゲートは有効です。このセッションで免除するには {} を入力してください。",
            snap.command("autonomy on")
        ));
    } else {
        grant(snap, USUAL_SPAN, "autonomy.on_bypass_permissions: auto");
    }
}
