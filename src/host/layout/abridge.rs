//! A service's input that is too long to parse whole, cut down to its short fields.
//!
//! Parsed JSON can take forty times the room of its text. The guard needs only the names, paths and
//! commands in it.

use std::fmt;

use serde::Deserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::guard::TRUNCATED;

/// An input up to this length is parsed as it is.
pub const MAX_WHOLE_BYTES: usize = 256 * 1024;
const MAX_FIELDS: usize = 256;

/// The object with [`TRUNCATED`] in place of each field that does not fit. If it is not an object,
/// or has too many fields, the result is just [`TRUNCATED`].
pub fn object(json: &str) -> Value {
    let fields = serde_json::Deserializer::from_str(json).deserialize_map(ShortFields);
    fields.map_or_else(|_| TRUNCATED.into(), Value::Object)
}

struct ShortFields;

impl<'de> Visitor<'de> for ShortFields {
    type Value = Map<String, Value>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Map::new();
        let mut room = MAX_WHOLE_BYTES;
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            if fields.len() == MAX_FIELDS || key.get().len() > 256 {
                return Err(A::Error::custom("too many fields, or too long a name"));
            }
            let name = serde_json::from_str(key.get()).map_err(A::Error::custom)?;
            let json = value.get();
            let mut parsed = None;
            if json.len() <= room {
                room -= json.len();
                parsed = serde_json::from_str(json).ok();
            }
            fields.insert(name, parsed.unwrap_or_else(|| TRUNCATED.into()));
        }
        Ok(fields)
    }
}
