//! YAML in and out. The only module that uses serde_yaml.

use std::fmt;

use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::Value;

/// The most open brackets, and the most aliases. libyaml's time grows with the square of the
/// nesting, and no preference needs more than two levels.
const MAX_NESTING: usize = 64;
/// The most that a document may take up once its aliases are expanded.
const MAX_EXPANDED_BYTES: usize = 2 << 20;
/// What each value counts towards that. A string also counts its length.
const VALUE_BYTES: usize = 100;

/// Reads one document, refusing duplicate keys. The error names the line where it can.
pub fn parse(text: &str) -> Result<Value, String> {
    check_brackets_and_aliases(text)?;
    check_expanded_size(text)?;
    let mut document: serde_yaml::Value = serde_yaml::from_str(text).map_err(with_line)?;
    document.apply_merge().map_err(|error| error.to_string())?;
    serde_json::to_value(document).map_err(|error| error.to_string())
}

pub fn write(value: &impl Serialize) -> String {
    serde_yaml::to_string(value).unwrap_or_default()
}

fn with_line(error: serde_yaml::Error) -> String {
    let cause = error.to_string();
    match error.location() {
        Some(place) if !cause.contains(" at line ") => format!("{cause} at line {}", place.line()),
        _ => cause,
    }
}

/// Refuses deep nesting and many aliases before the parser spends time on them.
fn check_brackets_and_aliases(text: &str) -> Result<(), String> {
    let has_anchors = text.contains('&');
    let mut depth = 0_usize;
    let mut aliases = 0;
    for (index, line) in text.lines().enumerate() {
        if line.trim_start().starts_with('#') {
            continue;
        }
        let mut previous = b' ';
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                b'*' if has_anchors && matches!(previous, b' ' | b',' | b'[') => aliases += 1,
                _ => {}
            }
            previous = byte;
            if depth > MAX_NESTING || aliases > MAX_NESTING {
                return Err(format!(
                    "more than {MAX_NESTING} open brackets or aliases at line {}",
                    index + 1
                ));
            }
        }
    }
    Ok(())
}

/// Refuses aliases that multiply, without building what they expand to.
fn check_expanded_size(text: &str) -> Result<(), String> {
    if !text.contains('&') || !text.contains('*') {
        return Ok(());
    }
    let mut bytes = 0;
    // A syntax error is reported by the parse that follows.
    let _ = SizeCounter(&mut bytes).deserialize(serde_yaml::Deserializer::from_str(text));
    if bytes > MAX_EXPANDED_BYTES {
        return Err("its aliases (*name) expand to too much; write the values out".to_owned());
    }
    Ok(())
}

/// Adds up the sizes of a document's values, and fails as soon as they pass the limit.
struct SizeCounter<'a>(&'a mut usize);

impl SizeCounter<'_> {
    fn add<E: Error>(&mut self, bytes: usize) -> Result<(), E> {
        *self.0 += bytes;
        if *self.0 > MAX_EXPANDED_BYTES {
            return Err(E::custom("too large"));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for SizeCounter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<(), D::Error> {
        self.add(VALUE_BYTES)?;
        deserializer.deserialize_any(self)
    }
}

/// Accepts scalars that count only [`VALUE_BYTES`].
macro_rules! accept {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E: Error>(self $(, _: $kind)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for SizeCounter<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    accept!(visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64));
    accept!(
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128)
    );

    fn visit_str<E: Error>(mut self, text: &str) -> Result<(), E> {
        self.add(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(SizeCounter(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_key_seed(SizeCounter(self.0))?.is_some() {
            entries.next_value_seed(SizeCounter(self.0))?;
        }
        Ok(())
    }

    /// A value with a `!tag`.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        let ((), value) = tagged.variant_seed(SizeCounter(self.0))?;
        value.newtype_variant_seed(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    /// Three levels of sixteen aliases each over `seed`.
    fn nested(seed: &str, open: &str) -> String {
        let level = |(inner, name)| {
            format!(
                "{name}: &{name} {open}{}]\n",
                vec![format!("*{inner}"); 16].join(", ")
            )
        };
        format!(
            "a: &a {seed}\n{}",
            [('a', 'b'), ('b', 'c'), ('c', 'd')].map(level).concat()
        )
    }

    #[test]
    fn aliases_that_multiply_are_refused() {
        let list = format!("[{}1]", "1,".repeat(1000));
        let text = "x".repeat(1000);
        for document in [
            nested(&list, "["),
            nested(&text, "["),
            nested(&list, "!tag ["),
            nested(&format!("!t {list}"), "["),
        ] {
            assert!(parse(&document).unwrap_err().contains("aliases"));
        }
    }

    #[test]
    fn everyday_aliases_and_merges_are_read() {
        let read = parse("a: &a {x: [1, 2.5, ~, true]}\nb: {<<: *a, y: '*.md'}").unwrap();
        assert_eq!(read["b"], json!({"y": "*.md", "x": [1, 2.5, null, true]}));
        assert!(parse("a: &a [*a]").is_err());
        assert!(parse("a: &a 1\nb: *c").unwrap_err().contains("line 2"));
    }

    #[test]
    fn a_file_of_comments_is_empty() {
        assert_eq!(parse(""), Ok(Value::Null));
        assert_eq!(parse("# a\n\n"), Ok(Value::Null));
    }

    proptest! {
        #![proptest_config(crate::properties::seeded(256))]

        #[test]
        fn nothing_before_them_hides_aliases_that_multiply(
            pieces in prop::collection::vec(
                "k[0-9]: |&e |\\*e|!t |!!str |- |\\? |\\[|\\]|\\{|\\}|, |\n|  |1|~|'|---\n",
                0..12,
            ),
        ) {
            let text = format!("{}\n{}", pieces.concat(), nested(&"x".repeat(1000), "["));
            if let Ok(value) = parse(&text) {
                prop_assert!(value.to_string().len() < MAX_EXPANDED_BYTES);
            }
        }
    }
}
