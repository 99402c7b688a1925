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
pub struct Whose<'a> {
    pub session: &'a str,
    /// The branch that is checked out, under each name that it has had.
    pub branches: &'a [String],
}

/// The state without other sessions, and without the workflows that cannot hold this one where it is: it keeps all
/// that `Workflows::holding` could find. None unless the checksum holds.
pub fn of(text: &str, whose: Whose) -> Option<String> {
    if !checksum::holds(text) {
        return None;
    }
    let quoted = |words: &str| serde_json::Value::from(words).to_string();
    let session = quoted(whose.session);
    let mut mentions: Vec<_> = whose.branches.iter().map(|branch| format!("\"branch\": {}", quoted(branch))).collect();
    mentions.push(session.clone());
    let mentions: Vec<_> = mentions.iter().map(memmem::Finder::new).collect();
    let owner = memmem::Finder::new("\n      \"owner\": ");
    let branch = memmem::Finder::new("\n      \"branch\": ");

    // To keep too much is harmless, so a mention anywhere will do.
    let text = without(text, "\n  \"workflows\": {", |workflow| {
        let has = |finder: &memmem::Finder| finder.find(workflow.as_bytes()).is_some();
        has(&owner) && has(&branch) && !mentions.iter().any(has)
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

    fn mine(text: &str) -> Option<String> {
        of(text, Whose { session: "me", branches: &["mine".into()] })
    }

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
        let excerpt: Value = serde_json::from_str(&mine(&state()).unwrap()).unwrap();
        let keys = |pointer| Vec::from_iter(excerpt.pointer(pointer).unwrap().as_object().unwrap().keys().cloned());
        assert_eq!(keys("/workflows"), ["here", "owned", "inherited", "vacant", "folder"]);
        assert!(keys("/workflows").iter().all(|id| keys("/inGit/sightings").contains(id)));
        assert!(!keys("/inGit/sightings").contains(&"last".into()));
        assert_eq!(keys("/sessions"), ["me"]);
    }

    #[test]
    fn a_text_that_was_touched_has_no_excerpt() {
        assert_eq!(mine(&state().replace("approved", "approvex")), None);
        assert_eq!(mine(&state().replace('\n', "\r\n")), None);
        assert_eq!(mine("{}"), None);
    }
}
