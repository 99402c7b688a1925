//! How closely the person is consulted: the modes, confirmations that are pending and given, and escalation.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::triggers::{self, Trigger};
use crate::host::question::Question;
use crate::model::error::Result;
use crate::model::redact;
use crate::model::time::Time;
use crate::request::{Complexity, Mode, Request};
use crate::snapshot::Snapshot;
use crate::store::{Record, is_default};
use crate::workflow::{HoldKind, lifecycle};

/// Work on more files than this is COMPLEX.
const SIMPLE_FILES: usize = 3;
/// Escalations without an answer, after which the work is aborted.
const MAX_UNRESOLVED: u8 = 3;
const MAX_KEPT: usize = 12;

pub fn mode(snap: &Snapshot) -> Mode {
    let named = snap.state.notes(&snap.session).and_then(|notes| notes.mode);
    named.unwrap_or_else(|| snap.prefs.get("interaction.default_mode"))
}

/// A mode that a prompt names holds for the session, until another is named or AUTORUN meets COMPLEX work.
pub fn on_prompt(snap: &mut Snapshot, request: &Request) {
    if let Some(named) = request.mode {
        snap.notes().mode = Some(named);
    }
    let complex = request.complexity.first().copied().or(super::gate::due(snap).map(|_| Complexity::Ambiguity));
    match (mode(snap), complex, request.mode) {
        (Mode::Autorun, Some(indicator), _) if !request.is_question => fall_back(snap, &describe(indicator)),
        (Mode::Autorun, _, Some(_)) => {
            snap.brief("AUTORUN: take the safest option on minor unknowns, and ask only on an error.")
        }
        (Mode::Interactive, _, Some(_)) => {
            snap.brief("INTERACTIVE: say what each step will do; the person confirms every change.")
        }
        (Mode::Kickoff, _, Some(_)) => {
            snap.brief("KICKOFF: lay out the chain of steps first; the person confirms the first change.")
        }
        _ => {}
    }
    if request.weighs_options && super::gate::due(snap).is_some() && !super::current(snap).is_some_and(|i| i.is_open())
    {
        triggers::raise(snap, Trigger::OnMultipleApproaches, "the request weighs several options");
    }
}

fn describe(indicator: Complexity) -> String {
    match indicator {
        Complexity::Steps => t!("three or more steps", "手順が3つ以上"),
        Complexity::Files => t!("four or more files", "ファイルが4つ以上"),
        Complexity::Security => t!("security", "セキュリティ関連"),
        Complexity::Infrastructure => t!("infrastructure", "インフラの変更"),
        Complexity::Ambiguity => t!("open questions", "要件が曖昧"),
        Complexity::BreakingChange => t!("a breaking change", "破壊的変更"),
        Complexity::ExternalApi => t!("an external API", "外部 API の変更"),
    }
}

pub fn fall_back(snap: &mut Snapshot, indicator: &str) {
    snap.notes().mode = Some(Mode::Guided);
    snap.log(Record::new("mode_fell_back").with("cause", indicator));
    snap.tell(t!(
        "AUTORUN falls back to GUIDED: the work is COMPLEX ({indicator}).",
        "作業が複雑なため（{indicator}）、AUTORUN から GUIDED に切り替えます。"
    ));
    snap.brief("The mode is now GUIDED: confirm important decisions and risks with the person.");
}

