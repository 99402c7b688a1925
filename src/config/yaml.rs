//! YAML in and out. The only module that uses serde_yaml.

use serde::Serialize;
use serde_json::Value;

/// libyaml's time grows with the square of the nesting, and no preference needs more than two levels.
const MAX_NESTING: usize = 64;

/// Reads one document, refusing duplicate keys. The error names the line where it can.
pub fn parse(text: &str) -> Result<Value, String> {
    check_shape(text)?;
    let mut document: serde_yaml::Value = serde_yaml::from_str(text).map_err(|error| match error.location() {
        Some(place) if !error.to_string().contains(" at line ") => format!("{error} at line {}", place.line()),
        _ => error.to_string(),
    })?;
    document.apply_merge().map_err(|error| error.to_string())?;
    serde_json::to_value(document).map_err(|error| error.to_string())
}

/// Refuses what would take long or much memory to expand: deep nesting, and many aliases.
fn check_shape(text: &str) -> Result<(), String> {
    let (mut depth, mut aliases) = (0_usize, 0);
    let anchored = text.contains('&');
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with('#')) {
        let mut previous = b' ';
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                b'*' if anchored && matches!(previous, b' ' | b',' | b'[') => aliases += 1,
                _ => {}
            }
            previous = byte;
            if depth > MAX_NESTING || aliases > MAX_NESTING {
                return Err(format!("more than {MAX_NESTING} open brackets or aliases at line {}", index + 1));
            }
        }
    }
    Ok(())
}

pub fn write(value: &impl Serialize) -> String {
    serde_yaml::to_string(value).unwrap_or_default()
}
