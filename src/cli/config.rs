//! `config` and `trust`.

use clap::Subcommand;
use serde_json::{Value, json};

use super::Console;
use super::styles::{FAINT, NOTABLE, PLAIN};
use crate::config::keys::{self, KEYS, Key, Kind};
use crate::config::trust::{self, Trust};
use crate::config::{self, FILE_NAME, Preferences, edit, reference, yaml};
use crate::disk::env;
use crate::disk::files;
use crate::model::error::{Error, Result};
use crate::model::text;
use crate::policy::position;
use crate::project::Project;
use crate::snapshot::Snapshot;
use crate::workflow::{Gate, HoldKind};

#[derive(Debug, Subcommand)]
pub enum Config {
    /// Show each value in effect, where it came from, and what awaits trust
    #[command(after_help = "Example:\n  ccc-hook config show")]
    Show {
        /// For programs
        #[arg(long)]
        json: bool,
    },
    /// Write values into the preferences, keeping your comments, and trust them (people only)
    #[command(
        after_help = "Example:\n  ccc-hook config set gates.preset=solo 'verify.commands=[\"make lint\", \"make test\"]'"
    )]
    Set {
        /// A list is written [a, b]; `null` restores the default
        #[arg(value_name = "KEY=VALUE", required = true)]
        settings: Vec<String>,
    },
    /// Print the JSON Schema of the preferences, for editors
    #[command(after_help = "Example:\n  ccc-hook config schema > ccc-preferences.schema.json")]
    Schema,
}

impl Config {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        match self {
            Self::Show { json } => {
                let snap = project.peek()?;
                project.messages.notices.extend(snap.prefs.problems.iter().cloned().chain(position::untrusted(&snap)));
                show(&snap, *json, console)
            }
            Self::Set { settings } => {
                let settings = settings.iter().map(|setting| parse(setting)).collect::<Result<Vec<_>>>()?;
                let text = edited(project, &settings)?;
                project.transact(|snap| set(snap, &settings, &text))
            }
            Self::Schema => console.json(&reference::schema()),
        }
    }
}

fn show(snap: &Snapshot, json: bool, console: &mut Console) -> Result<()> {
    let rows = KEYS.iter().map(|key| {
        let gate = Gate::ALL.into_iter().find(|gate| gate.preference() == key.name);
        let (value, source) = match (key.name, snap.prefs.set::<Value>(key.name), gate) {
            ("scope.allowed_paths", ..) if env::allowed_paths().is_some() => {
                (env::allowed_paths().into(), "CCC_ALLOWED_PATHS")
            }
            ("scope.strict", ..) if env::strict_scope() => (true.into(), "SDD_STRICT_MODE"),
            (_, Some(value), _) => (value, FILE_NAME),
            (_, None, Some(gate)) => ((snap.prefs.gate(gate) == config::GateRule::Usual).into(), "gates.preset"),
            (_, None, None) => (key.default_value(), "default"),
        };
        (key.name, value, source, snap.prefs.untrusted.get(key.name))
    });
    if json {
        let entries = rows.map(|(name, value, source, untrusted)| {
            (name, json!({"value": value, "source": source, "awaitsTrust": untrusted}))
        });
        return console.json(&entries.collect());
    }
    for (name, value, source, untrusted) in rows {
        let setting = console.paint(
            if source == "default" { FAINT } else { PLAIN },
            &format!("{name:<34} {:<24} {source}", edit::spell(&value)),
        );
        let waiting = untrusted
            .map(|value| console.paint(NOTABLE, &t!("; {} awaits trust", "（{} は trust 待ち）", edit::spell(value))));
        writeln!(console.raw(), "{setting}{}", waiting.unwrap_or_default())?;
    }
    Ok(())
}

/// The key's name, and its value in the proper spelling.
pub fn parse(setting: &str) -> Result<(String, Value)> {
    let Some((name, word)) = setting.split_once('=') else {
        let cause = t!("`{setting}` has no value.", "`{setting}` に値がありません。");
        return Err(Error::usage(cause, t!("Write it as KEY=VALUE.", "KEY=VALUE の形で指定してください。")));
    };
    let (name, word) = (edit::canonical(name), word.trim());
    if !keys::all_names().any(|known| known == name) {
        return Err(Error::usage(keys::unknown(&name), ""));
    }
    let key = keys::find(&name);
    let is_list = key.is_some_and(|key| key.kind == Kind::List);
    let bracketed = word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|_| !word.starts_with("[ -"));
    let value = match bracketed {
        // Unquoted, `*.md` would be an alias to YAML.
        Some(items) if is_list && !items.contains(['"', '\'']) => items.split(',').map(str::trim).collect(),
        None if is_list && name.ends_with("_paths") && word != "null" => word.split(',').map(str::trim).collect(),
        None if key.is_some_and(|key| key.kind != Kind::Any) && !matches!(word, "" | "null") => word.into(),
        _ => yaml::parse(word).map_err(|cause| {
            Error::usage(
                format!("`{word}`: {cause}."),
                t!("Write a list as [\"a\", \"b\"].", "リストは [\"a\", \"b\"] の形で書いてください。"),
            )
        })?,
    };
    let checked = key.filter(|_| !value.is_null()).map(|key: &Key| key.check(&value));
    Ok((name, checked.unwrap_or(Ok(value)).map_err(|cause| Error::usage(cause, ""))?))
}

