//! Noticing a write that slipped past a closed gate, by comparing the source before and after a command.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::source;
use crate::model::text;
use crate::snapshot::Snapshot;

/// Beyond this many files, the rest share one stamp.
const MAX_NAMED: usize = 300;
const THE_REST: &str = "(other files)";

pub type Stamps = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    /// The digest of the call that is watched.
    pub call: String,
    stamps: Stamps,
}

impl Watch {
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.stamps.keys().filter(|name| *name != THE_REST)
    }
}

fn of_source(snap: &Snapshot, stamps: &Stamps, is_named: impl Fn(usize, &str) -> bool) -> Stamps {
    let (mut named, mut rest) = (Stamps::new(), String::new());
    for (index, (path, stamp)) in stamps.iter().filter(|(path, _)| source::is_source(snap, path)).enumerate() {
        if is_named(index, path) {
            named.insert(path.clone(), stamp.clone());
        } else {
            rest.extend([path.as_str(), stamp]);
        }
    }
    named.extend((!rest.is_empty()).then(|| (THE_REST.to_owned(), text::digest(rest))));
    named
}

pub fn watch(snap: &mut Snapshot, call: &str, stamps: &Stamps) {
    let stamps = of_source(snap, stamps, |index, _| index < MAX_NAMED);
    snap.notes().watch = Some(Watch { call: call.to_owned(), stamps });
}

/// Logs a breach and tells both, if source differs from when the watch began.
pub fn compare(snap: &mut Snapshot, Watch { stamps: before, .. }: &Watch, after: &Stamps, command: &str) {
    let after = of_source(snap, after, |_, path| !before.contains_key(THE_REST) || before.contains_key(path));
    let changed: Vec<_> =
        after.iter().filter(|(path, stamp)| before.get(*path) != Some(stamp)).map(|(p, _)| p.as_str()).collect();
    if changed.is_empty() {
        return;
    }
    let files = text::clip(&changed.join(", "), 400);
    snap.log(snap.decision("gate_breach").with("request", command).with("files", &files));
    if !snap.prefs.observes() {
        snap.tell(t!(
            "Source changed under a closed gate while `{command}` ran: {files}. This is logged; `git diff` shows it.",
            "ゲートが閉じている間に `{command}` の実行中、ソースが変更されました: {files}。記録済みです。`git diff` で確認できます。"
        ));
        snap.brief(format!(
            "That command changed source under a closed gate: {files}. It is logged. Change nothing more, and tell the person."
        ));
    }
}
