//! YAML in and out. The only module that uses serde_yaml.

use std::fmt;

use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::Value;

/// libyaml's time grows with the square of the nesting, and no preference needs more than two levels.
const MAX_NESTING: usize = 64;
/// What a document with aliases may come to: each value counts [`VALUE_BYTES`], and a text its length too.
const MAX_EXPANDED_BYTES: usize = 2 << 20;
const VALUE_BYTES: usize = 100;

/// Reads one document, refusing duplicate keys. The error names the line where it can.
pub fn parse(text: &str) -> Result<Value, String> {
    super::plain_yaml::parse(text).map_or_else(|| parse_in_full(text), Ok)
}

pub(super) fn parse_in_full(text: &str) -> Result<Value, String> {
    check_shape(text)?;
    check_expansion(text)?;
    let mut document: serde_yaml::Value =
        serde_yaml::from_str(text).map_err(|error| match error.location() {
            Some(place) if !error.to_string().contains(" at line ") => {
                format!("{error} at line {}", place.line())
            }
            _ => error.to_string(),
        })?;
    document.apply_merge().map_err(|error| error.to_string())?;
    serde_json::to_value(document).map_err(|error| error.to_string())
}

/// Refuses what would take long or much memory to expand: deep nesting, and many aliases.
fn check_shape(text: &str) -> Result<(), String> {
    let (mut depth, mut aliases) = (0_usize, 0);
    let anchored = text.contains('&');
    for (index, line) in text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim_start().starts_with('#'))
    {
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
                return Err(format!(
                    "more than {MAX_NESTING} open brackets or aliases at line {}",
                    index + 1
                ));
            }
        }
    }
    Ok(())
}

/// Walks the document with its aliases followed, keeping nothing. Any other fault is left to the real reading.
fn check_expansion(text: &str) -> Result<(), String> {
    let mut room = Some(MAX_EXPANDED_BYTES);
    if text.contains('&') && text.contains('*') {
        let _ = Measure(&mut room).deserialize(serde_yaml::Deserializer::from_str(text));
    }
    room.map(drop)
        .ok_or_else(|| "its aliases (*name) expand to too much; write the values out".to_owned())
}

/// Takes each value's size from the room that is left, and stops when there is none.
struct Measure<'a>(&'a mut Option<usize>);

impl Measure<'_> {
    fn take<E: Error>(&mut self, bytes: usize) -> Result<(), E> {
        *self.0 = self.0.and_then(|room| room.checked_sub(bytes));
        self.0.map(drop).ok_or_else(|| E::custom("no room"))
    }
}

impl<'de> DeserializeSeed<'de> for Measure<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<(), D::Error> {
        self.take(VALUE_BYTES)?;
        deserializer.deserialize_any(self)
    }
}

/// Accepts scalars that take no room beyond that of any value.
macro_rules! accept {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E: Error>(self $(, _: $kind)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for Measure<'_> {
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
        self.take(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Measure(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_key_seed(Measure(self.0))?.is_some() {
            entries.next_value_seed(Measure(self.0))?;
        }
        Ok(())
    }

    /// A value with a `!tag`.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        let ((), value) = tagged.variant_seed(Measure(self.0))?;
        value.newtype_variant_seed(self)
    }
}

pub fn write(value: &impl Serialize) -> String {
    serde_yaml::to_string(value).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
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
        let (list, text) = (format!("[{}1]", "1,".repeat(1000)), "x".repeat(1000));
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
        assert!(
            parse("a: &a [*a]").is_err() && parse("a: &a 1\nb: *c").unwrap_err().contains("line 2")
        );
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn nothing_before_them_hides_aliases_that_multiply(
            pieces in prop::collection::vec("k[0-9]: |&e |\\*e|!t |!!str |- |\\? |\\[|\\]|\\{|\\}|, |\n|  |1|~|'|---\n", 0..12),
        ) {
            let read = parse(&format!("{}\n{}", pieces.concat(), nested(&"x".repeat(1000), "[")));
            prop_assert!(read.map_or(0, |value| value.to_string().len()) < MAX_EXPANDED_BYTES);
        }
    }
}
