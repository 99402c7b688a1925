//! JSON merge patches (RFC 7396), which is how a record carries a change to the ledger.
//! A null and an absent key mean the same throughout the ledger, so no change is beyond them.

use serde_json::{Map, Value};

pub fn between(before: &Value, after: &Value) -> Value {
    let (Value::Object(before), Value::Object(after)) = (before, after) else {
        return after.clone();
    };
    let removed = before
        .keys()
        .filter(|key| !after.contains_key(*key))
        .map(|key| (key.clone(), Value::Null));
    let changed = after
        .iter()
        .filter(|(key, new)| before.get(*key) != Some(new));
    let changed = changed.map(|(key, new)| {
        (
            key.clone(),
            between(before.get(key).unwrap_or(&Value::Null), new),
        )
    });
    Value::Object(removed.chain(changed).collect())
}

pub fn apply(target: &mut Value, patch: Value) {
    let Value::Object(changes) = patch else {
        return *target = patch;
    };
    let mut fields = match target.take() {
        Value::Object(fields) => fields,
        _ => Map::new(),
    };
    for (key, change) in changes {
        if change.is_null() {
            fields.shift_remove(&key);
        } else {
            apply(fields.entry(key).or_insert(Value::Null), change);
        }
    }
    *target = fields.into();
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_patch_holds_only_the_change_and_makes_it() {
        let mut before = json!({"a": {"b": 1, "c": [1], "same": 1}, "gone": 1, "d": 1});
        let after = json!({"a": {"b": 2, "c": [1, 2], "same": 1}, "d": {"e": {}}});
        let patch = between(&before, &after);
        assert_eq!(
            patch,
            json!({"gone": null, "a": {"b": 2, "c": [1, 2]}, "d": {"e": {}}})
        );
        apply(&mut before, patch);
        assert_eq!(before, after);
    }
}
