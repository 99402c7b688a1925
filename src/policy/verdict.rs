//! Whether a tool call may go ahead. The strictest rule wins: first what is denied, then what is confirmed.

use super::call::{Call, Change};
use super::source::{self, Scope};
use super::{grants, tamper, trivial};
use crate::guard::Effect;
use crate::interview::triggers::{self, Trigger};
use crate::interview::{self, format, interaction};
use crate::model::error::Result;
use crate::model::patterns;
use crate::model::redact;
use crate::model::risk::Risk;
use crate::model::text;
use crate::request::Mode;
use crate::snapshot::Snapshot;
use crate::store::Record;
use crate::workflow::{Barrier, Gate, gates, guidance};

const MAX_CONFIRMING: usize = 8;
/// About this many paths out of scope are warned of in a session.
const MAX_WARNINGS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    pub rule: &'static str,
    /// What is wrong, and what to do next.
    pub reason: String,
}

impl Objection {
    pub fn message(&self) -> String {
        format!("{} [{}]", self.reason, self.rule)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    Pass,
    /// Source is closed and we cannot tell what the call does, so it is checked afterwards.
    Watch,
    /// Our own bookkeeping, which needs no permission prompt.
    Allow,
    Ask(Objection),
    Deny(Objection),
}

/// What the rules cannot work out from the call alone.
#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    pub scope: Scope,
    /// The text of the file that the call replaces, or replaces throughout.
    pub text_before: String,
}

pub fn judge(snap: &mut Snapshot, call: &Call, circumstances: &Circumstances) -> Result<Verdict> {
    let verdict = enforce(snap, call, circumstances)?;
    let (Verdict::Ask(objection) | Verdict::Deny(objection)) = &verdict else { return Ok(verdict) };
    let event = match verdict {
        _ if snap.prefs.observes() => "would_block",
        Verdict::Ask(_) => "confirmation_asked",
        _ => "denied",
    };
    snap.log(Record::new(event).with("rule", objection.rule).with("request", call.summary()));
    Ok(if snap.prefs.observes() { Verdict::Pass } else { verdict })
}

fn enforce(snap: &mut Snapshot, call: &Call, circumstances: &Circumstances) -> Result<Verdict> {
    let edits: Vec<_> = call.changes.iter().filter(|change| source::changes_source(snap, change)).collect();
    let risk = risk(snap, call);
    if let Some(objection) = denial(snap, call, &edits, risk.as_ref(), &circumstances.scope)? {
        return Ok(Verdict::Deny(objection));
    }
    if let Some(objection) = risk.or_else(|| consultation(snap, call, &edits, circumstances))
        && let Some(verdict) = confirm(snap, call, objection)
    {
        return Ok(verdict);
    }
    tamper::note_scheduled(snap, call);
    interaction::count_files(snap, edits.iter().map(|edit| edit.path.as_str()));
    if let Some(finding) = call.find(&Effect::ProductionData) {
        triggers::raise(snap, Trigger::BeforeProductionData, &finding.part);
    }
    let is_closed =
        || gates::unwaived(snap).is_some_and(Barrier::closes_source) || interview::gate::due(snap).is_some();
    Ok(match (call.find(&Effect::Bookkeeping), call.find(&Effect::Unknown)) {
        (Some(_), _) => Verdict::Allow,
        (None, Some(_)) if is_closed() => Verdict::Watch,
        (None, _) => Verdict::Pass,
    })
}

