//! Reading the two files and working out the truth, whatever was done to them. Nothing here writes.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::log::{self, Head};
use super::state_file::{self, StateFile};
use super::{Bypass, Channel, LOG_FILE, Ledger, Reason, Record, STATE_FILE, State, adopt, patch};
use crate::disk::git;
use crate::model::error::{Error, Result};
use crate::model::text;
use crate::model::time::Time;
use crate::workflow::{HoldKind, Workflow};

#[derive(Default)]
pub struct Loaded {
    pub state: State,
    /// What the person is to be told of the repairs.
    pub notices: Vec<String>,
    pub(super) head: Head,
    /// None when the files are sound.
    pub(super) repairs: Vec<Record>,
    pub(super) keep_state_as: Option<String>,
    /// Where the log stops being records, and the name to keep the rest under.
    pub(super) torn_tail: Option<(u64, String)>,
}

/// What a record says of its place and of the ledger.
#[derive(Deserialize)]
struct Seal {
    seq: u64,
    version: Option<u64>,
    digest: Option<String>,
}

pub fn load(root: &Path, now: Time) -> Result<Loaded> {
    let file = state_file::read(&root.join(STATE_FILE))?;
    let mut loaded = Loaded::default();
    let digest = loaded.read_head(root)?;
    let vouched_for = |ledger: &Ledger| match loaded.head.seq {
        0 => *ledger == Ledger::default(),
        _ => digest == Some(ledger.digest()),
    };
    match file {
        None if loaded.head.seq == 0 => {}
        Some(StateFile { state: Ok(state), head })
            if head.clone().unwrap_or_default() == loaded.head && vouched_for(&state.ledger) =>
        {
            loaded.state = state;
        }
        file => loaded.reconcile(root, file, now)?,
    }
    Ok(loaded)
}

impl Loaded {
    fn repair(&mut self, record: Record, notice: String) {
        self.repairs.push(record);
        self.notices.push(notice);
    }

    /// Finds the last whole record, and returns its digest of the ledger.
    fn read_head(&mut self, root: &Path) -> Result<Option<String>> {
        let (mut torn_at, mut digest) = (None, None);
        for line in log::backward(&root.join(LOG_FILE))? {
            let (start, line) = line?;
            let line = log::content(&line);
            match serde_json::from_slice::<Seal>(line) {
                Ok(seal) if seal.seq < u64::MAX / 2 => {
                    state_file::check_version(seal.version, LOG_FILE)?;
                    (self.head, digest) = (Head { seq: seal.seq, hash: text::digest(line) }, seal.digest);
                    break;
                }
                _ if line.is_empty() => {}
                _ => torn_at = Some(start),
            }
        }
        if let Some(start) = torn_at {
            let name = format!("{LOG_FILE}.torn-{}", self.head.seq + 1);
            let notice = t!(
                "The audit log ended in a torn line, which was set aside as {name}.",
                "監査ログの末尾の行が壊れていたため、{name} に退避しました。"
            );
            self.repair(Record::new("torn_line_set_aside").with("keptAs", &name), notice);
            self.torn_tail = Some((start, name));
        }
        Ok(digest)
    }

    /// The state and the log disagree. The log wins, but for the few changes that may come from outside.
    fn reconcile(&mut self, root: &Path, file: Option<StateFile>, now: Time) -> Result<()> {
        let logged = replay(&root.join(LOG_FILE))?;
        let known = file.as_ref().and_then(|file| file.head.clone());
        if let Some(known) = known.as_ref().filter(|known| known.seq >= self.head.seq && **known != self.head) {
            let notice = t!(
                "Records of the audit log were lost or changed. See `ccc-hook audit verify`.",
                "監査ログのレコードが失われたか変更されました。`ccc-hook audit verify` で確認してください。"
            );
            self.repair(Record::decision("log_altered", Channel::Hook).with("knownSeq", known.seq), notice);
        }
        let behind = known.is_some_and(|known| known.seq < self.head.seq);
        match file.map(|file| file.state) {
            Some(Ok(found)) => self.weigh(root, logged.ledger, found, behind, now),
            Some(Err(cause)) => self.restore(logged, Fault::Damaged(cause)),
            None => self.restore(logged, Fault::Missing),
        }
        Ok(())
    }

    /// Decides what of a readable state file stands. What the log does not vouch for always does.
    fn weigh(&mut self, root: &Path, logged: Ledger, mut state: State, behind: bool, now: Time) {
        let found = std::mem::replace(&mut state.ledger, logged);
        let agrees = state.ledger == found;
        match (&mut state.ledger.workflow, found.workflow) {
            _ if agrees => self.repairs.push(Record::new("state_updated")),
            // A file of ours that a kill left behind the log is not a new workflow.
            (none @ None, Some(theirs)) if !(behind && theirs.bound) => *none = Some(self.adopt(root, theirs, now)),
            (Some(ours), Some(theirs)) if !behind && differs_only_in_awaiting(ours, &theirs) => {
                ours.request(theirs.awaiting_gate, now);
                self.repairs.push(Record::new("gate_requested").with("gate", theirs.awaiting_gate));
            }
            _ => return self.restore(state, if behind { Fault::Behind } else { Fault::Edited }),
        }
        self.state = state;
    }

