//! Which session drives a workflow, and which ones its gates follow.

use crate::model::SessionId;
use crate::workflow::{Heir, Owner};

#[test]
fn after_a_clear_the_gates_bind_both_sessions_and_neither_drives() {
    let sessions = ["cleared", "next", "stranger"].map(SessionId::new);
    let mut owner = Owner::session(&sessions[0]);
    owner.end(Heir::Session(sessions[1].clone()));
    assert_eq!(
        sessions.each_ref().map(|id| owner.binds(id)),
        [true, true, false]
    );
    assert_eq!(sessions.each_ref().map(|id| owner.is(id)), [false; 3]);
    assert!(!owner.is_vacant());
}

#[test]
fn a_terminal_frees_the_workflow_and_its_gates_still_bind_the_last_owner() {
    let session = SessionId::new("A");
    let mut owner = Owner::session(&session);
    owner.hand_to(None);
    assert!(owner.is_vacant());
    assert!(owner.binds(&session));
}