/// Holds AUTORUN to the files that are really touched.
pub fn count_files<'a>(snap: &mut Snapshot, paths: impl Iterator<Item = &'a str>) {
    if mode(snap) == Mode::Autorun {
        let touched = &mut snap.notes().turn.touched;
        touched.extend(paths.filter(|path| !path.is_empty()).take(SIMPLE_FILES + 1).map(str::to_owned));
        if touched.len() > SIMPLE_FILES {
            fall_back(snap, &describe(Complexity::Files));
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Pending {
    /// None for an escalation, which any answer resolves.
    trigger: Option<Trigger>,
    question: String,
    options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Given {
    question: String,
    answer: String,
    timestamp: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Confirmations {
    pending: Vec<Pending>,
    given: Vec<Given>,
    /// Escalations since the person last answered.
    unresolved: u8,
    /// What only the person can settle; source is closed until they speak.
    #[serde(skip_serializing_if = "is_default")]
    blocked_on: Option<String>,
}

impl Confirmations {
    /// The person has spoken.
    pub fn resolve(&mut self) {
        (self.unresolved, self.blocked_on) = (0, None);
        self.pending.retain(|pending| pending.trigger.is_some());
    }
}

fn keep<T>(list: &mut Vec<T>, entry: T) {
    list.push(entry);
    list.drain(..list.len().saturating_sub(MAX_KEPT));
}

pub fn await_answer(snap: &mut Snapshot, trigger: Option<Trigger>, question: &Question) {
    let options = question.options.iter().map(|option| redact::keep(&option.label, 80)).collect();
    let entry = Pending { trigger, question: redact::keep(&question.question, 200), options };
    let pending = &mut snap.session_mut().confirmations.pending;
    pending.retain(|earlier| earlier.question != entry.question);
    keep(pending, entry);
}

pub fn answered(snap: &mut Snapshot, question: &str, answer: &str) {
    let given = Given { question: redact::keep(question, 200), answer: redact::keep(answer, 200), timestamp: snap.now };
    snap.log(snap.decision("answer_given").with("question", &given.question).with("answer", &given.answer));
    let confirmations = &mut snap.session_mut().confirmations;
    confirmations.resolve();
    confirmations.pending.retain(|pending| pending.question != given.question);
    keep(&mut confirmations.given, given);
}

/// A pending confirmation that was asked and got no answer counts as an unresolved escalation.
pub fn unanswered(snap: &mut Snapshot, question: &str) -> Result<()> {
    let question = redact::keep(question, 200);
    if snap.session_mut().confirmations.pending.iter().any(|pending| pending.question == question) {
        let unresolved = &mut snap.session_mut().confirmations.unresolved;
        *unresolved = unresolved.saturating_add(1);
        if *unresolved == MAX_UNRESOLVED {
            return escalate(snap, 4, &question);
        }
    }
    Ok(())
}

/// Level 1 goes on with the safest option, 2 asks, 3 pauses until the person answers, and 4 aborts.
/// After three escalations without an answer, the next is level 4 whatever it was given as.
pub fn escalate(snap: &mut Snapshot, level: u8, unknown: &str) -> Result<()> {
    let unknown = redact::keep(unknown, 200);
    let unresolved = snap.session_mut().confirmations.unresolved;
    let level = if level > 1 && unresolved >= MAX_UNRESOLVED { 4 } else { level };
    snap.log(Record::new("escalated").with("level", level).with("request", &unknown));
    if level == 1 {
        crate::policy::bypass::assume(snap, &unknown);
        snap.brief("Go on with the safest option.");
        return Ok(());
    }
    if !snap.session_mut().confirmations.pending.iter().any(|pending| pending.question == unknown) {
        await_answer(snap, None, &Question { question: unknown.clone(), ..Question::default() });
    }
    let confirmations = &mut snap.session_mut().confirmations;
    confirmations.unresolved = unresolved.saturating_add(1);
    if level > 2 {
        confirmations.blocked_on = Some(unknown.clone());
    }
    match level {
        2 => snap.brief("Put the options to the person with AskUserQuestion, the recommended one first."),
        3 => {
            snap.announce(t!(
                "The work is paused until you answer: {unknown}",
                "回答があるまで作業を一時停止します: {unknown}"
            ));
            snap.brief("Ask the person, and change nothing until they answer.");
        }
        _ => {
            let reason = t!(
                "the work is aborted, and best handled by hand; unresolved: {unknown}",
                "作業を中止しました。手動での対応をおすすめします。未解決: {unknown}"
            );
            if snap.workflow().is_some_and(|workflow| workflow.is_looping()) {
                lifecycle::hold(snap, HoldKind::Halted, &reason)?;
            } else {
                snap.announce(t!("Escalation level 4: {reason}", "エスカレーション レベル4: {reason}"));
            }
            snap.brief("Abort the work. Sum up what is unresolved, recommend handling it by hand, and stop.");
        }
    }
    Ok(())
}

/// Why source is closed by an escalation.
pub fn blocker(snap: &Snapshot) -> Option<String> {
    let unknown = snap.session()?.confirmations.blocked_on.as_ref()?;
    Some(t!(
        "The work waits for the person, whose next answer or prompt lets it go on: {unknown}",
        "ユーザーの回答を待っています。次の回答または入力で再開します: {unknown}"
    ))
}

/// What a later agent needs to know of this session's confirmations.
pub fn handoff(snap: &Snapshot) -> Value {
    let confirmations = snap.session().map(|session| session.confirmations.clone()).unwrap_or_default();
    let pending = confirmations.pending.iter().map(|pending| {
        json!({
            "trigger": pending.trigger.map_or("ESCALATION".into(), crate::model::text::name_of),
            "timing": pending.trigger.map_or("ON_AMBIGUITY", Trigger::timing),
            "question": pending.question,
            "options": pending.options,
            "recommended": pending.options.first(),
        })
    });
    json!({"Pending Confirmations": Vec::from_iter(pending), "User Confirmations": confirmations.given})
}