fn denial(
    snap: &mut Snapshot,
    call: &Call,
    edits: &[&Change],
    risk: Option<&Objection>,
    scope: &Scope,
) -> Result<Option<Objection>> {
    if let Some(objection) = tamper::objection(snap, call).or_else(|| format::objection(snap, call)) {
        return Ok(Some(objection));
    }
    if !edits.is_empty() || risk.is_some() {
        let interview = interview::gate::denial(snap).map(|reason| Objection { rule: "interview-due", reason });
        let escalation = || interaction::blocker(snap).map(|reason| Objection { rule: "escalation", reason });
        if let Some(objection) = interview.or_else(escalation) {
            return Ok(Some(objection));
        }
    }
    if let Some(edit) = edits.first()
        && let Some(barrier) = gates::holding(snap)?.filter(|barrier| barrier.closes_source())
    {
        let (path, next) = (edit.label(), guidance::for_person(snap, barrier));
        let reason = t!(
            "Source is closed, so {path} cannot be changed, by any tool. {next} `ccc-hook status` has the next step.",
            "ソースは変更できない状態のため、どのツールでも {path} は変更できません。{next}次の手順は `ccc-hook status` で確認できます。"
        );
        return Ok(Some(Objection { rule: "gate-closed", reason }));
    }
    if let Some(reason) = merge(snap, call)? {
        return Ok(Some(Objection { rule: "merge-held", reason }));
    }
    Ok(out_of_scope(snap, call, scope))
}

/// Why the call may not merge.
fn merge(snap: &mut Snapshot, call: &Call) -> Result<Option<String>> {
    let before_merge =
        || call.reading.findings.iter().take_while(|finding| !matches!(finding.effect, Effect::Merge(_)));
    if before_merge().count() == call.reading.findings.len() || snap.in_force().is_none() {
        return Ok(None);
    }
    gates::waive_through(snap, Gate::Merge)?;
    let workflow = snap.running()?;
    if let Some(barrier) = workflow.due().or(workflow.next_gate().map(Barrier::Gate)) {
        let next = guidance::for_person(snap, barrier);
        return Ok(Some(t!(
            "Merging waits for Gate 3; opening a pull request does not. {next}",
            "マージにはゲート3の通過が必要です（プルリクエストの作成は自由です）。{next}"
        )));
    }
    let Some(approved) = workflow.passes.get(&Gate::Merge).and_then(|pass| pass.version.as_ref()) else {
        return Ok(None);
    };
    let here = snap.evidence.side_branch.as_ref().map(|here| &here.commit).filter(|_| call.merged.is_empty());
    let elsewhere = call.merged.iter().chain(here).any(|commit| commit != approved);
    Ok((elsewhere || before_merge().any(|finding| finding.effect == Effect::Commit)).then(|| {
        t!(
            "Gate 3 was approved for commit {}, and this could merge another. Commit, have the person approve Gate 3 on that branch, then merge.",
            "ゲート3はコミット {} に対する承認ですが、この操作は別のコミットをマージする可能性があります。コミットしたうえで、そのブランチでゲート3の承認を得てからマージしてください。",
            text::head(approved, 12)
        )
    }))
}

fn out_of_scope(snap: &mut Snapshot, call: &Call, scope: &Scope) -> Option<Objection> {
    let (change, allowed) = scope.stray(snap, &call.changes)?;
    let path = change.label();
    let fact = t!("{path} is outside the allowed paths ({allowed}).", "{path} は許可されたパス（{allowed}）の外です。");
    if scope.is_strict(snap) {
        let next = t!(
            "Stay inside them, or ask the person to widen them.",
            "範囲内で作業するか、範囲の拡大をユーザーに依頼してください。"
        );
        return Some(Objection { rule: "out-of-scope", reason: format!("{fact} {next}") });
    }
    if snap.notes().once.len() < MAX_WARNINGS && snap.once(&format!("scope {}", text::head(&text::digest(&path), 8))) {
        snap.log(Record::new("scope_warning").with("request", &path));
        snap.brief(format!("{fact} Change it only if the task needs it."));
        snap.tell(fact);
    }
    None
}

