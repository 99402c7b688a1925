//! JSON merge patches (RFC 7396), which is how a record carries a change to the ledger.
//! A null and an absent key mean the same throughout the ledger, so no change is beyond them.

use serde_json::Value;

use super::ledger::Object;

pub fn between(before: &Value, after: &Value) -> Value {
    let (Value::Object(before), Value::Object(after)) = (before, after) else {
        return after.clone();
    };
    let mut patch = Object::new();
    for key in before.keys().filter(|key| !after.contains_key(*key)) {
        patch.insert(key.clone(), Value::Null);
    }
    for (key, new) in after {
        let old = before.get(key).unwrap_or(&Value::Null);
        if old != new {
            patch.insert(key.clone(), between(old, new));
        }
    }
    patch.into()
}

pub fn apply(target: &mut Object, patch: Value) {
    let Value::Object(changes) = patch else {
        return;
    };
    for (key, change) in changes {
        match change {
            Value::Null => drop(target.shift_remove(&key)),
            Value::Object(_) => {
                let slot = target.entry(key).or_insert(Value::Null);
                let mut inner = match slot.take() {
                    Value::Object(inner) => inner,
                    _ => Object::new(),
                };
                apply(&mut inner, change);
                *slot = inner.into();
            }
            _ => drop(target.insert(key, change)),
        }
    }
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
        apply(before.as_object_mut().unwrap(), patch);
        assert_eq!(before, after);
    }
}
