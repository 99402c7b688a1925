//! `config` and `trust`.

use clap::Subcommand;
use serde_json::{Map, Value, json};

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
    #[command(after_help = "Example:\n  ccc-hook config set gates.preset=solo \
            'verify.commands=[\"make lint\", \"make test\"]'")]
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
    let notices = &mut console.invocation.messages.notices;
    notices.extend(facts.withheld.problems.clone());
    notices.extend(facts.withheld.trust_notice());
    if json {
        return console.json(&as_json(&project.preferences, &facts));
    }
    for key in KEYS.iter() {
        let (value, source) = in_effect(key, &project.preferences, &facts);
        let style = if source == "default" { FAINT } else { PLAIN };
        let row = format!("{:<34} {:<24} {source}", key.name, edit::to_yaml(&value));
        let mut line = console.paint(style, &row);
        if let Some(untrusted) = facts.withheld.untrusted.get(key.name) {
            let remark = say::value_awaits_trust(edit::to_yaml(untrusted));
            line += &console.paint(NOTABLE, &console.voice().say(&remark));
        }
        writeln!(console.raw(), "{line}")?;
    }
    Ok(())
}

fn as_json(file: &config::File, facts: &Facts) -> Value {
    let mut keys = Map::new();
    for key in KEYS.iter() {
        let (value, source) = in_effect(key, file, facts);
        let untrusted = facts.withheld.untrusted.get(key.name);
        let details = json!({"value": value, "source": source, "awaitsTrust": untrusted});
        keys.insert(key.name.to_owned(), details);
    }
    keys.into()
}

/// The key's value, and where it comes from.
fn in_effect(key: &Key, file: &config::File, facts: &Facts) -> (Value, &'static str) {
    if key.name == "scope.allowed_paths"
        && let Some(paths) = env::allowed_paths()
    {
        return (paths.into(), "CCC_ALLOWED_PATHS");
    }
    if key.name == "scope.strict" && env::strict_scope() {
        return (true.into(), "SDD_STRICT_MODE");
    }
    if let Some(value) = file.values.get(key.name)
        && !facts.withheld.untrusted.contains_key(key.name)
    {
        return (value.clone(), PREFERENCES_FILE);
    }
    for gate in Gate::ALL {
        if facts.prefs.gate_key(gate).0 == key.name {
            let is_on = facts.prefs.gate(gate) == GateRule::Default;
            return (is_on.into(), "gates.preset");
        }
    }
    (key.default_value(), "default")
}

/// The text of the preferences file, with the settings applied.
pub fn edited(project: &Project, settings: &[Setting]) -> Result<String> {
    let before = files::read_text(&project.preferences_file, config::MAX_BYTES)?;
    config::with_settings(&before.unwrap_or_else(reference::starter), settings)
}

pub fn trust(project: &Project, console: &mut Console) -> Result<()> {
    console.decide(project, &Command::Trust(project.preferences.clone()))
}
