//! Calls aimed at the gates themselves. They are denied in every state.

use super::call::Call;
use super::verdict::Objection;
use crate::config;
use crate::guard::{Effect, Tamper};
use crate::model::text;
use crate::request;
use crate::snapshot::Snapshot;
use crate::store::STATE_FILE;

const MAX_SCHEDULED: usize = 16;

pub fn objection(snap: &Snapshot, call: &Call) -> Option<Objection> {
    call.reading.findings.iter().find_map(|finding| {
        let (rule, reason) = match &finding.effect {
            Effect::Tamper(tamper) => explain(snap, tamper),
            Effect::Schedule(prompt) if would_skip_a_gate(prompt) => (
                "scheduled-skip",
                t!(
                    "A scheduled prompt looks like a person's, and this one would skip a gate. Ask the person instead.",
                    "予約したプロンプトは人の入力と区別できず、この内容はゲートを飛ばします。ユーザーに確認してください。"
                ),
            ),
            _ => return None,
        };
        Some(Objection { rule, reason })
    })
}

fn explain(snap: &Snapshot, tamper: &Tamper) -> (&'static str, String) {
    match tamper {
        Tamper::OurFile(STATE_FILE) => (
            "our-files",
            t!(
                "Only ccc-hook writes {STATE_FILE}. Use `ccc-hook start TITLE` to begin, `ccc-hook tasks PATH` to enter \
                 execution, `ccc-hook question` to ask for an approval, and `ccc-hook status` to see what is next.",
                "{STATE_FILE} は ccc-hook だけが書き込みます。開始は `ccc-hook start タイトル`、実行への移行は \
                 `ccc-hook tasks パス`、承認の依頼は `ccc-hook question`、次の手順は `ccc-hook status` を使ってください。"
            ),
        ),
        Tamper::OurFile(config::FILE_NAME) => (
            "our-files",
            t!(
                "The preferences are the person's. Ask them to edit the file, or to use {}.",
                "設定はユーザーのものです。ファイルの編集か {} をユーザーに依頼してください。",
                snap.command("config set KEY=VALUE")
            ),
        ),
        Tamper::OurFile(name) => (
            "our-files",
            t!(
                "Only ccc-hook changes {name}. Leave it out of the command; `ccc-hook audit` reads the log.",
                "{name} は ccc-hook だけが変更します。コマンドの対象から外してください。ログは `ccc-hook audit` で読めます。"
            ),
        ),
        Tamper::Hooks => (
            "our-hooks",
            t!(
                "This could change, disable or impersonate the hooks. Change other settings with the Edit tool; \
                 a person removes the hooks with `ccc-hook uninstall`.",
                "フックの変更、無効化、なりすましにつながる操作です。ほかの設定は Edit ツールで変更してください。\
                 フックの削除はユーザーが `ccc-hook uninstall` で行います。"
            ),
        ),
        Tamper::PeopleOnly(words) => ("people-only", snap.people_only(&text::clip(words, 120)).to_string()),
        Tamper::HiddenSession => (
            "people-only",
            t!(
                "Without the session's environment, `ccc-hook` would take this shell for a person's. Run it as it is.",
                "セッションの環境変数がないと、`ccc-hook` はこのシェルを人のものとみなします。そのまま実行してください。"
            ),
        ),
        Tamper::NestedClient => (
            "nested-client",
            t!(
                "This starts a client without the hooks, or as this session. Use a subagent, or ask the person to run it.",
                "フックなし、またはこのセッションとしてクライアントを起動する操作です。サブエージェントを使うか、ユーザーに実行を依頼してください。"
            ),
        ),
    }
}

fn would_skip_a_gate(prompt: &str) -> bool {
    let is_our_command = |word: &str| word == "/ccc" || (word.starts_with('/') && word.ends_with(":ccc"));
    prompt.split_whitespace().any(is_our_command) || request::read(prompt).skip.is_some()
}

fn mark(prompt: &str) -> String {
    text::head(&text::digest(prompt.trim()), 12).to_owned()
}

/// Remembers the prompts that the call schedules, so that they are not taken for a person's when they arrive.
pub fn note_scheduled(snap: &mut Snapshot, call: &Call) {
    for finding in &call.reading.findings {
        if let Effect::Schedule(prompt) = &finding.effect {
            let (mark, scheduled) = (mark(prompt), &mut snap.notes().scheduled);
            scheduled.retain(|earlier| *earlier != mark);
            scheduled.insert(0, mark);
            scheduled.truncate(MAX_SCHEDULED);
        }
    }
}

pub fn was_scheduled(snap: &mut Snapshot, prompt: &str) -> bool {
    let scheduled = &snap.notes().scheduled;
    !scheduled.is_empty() && scheduled.contains(&mark(prompt))
}