/// The preferences' text with the settings made, proven by reading it back.
pub fn edited(project: &Project, settings: &[(String, Value)]) -> Result<String> {
    let path = project.root().join(FILE_NAME);
    let before =
        files::read_text(&path, config::MAX_BYTES).map_err(Error::at(&path))?.unwrap_or_else(reference::starter);
    let by_hand =
        t!("Edit the file by hand; nothing was changed.", "ファイルを直接編集してください。何も変更していません。");
    yaml::parse(&before).map_err(|cause| {
        Error::new(t!("{FILE_NAME} cannot be read: {cause}.", "{FILE_NAME} を読み込めません: {cause}。"), &by_hand)
    })?;
    let after = settings.iter().fold(before.clone(), |text, (name, value)| edit::set(&text, name, value));
    // Reading a text sets its language, so the one that is still in force is read last.
    let (found, mut wanted) = (config::File::parse(&after).values, config::File::parse(&before).values);
    wanted.extend(settings.iter().filter_map(|(name, value)| Some((keys::find(name)?.name, value.clone()))));
    wanted.retain(|_, value| !value.is_null());
    if yaml::parse(&after).is_err() || found != wanted {
        return Err(Error::new(
            t!(
                "The layout of {FILE_NAME} is beyond this command.",
                "{FILE_NAME} の書式にはこのコマンドで対応できません。"
            ),
            by_hand,
        ));
    }
    Ok(after)
}

/// Trusts what it writes, and nothing else that is in the file.
pub fn set(snap: &mut Snapshot, settings: &[(String, Value)], text: &str) -> Result<()> {
    snap.require_person("config set")?;
    for (name, value) in settings {
        snap.state.ledger.trust.grant(&snap.root, name, value);
        snap.log(snap.decision("preference_set").with("request", format!("{name}={}", edit::spell(value))));
        snap.tell(format!("{name}: {}", edit::spell(value)));
    }
    snap.out.documents.push((FILE_NAME.into(), text.to_owned()));
    lift_hold(snap, &config::File::parse(text));
    Ok(())
}

pub fn trust(project: &mut Project) -> Result<()> {
    let file = project.preferences.clone();
    project.transact(|snap| {
        snap.require_person("trust")?;
        if file.incomplete && file.values.is_empty() {
            return Err(Error::new(file.problems.join("\n"), t!("Nothing was trusted.", "何も信頼していません。")));
        }
        let mut trust = Trust::default();
        trust::loosening(&file).for_each(|(name, value)| trust.grant(&snap.root, name, value));
        let covered: Vec<_> =
            trust::loosening(&file).map(|(name, value)| format!("{name}: {}", edit::spell(value))).collect();
        if std::mem::replace(&mut snap.state.ledger.trust, trust.clone()) != trust {
            snap.log(snap.decision("trust_given").with("request", covered.join("; ")));
        }
        snap.out.messages.notices.extend(file.problems.clone());
        snap.tell(match covered.is_empty() {
            true => t!("Nothing in {FILE_NAME} needs trust.", "{FILE_NAME} に信頼が必要な設定はありません。"),
            false => t!(
                "Trusted, until they change:\n{}",
                "変更されるまで、次の設定を信頼します:\n{}",
                text::bullets(covered)
            ),
        });
        lift_hold(snap, &file);
        Ok(())
    })
}

/// A loop that was paused for untrusted checks goes on once there are none.
fn lift_hold(snap: &mut Snapshot, file: &config::File) {
    let is_trusted = !Preferences::new(file, &snap.state.ledger.trust, &snap.root).verify_is_untrusted();
    let hold = snap.state.ledger.workflow.as_mut().map(|workflow| &mut workflow.hold);
    if hold.and_then(|hold| hold.take_if(|hold| is_trusted && hold.kind == HoldKind::Untrusted)).is_some() {
        snap.tell(t!("The loop is no longer paused.", "ループの一時停止を解除しました。"));
    }
}
