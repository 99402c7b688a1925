//! Finding the project's root.

use std::path::PathBuf;

use super::Scratch;
use crate::model::ours::PREFERENCES_FILE;
use crate::project::root;

/// The repository `shop` has the subproject `api`, and the linked worktree `side`.
fn monorepo() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("shop/.git/HEAD", "ref: refs/heads/main\n");
    scratch.write(&format!("shop/api/{PREFERENCES_FILE}"), "");
    for checkout in ["shop", "side"] {
        scratch.write(&format!("{checkout}/web/app.js"), "");
        scratch.write(&format!("{checkout}/api/src/app.py"), "");
    }
    scratch.write("shop/.git/worktrees/side/HEAD", "ref: refs/heads/side\n");
    scratch.write("shop/.git/worktrees/side/commondir", "../..\n");
    scratch.write("side/.git", "gitdir: ../shop/.git/worktrees/side\n");
    scratch
}

fn root_from(scratch: &Scratch, launched_in: Option<&str>, cwd: &str) -> PathBuf {
    let launched_in = launched_in.map(|folder| scratch.path(folder));
    root::find(None, launched_in, &scratch.path(cwd))
        .unwrap()
        .root
}

#[test]
fn the_root_is_the_nearest_folder_with_git_or_our_files() {
    let scratch = monorepo();
    assert_eq!(root_from(&scratch, None, "shop/web"), scratch.path("shop"));
    assert_eq!(
        root_from(&scratch, None, "shop/api/src"),
        scratch.path("shop/api")
    );
}

#[test]
fn a_worktree_shares_the_root_of_the_main_checkout() {
    let scratch = monorepo();
    assert_eq!(root_from(&scratch, None, "side/web"), scratch.path("shop"));
    let tree = root::find(None, None, &scratch.path("side/api/src")).unwrap();
    assert_eq!(tree.root, scratch.path("shop/api"));
    assert_eq!(tree.local, scratch.path("side/api"));
}

#[test]
fn the_launch_folder_beats_the_working_directory_unless_it_is_gone() {
    let scratch = monorepo();
    assert_eq!(
        root_from(&scratch, Some("shop"), "shop/api"),
        scratch.path("shop")
    );
    assert_eq!(
        root_from(&scratch, Some("removed"), "shop/api"),
        scratch.path("shop/api")
    );
}

#[test]
fn a_named_root_is_taken_as_it_is_and_must_be_a_folder() {
    let scratch = monorepo();
    let shop = scratch.path("shop");
    let tree = root::find(Some("web".into()), Some(shop.clone()), &shop).unwrap();
    assert_eq!(tree.root, scratch.path("shop/web"));
    assert!(root::find(Some("web/app.js".into()), None, &shop).is_err());
}