    fn restore(&mut self, truth: State, fault: Fault) {
        let kept = matches!(fault, Fault::Damaged(_) | Fault::Edited)
            .then(|| format!("{STATE_FILE}.damaged-{}", self.head.seq + 1));
        let (cause, what) = match &fault {
            Fault::Missing => ("missing", t!("was missing", "が見つからなかった")),
            Fault::Behind => ("behind", t!("was older than the audit log", "が監査ログより古かった")),
            Fault::Edited => ("edited", t!("was edited", "が編集されていた")),
            Fault::Damaged(why) => ("damaged", t!("could not be read ({why})", "を読み込めなかった（{why}）")),
        };
        let mut notice = match (&fault, &truth.ledger.workflow) {
            (Fault::Damaged(_), None) => t!(
                "{STATE_FILE} {what}, and the log knows of no workflow, so no gate holds. If the file had one, mend it and move it back.",
                "{STATE_FILE} {what}うえ、ログにもワークフローがないため、ゲートは働いていません。ワークフローがあった場合は、修正して元に戻してください。"
            ),
            _ => t!(
                "{STATE_FILE} {what}, so it was restored from the log.",
                "{STATE_FILE} {what}ため、ログから復元しました。"
            ),
        };
        if let Some(name) = &kept {
            notice += &t!(" The file is kept as {name}.", "元のファイルは {name} に残してあります。");
        }
        self.repair(Record::new("state_restored").with("cause", cause).with("keptAs", &kept), notice);
        (self.state, self.keep_state_as) = (truth, kept);
    }

    fn adopt(&mut self, root: &Path, theirs: Workflow, now: Time) -> Workflow {
        let modified = fs::metadata(root.join(STATE_FILE)).and_then(|file| file.modified()).map_or(now, Time::from);
        let workflow = adopt::adopt(theirs, modified, git::tracks(root, STATE_FILE));
        let (title, phase) = (&workflow.title, text::name_of(workflow.phase));
        let mut warning = t!(
            "Adopted the workflow \"{title}\" from {STATE_FILE}, in phase {phase}. The gates before it count as passed.",
            "{STATE_FILE} からワークフロー「{title}」（フェーズ {phase}）を引き継ぎました。それ以前のゲートは通過済みとして扱います。"
        );
        if let Some(hold) = workflow.hold.as_ref().filter(|hold| hold.kind == HoldKind::Paused) {
            warning += &t!(
                " It is paused until `ccc-hook resume`: {}.",
                "`ccc-hook resume` まで一時停止します: {}。",
                hold.reason
            );
        }
        let bypass = Bypass::certain(Reason::StateAdopted, title, warning);
        self.repair(bypass.record(Channel::Hook), bypass.warning);
        workflow
    }
}

enum Fault {
    Missing,
    Behind,
    Edited,
    Damaged(String),
}

fn differs_only_in_awaiting(ours: &Workflow, theirs: &Workflow) -> bool {
    theirs.awaiting_gate.is_some()
        && *ours == Workflow { awaiting_gate: None, last_updated_at: ours.last_updated_at, ..theirs.clone() }
}

/// The state as the log has it: its last whole copy, and the patches since.
fn replay(path: &Path) -> Result<State> {
    #[derive(Deserialize)]
    struct Change {
        version: Option<u64>,
        state: Option<Value>,
        patch: Option<Value>,
        #[serde(default)]
        foreign: Map<String, Value>,
    }
    let (mut ledger, mut foreign, mut patches) = (Value::Object(Map::new()), Map::new(), Vec::new());
    for line in log::backward(path)? {
        let Ok(change) = serde_json::from_slice::<Change>(log::content(&line?.1)) else { continue };
        if let Some(copy) = change.state {
            state_file::check_version(change.version, LOG_FILE)?;
            (ledger, foreign) = (copy, change.foreign);
            break;
        }
        patches.extend(change.patch);
    }
    patches.into_iter().rev().for_each(|change| patch::apply(&mut ledger, change));
    let ledger = serde_json::from_value(ledger).map_err(|error| {
        Error::new(
            t!(
                "The state cannot be rebuilt from {LOG_FILE}: {error}.",
                "{LOG_FILE} から状態を再構築できません: {error}。"
            ),
            t!("Move the log away to begin a new one.", "ログを別の場所へ移すと、新しいログが始まります。"),
        )
    })?;
    Ok(State { ledger, foreign, ..State::default() })
}
