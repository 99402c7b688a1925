//! The four standard triggers: their questions, and the evidence that raises them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::interaction;
use crate::host::question::{Choice, Question};
use crate::model::redact;
use crate::model::text::name_of;
use crate::policy::autonomy;
use crate::request::Mode;
use crate::snapshot::Snapshot;
use crate::store::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[value(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Trigger {
    BeforeProductionData,
    OnSecurityRisk,
    OnBreakingChange,
    OnMultipleApproaches,
}

impl Trigger {
    pub fn timing(self) -> &'static str {
        match self {
            Self::BeforeProductionData => "BEFORE_START",
            Self::OnSecurityRisk | Self::OnBreakingChange => "ON_RISK",
            Self::OnMultipleApproaches => "ON_DECISION",
        }
    }

    /// The safest option comes first, and is the recommended one. `own` replaces the options.
    pub fn question(self, own: Vec<Choice>) -> Question {
        let (header, question, options) = match self {
            Self::BeforeProductionData => (
                t!("Data Access", "データ参照"),
                t!(
                    "This work calls for production data. How should it go on?",
                    "この作業には本番データが必要です。どのように進めますか？"
                ),
                [
                    (
                        t!("Use mock data", "モックデータを使う"),
                        t!("No real data is touched", "実データには触れません"),
                    ),
                    (
                        t!("Access production data", "本番データを使う"),
                        t!("Real data is read, with care", "実データを慎重に扱います"),
                    ),
                    (
                        t!("Skip this task", "この作業を飛ばす"),
                        t!("The work moves on without it", "データを使わず次に進みます"),
                    ),
                ],
            ),
            Self::OnSecurityRisk => (
                t!("Security", "セキュリティ"),
                t!(
                    "The work has run into a security risk. What should be done?",
                    "セキュリティ上のリスクが見つかりました。どう対応しますか？"
                ),
                [
                    (
                        t!("Audit it first", "先に監査する"),
                        t!("A security review comes before more work", "作業の前にセキュリティレビューを行います"),
                    ),
                    (
                        t!("Proceed with awareness", "承知のうえで進める"),
                        t!("You accept the risk", "リスクを受け入れます"),
                    ),
                    (t!("Stop work", "作業を止める"), t!("Nothing more is changed", "これ以上は変更しません")),
                ],
            ),
            Self::OnBreakingChange => (
                t!("Breaking", "破壊的変更"),
                t!(
                    "This would break existing callers. Should it go ahead?",
                    "この変更は既存の利用側を壊します。進めてもよいですか？"
                ),
                [
                    (
                        t!("Review impact first", "先に影響を確認する"),
                        t!("You see the affected code first", "影響を受けるコードを先に示します"),
                    ),
                    (t!("Execute change", "変更を実行する"), t!("The break is made", "破壊的変更を行います")),
                    (
                        t!("Maintain compatibility", "互換性を保つ"),
                        t!("A way without the break is sought", "壊さずに済む方法を探します"),
                    ),
                ],
            ),
            Self::OnMultipleApproaches => (
                t!("Approach", "進め方"),
                t!(
                    "There is more than one way to build this. Which do you want?",
                    "実装の方法が複数あります。どれにしますか？"
                ),
                [
                    (
                        t!("The simplest one", "最も簡単な方法"),
                        t!("The smallest change that works", "動く範囲で最小の変更にします"),
                    ),
                    (
                        t!("The most flexible", "最も柔軟な方法"),
                        t!("More work now, easier to extend", "今の手間は増えますが、拡張しやすくなります"),
                    ),
                    (
                        t!("Compare them first", "先に比較する"),
                        t!("You see the trade-offs first", "長所と短所を先に示します"),
                    ),
                ],
            ),
        };
        let mut options =
            if own.is_empty() { options.map(|(label, effect)| Choice::new(label, effect)).to_vec() } else { own };
        options.first_mut().into_iter().for_each(|first| *first = first.clone().recommended());
        Question::new(header, question, options)
    }
}

/// Makes the trigger's confirmation pending, once a session, and has the agent ask it if anyone would answer.
pub fn raise(snap: &mut Snapshot, trigger: Trigger, evidence: &str) {
    let name = name_of(trigger);
    let autorun = interaction::mode(snap) == Mode::Autorun;
    if snap.prefs.observes() || (autorun && trigger == Trigger::OnMultipleApproaches) || !snap.once(&name) {
        return;
    }
    if autorun {
        interaction::fall_back(snap, &name);
    }
    let evidence = redact::keep(evidence, 160);
    interaction::await_answer(snap, Some(trigger), &trigger.question(Vec::new()));
    snap.log(Record::new("trigger_raised").with("trigger", trigger).with("request", &evidence));
    if snap.actor.attended && !autonomy::is_on(snap) {
        let options =
            if trigger == Trigger::OnMultipleApproaches { " --option \"NAME: TRADE-OFF\" --option ..." } else { "" };
        snap.brief(format!(
            "{name} ({evidence}). Before you go further, run `ccc-hook question {name}{options}` and pass its JSON to AskUserQuestion."
        ));
    }
}

const INSECURE: &str = "verify=False|rejectUnauthorized: false|InsecureSkipVerify: true|danger_accept_invalid_certs(true)|\
    NODE_TLS_REJECT_UNAUTHORIZED=0|StrictHostKeyChecking=no|ssl._create_unverified_context|VERIFY_NONE";
const ENTRY_FILES: [&str; 5] = ["lib.rs", "index.ts", "index.js", "index.mjs", "index.d.ts"];

/// The trigger for which a finished call is clear evidence, with that evidence.
pub fn evidence(input: &Value) -> Option<(Trigger, String)> {
    let field = |name| input.get(name).and_then(Value::as_str).unwrap_or_default();
    let command = field("command");
    if command.contains("git commit") && command.contains("BREAKING CHANGE:") {
        return Some((Trigger::OnBreakingChange, "a commit declares a breaking change".into()));
    }
    let (path, old) = (field("file_path"), field("old_string"));
    let new = Some(field("new_string")).filter(|new| !new.is_empty()).unwrap_or(field("content"));
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default().to_lowercase();
    let is_aside =
        |part: &str| ["test", "spec", "fixture", "example", ".md", ".env"].iter().any(|word| part.contains(word));
    if path.is_empty() || is_aside(&name) || parts.take(2).any(is_aside) {
        return None;
    }
    if let Some(switch) = INSECURE.split('|').find(|switch| new.contains(switch) && !old.contains(switch)) {
        return Some((Trigger::OnSecurityRisk, format!("{name} now has `{switch}`")));
    }
    if redact::has_credential(new) && !redact::has_credential(old) {
        return Some((Trigger::OnSecurityRisk, format!("{name} now holds a credential")));
    }
    let exported = |line: &'_ str| {
        let declaration = line.strip_prefix("pub ").or_else(|| line.strip_prefix("export "))?;
        let words = declaration.split(['(', '<', '=', ':', '{', ';']).next()?;
        Some(words.split_whitespace().skip(1).last()?.to_owned()).filter(|_| !declaration.starts_with("use "))
    };
    let removed =
        old.lines().filter_map(exported).find(|item| ENTRY_FILES.contains(&name.as_str()) && !new.contains(item))?;
    Some((Trigger::OnBreakingChange, format!("{name} no longer exports `{removed}`")))
}