/// The first high-risk part of the call that the person has not allowed for good.
fn risk(snap: &Snapshot, call: &Call) -> Option<Objection> {
    let listed = |key, part: &str| {
        snap.prefs.get::<Vec<String>>(key).iter().any(|pattern| patterns::names_command(pattern, part))
    };
    let ours = call.reading.findings.iter().filter_map(|finding| match finding.effect {
        Effect::Risk(risk) => Some((risk, finding.rule, &finding.part)),
        _ => None,
    });
    let theirs =
        call.parts().filter(|part| listed("guard.high_risk", part)).map(|part| (Risk::Custom, "guard.high_risk", part));
    let (risk, rule, part) = ours.chain(theirs).find(|(.., part)| !listed("guard.allow", part))?;
    let part = redact::keep(part, 200);
    Some(Objection {
        rule, reason: t!("High risk ({risk}): `{part}`.", "高リスクの操作（{risk}）: `{part}`。")
    })
}

/// Why the person is asked about an ordinary change to source.
fn consultation(
    snap: &mut Snapshot,
    call: &Call,
    edits: &[&Change],
    circumstances: &Circumstances,
) -> Option<Objection> {
    let first = edits.first()?;
    let path = first.label();
    let (rule, reason) = match interaction::mode(snap) {
        Mode::Interactive => (
            "interactive-mode",
            t!(
                "INTERACTIVE mode confirms each change: {path}.",
                "INTERACTIVE モードでは変更ごとに確認します: {path}。"
            ),
        ),
        Mode::Kickoff => (
            "kickoff-mode",
            t!("KICKOFF mode confirms the first change: {path}.", "KICKOFF モードでは最初の変更を確認します: {path}。"),
        ),
        Mode::Autorun | Mode::Guided => {
            let spent = snap.notes().turn.trivial.as_mut()?;
            let files: Vec<_> = edits.iter().map(|edit| edit.path.as_str()).collect();
            if let Some(total) = spent.plus(&files, call.action.lines_changed(&circumstances.text_before)) {
                *spent = total;
                return None;
            }
            let reason = t!(
                "The request was for a trivial fix, and this change to {path} goes past {} lines or one file.",
                "軽微な修正の依頼でしたが、{path} への変更は {} 行または1ファイルを超えます。",
                trivial::MAX_LINES
            );
            ("not-trivial", reason)
        }
    };
    Some(Objection { rule, reason })
}

/// Asks by dialog where one would be seen, and otherwise denies with a code. None if the call has a grant.
fn confirm(snap: &mut Snapshot, call: &Call, mut objection: Objection) -> Option<Verdict> {
    if snap.prefs.observes() {
        return Some(Verdict::Ask(objection));
    }
    let granted = grants::spend(snap, call);
    if granted || call.can_ask {
        let confirming = &mut snap.notes().confirming;
        if confirming.len() >= MAX_CONFIRMING {
            confirming.clear();
        }
        confirming.insert(text::head(&call.digest, 16).to_owned(), objection.rule.to_owned());
        return (!granted).then_some(Verdict::Ask(objection));
    }
    let code = grants::request(snap, call);
    let inside = if snap.has_hook("user-prompt") {
        t!("`/ccc allow {code}` or ", "`/ccc allow {code}` または ")
    } else {
        String::new()
    };
    objection.reason += &t!(
        " It needs a person. Do not work round it: ask them for {inside}`ccc-hook allow {code}`, then repeat the exact call.",
        "ユーザーの確認が必要です。回避せず、{inside}`ccc-hook allow {code}` を依頼してから、同じ操作を繰り返してください。"
    );
    Some(Verdict::Deny(objection))
}

/// The call has run, so the person said yes to it.
pub fn note_confirmed(snap: &mut Snapshot, digest: &str, summary: impl FnOnce() -> String) {
    let Some(rule) = snap.notes().confirming.remove(text::head(digest, 16)) else { return };
    match rule.as_str() {
        "not-trivial" => snap.notes().turn.trivial = None,
        "kickoff-mode" => snap.notes().mode = Some(Mode::Guided),
        _ => {}
    }
    snap.log(snap.decision("action_confirmed").with("rule", rule).with("request", summary()));
}
