//! Reading only one session's part of a large state, so that other people's work does not slow its hooks.
//!
//! Where the state's checksum holds, the file is as we laid it out, and the entries of others can be cut out of its
//! text unparsed. Nothing is ever written from an excerpt.

use super::checksum;
use memchr::memmem;
/// Below this, parsing it all takes no time worth saving.
pub const MIN_BYTES: usize = 8 * 1024;

/// Whose part is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    pub session: &'a str,
    pub branch: &'a str,
}

/// The state without other sessions, and without the workflows that cannot hold the reader where it is.
/// None unless the checksum holds.
pub fn of(text: &str, reader: Reader) -> Option<String> {
    if !checksum::holds(text) {
        return None;
    }
    let quoted = |words: &str| serde_json::Value::from(words).to_string();
    let (session, branch) = (quoted(reader.session), format!("\"branch\": {}", quoted(reader.branch)));
    let needles = [session.as_str(), &branch, "\n      \"owner\": ", "\n      \"branch\": "].map(memmem::Finder::new);

    // To keep too much is harmless, so a mention anywhere will do.
    let text = without(text, "\n  \"workflows\": {", |workflow| {
        let [names_session, is_here, has_owner, has_branch] =
            needles.each_ref().map(|needle| needle.find(workflow.as_bytes()).is_some());
        !names_session && !is_here && has_owner && has_branch
    });
    let text = without(&text, "\n  \"sessions\": {", |entry| !entry.trim_start().starts_with(&session));
    let is_named_once = |id: &str| memmem::find_iter(text.as_bytes(), id).nth(1).is_none();
    Some(without(&text, "\n    \"sightings\": {", |entry| entry.split('"').nth(1).is_some_and(is_named_once)))
}

/// The text without some members of the object that begins with `opening`. Each member is itself an object.
fn without(text: &str, opening: &str, is_unwanted: impl Fn(&str) -> bool) -> String {
    let start = memmem::find(text.as_bytes(), opening.as_bytes()).map(|at| at + opening.len());
    let Some((before, mut rest)) = start.and_then(|start| text.split_at_checked(start)) else { return text.to_owned() };
    let indent = opening.split('"').next().unwrap_or_default();
    let (member_start, member_end) = (format!("{indent}  \""), format!("{indent}  }}"));
    let finder = memmem::Finder::new(&member_end);
    let mut kept = Vec::new();
    while rest.starts_with(&member_start)
        && let Some((member, after)) =
            finder.find(rest.as_bytes()).and_then(|at| rest.split_at_checked(at + member_end.len()))
    {
        if !is_unwanted(member) {
            kept.push(member);
        }
        rest = after.strip_prefix(',').unwrap_or(after);
    }
    [before, &kept.join(","), rest].concat()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const READER: Reader = Reader { session: "me", branch: "mine" };

    fn state() -> String {
        let ids = ["other", "here", "owned", "inherited", "vacant", "folder", "last"];
        let state = json!({

            "workflows": {
                "other": {"title": "\n    }", "owner": "them", "branch": "a", "passes": {"1": {"how": "approved"}}},
                "here": {"owner": "them", "branch": "mine"},
                "owned": {"owner": "me", "branch": "b"},
                "inherited": {"owner": "them", "branch": "c", "ownerIs": {"followed_by": "me"}},
                "vacant": {"branch": "d"},
                "folder": {"owner": "them"},
                "last": {"owner": "them", "branch": "mine-2"},
            },
            "inGit": {"sightings": Value::from_iter(ids.map(|id| (id, json!({"head": "0"}))))},
            "sessions": {"them": {"notes": {"about": "me"}}, "me": {"seenAt": "now"}},
        });
        checksum::added(format!("{state:#}"))
    }

    #[test]
    fn every_workflow_that_could_hold_the_reader_is_kept() {
        let excerpt: Value = serde_json::from_str(&of(&state(), READER).unwrap()).unwrap();
        let keys = |pointer| Vec::from_iter(excerpt.pointer(pointer).unwrap().as_object().unwrap().keys().cloned());
        assert_eq!(keys("/workflows"), ["here", "owned", "inherited", "vacant", "folder"]);
        assert!(keys("/workflows").iter().all(|id| keys("/inGit/sightings").contains(id)));
        assert!(!keys("/inGit/sightings").contains(&"last".into()));
        assert_eq!(keys("/sessions"), ["me"]);
    }

    #[test]
    fn a_text_that_was_touched_has_no_excerpt() {
        assert_eq!(of(&state().replace("approved", "approvex"), READER), None);
        assert_eq!(of(&state().replace('\n', "\r\n"), READER), None);
        assert_eq!(of("{}", READER), None);
    }
}
