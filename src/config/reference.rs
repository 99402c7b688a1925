//! What is generated from the table of keys: the starter file and the JSON Schema.

use serde_json::{Map, Value, json};

use super::edit;
use super::keys::{Key, Kind, Loosens};
use super::table::{CCC_ONLY, KEYS};

/// A preferences file that explains every key and sets none.
pub fn starter() -> String {
    let mut text = String::from(
        "# Preferences of ccc-hook. Every value is shown at its default; `null` means not set.\n\
         # To change one, uncomment it and its section, or run `ccc-hook config set KEY=VALUE`.\n\
         # A value that loosens or runs anything has no effect until you run `ccc-hook trust`.\n\n",
    );
    let mut last_section = "";
    for key in KEYS {
        let (section, leaf) = key.name.split_once('.').unwrap_or(("", key.name));
        if section != last_section {
            text += &format!("\n# {section}:\n");
            last_section = section;
        }
        let margin = if section.is_empty() { "" } else { "  " };
        let setting = format!("{margin}{leaf}: {}", edit::to_yaml(&key.default_value()));
        text += &format!("# {setting:<36} # {}\n", key.about);
    }
    text
}

pub fn schema() -> Value {
    let ours = KEYS.iter().map(|key| (key.name, property(key)));
    let theirs = CCC_ONLY
        .split(' ')
        .map(|name| (name, json!({"description": "For CCC's own commands"})));
    let mut properties = Map::new();
    for (name, property) in ours.chain(theirs) {
        let Some((section, leaf)) = name.split_once('.') else {
            properties.insert(name.to_owned(), property);
            continue;
        };
        let section = properties.entry(section).or_insert_with(
            || json!({"type": ["object", "null"], "additionalProperties": false, "properties": {}}),
        );
        if let Some(Value::Object(leaves)) = section.get_mut("properties") {
            leaves.insert(leaf.to_owned(), property);
        }
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "ccc-hook preferences",
        "type": ["object", "null"],
        "additionalProperties": false,
        "properties": properties,
    })
}

fn property(key: &Key) -> Value {
    let mut property = match key.kind {
        Kind::Flag => json!({"type": ["boolean", "null"]}),
        Kind::Number(least, most) => {
            json!({"type": ["integer", "null"], "minimum": least, "maximum": most})
        }
        Kind::Choice(words) => {
            json!({"enum": Vec::from_iter(words().into_iter().map(Some).chain([None]))})
        }
        Kind::List => json!({"type": ["array", "string", "null"], "items": {"type": "string"}}),
        Kind::Text => json!({"type": ["string", "null"]}),
        Kind::Any => json!({}),
    };
    let trust = if key.loosens != Loosens::Never {
        ". Loosening it needs `ccc-hook trust`"
    } else {
        ""
    };
    if let Value::Object(fields) = &mut property {
        fields.insert("description".into(), format!("{}{trust}", key.about).into());
        fields.insert("default".into(), key.default_value());
    }
    property
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::File;

    #[test]
    fn the_starter_sets_nothing_and_is_valid_once_uncommented() {
        let untouched = File::parse(&starter());
        assert!(untouched.values.is_empty());
        assert_eq!(untouched.problems, []);
        let uncommented: String = starter()
            .lines()
            .skip(3)
            .map(|line| line.replacen("# ", "", 1) + "\n")
            .collect();
        let file = File::parse(&uncommented);
        assert_eq!(file.problems, []);
        assert_eq!(
            file.values.len(),
            KEYS.iter()
                .filter(|key| !key.default_value().is_null())
                .count()
        );
        assert_eq!(file.loosening().count(), 0);
    }
}
