//! The kinds of high-risk action, shared by the rules for prompts and for tool calls.

use super::words;

words! {
    /// Something that is hard to take back, so a person confirms it.
    pub enum Risk {
        /// Changes what runs in production.
        Deploy = "deploy",
        /// Publishes a version.
        Release = "release",
        /// Destroys data or history.
        Delete = "delete",
        /// Changes who may do what.
        Permission = "permission",
        /// Shows something to the public.
        Public = "public",
        /// Matches a pattern under `guard.high_risk`.
        Custom = "custom",
    }
}
