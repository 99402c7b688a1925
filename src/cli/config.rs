//! `config` and `trust`.

use clap::Subcommand;
use serde_json::{Value, json};

use super::Console;
use super::styles::{FAINT, NOTABLE, PLAIN};
use crate::config::{self, GateRule, KEYS, Key, Setting, edit, reference};
use crate::disk::{env, files};
use crate::engine::{Command, Facts, needs};
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{Gate, Result};
use crate::project::Project;
use crate::say;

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
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        match self {
            Self::Show { json } => show(project, *json, console),
            Self::Set { settings } => {
                let settings = settings
                    .iter()
                    .map(|setting| Setting::parse(setting))
                    .collect::<Result<Vec<_>>>()?;
                let text = edited(project, &settings)?;
                console.decide(project, &Command::SetPreferences { settings, text })
            }
            Self::Schema => console.json(&reference::schema()),
        }
    }
}

fn show(project: &Project, json: bool, console: &mut Console) -> Result<()> {
    let facts = project.read(needs::nothing, |view| Ok(view.facts.clone()))?;
    console.invocation.messages.notices.extend(
        facts
            .withheld
            .problems
            .iter()
            .cloned()
            .chain(facts.withheld.trust_notice()),
    );
    let rows = KEYS
        .iter()
        .map(|key| (key.name, in_effect(key, &project.preferences, &facts)));
    let untrusted = &facts.withheld.untrusted;
    if json {
        let entry = |name, (value, source)| json!({"value": value, "source": source, "awaitsTrust": untrusted.get(name)});
        return console.json(&rows.map(|(name, row)| (name, entry(name, row))).collect());
    }
    for (name, (value, source)) in rows {
        let style = if source == "default" { FAINT } else { PLAIN };
        let mut line = console.paint(
            style,
            &format!("{name:<34} {:<24} {source}", edit::to_yaml(&value)),
        );
        if let Some(value) = untrusted.get(name) {
            line += &console.paint(
                NOTABLE,
                &console
                    .voice()
                    .say(&say::value_awaits_trust(edit::to_yaml(value))),
            );
        }
        writeln!(console.raw(), "{line}")?;
    }
    Ok(())
}

/// The key's value, and where it comes from.
fn in_effect(key: &Key, file: &config::File, facts: &Facts) -> (Value, &'static str) {
    let set = file
        .values
        .get(key.name)
        .filter(|_| !facts.withheld.untrusted.contains_key(key.name));
    let gate = Gate::ALL
        .into_iter()
        .find(|gate| facts.prefs.gate_key(*gate).0 == key.name);
    match (key.name, set, gate) {
        ("scope.allowed_paths", ..) if env::allowed_paths().is_some() => {
            (env::allowed_paths().into(), "CCC_ALLOWED_PATHS")
        }
        ("scope.strict", ..) if env::strict_scope() => (true.into(), "SDD_STRICT_MODE"),
        (_, Some(value), _) => (value.clone(), PREFERENCES_FILE),
        (_, None, Some(gate)) => (
            (facts.prefs.gate(gate) == GateRule::Default).into(),
            "gates.preset",
        ),
        (_, None, None) => (key.default_value(), "default"),
    }
}

/// The preferences' text with the settings made.
pub fn edited(project: &Project, settings: &[Setting]) -> Result<String> {
    let path = project.preferences_file.clone();
    let before = files::read_text(&path, config::MAX_BYTES)?;
    config::with_settings(&before.unwrap_or_else(reference::starter), settings)
}

pub fn trust(project: &Project, console: &mut Console) -> Result<()> {
    console.decide(project, &Command::Trust(project.preferences.clone()))
}
