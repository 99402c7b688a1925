//! The one place where the topics meet. Nothing here does input or output.
//!
//! Each thing that can happen is an [`Input`], in a file of its own: `stop` has the Stop table,
//! `call` the verdict on a tool call, and `command` the commands. [`decide`] applies one to the
//! state.
//! [`View`] says where things stand and what comes next.

mod after_call;
mod answers;
mod auto_merge;
mod autonomy;
mod backup;
mod breach;
mod call;
mod catch_up;
mod command;
mod consulting;
mod decision;
mod delivery;
mod everyday;
mod facts;
mod grants;
mod inbox;
mod interruption;
mod interviews;
pub mod landing;
mod last_run;
pub mod needs;
mod notes;
mod plans;
mod prompt;
mod query;
mod review;
mod run;
mod session_end;
mod session_start;
mod sessions;
mod settings_change;
mod source;
mod state;
mod stop;
#[cfg(test)]
pub mod tests;
mod trust;
mod verify;
mod view;
mod workflows;
mod written;

pub use after_call::{AfterCall, CheckFailed};
pub use answers::Answers;
pub use autonomy::{Autonomy, LONGEST_SPAN, USUAL_SPAN};
pub use backup::Backup;
pub use breach::Sample;
pub use call::{Call, CallId, CallVerdict, FileChange};
pub use command::{Command, Subject};
pub use decision::{Decision, Input, OnSaveFailure, Outcome, decide};
pub use delivery::Delivery;
pub use everyday::PushInspected;
pub use facts::{Caller, CheckRun, Facts, Fetched, JobResults, Target};
pub use grants::Grant;
pub use interruption::Failure;
pub use last_run::{EditsChecked, LastRun, SinceLast};
pub use notes::Notes;
pub use plans::{AcceptedPlan, PlanAccepted, PlanPresented};
pub use prompt::Prompt;
pub use query::Query;
pub use review::{BecomeReviewer, Reviewed};
pub use run::{ClientReport, ClientStep, Next, NextOrder, Order, RunEvent, WorkOrder, Workplace};
pub use session_end::SessionEnd;
pub use session_start::SessionStart;
pub use sessions::{Session, Sessions};
pub use settings_change::{Coverage, SettingsChange};
pub use source::{Scope, Source};
pub use state::State;
pub use stop::{Stop, StopVerdict};
pub use verify::{Rechecked, Verify};
pub use view::View;
pub use workflows::{LazyWorkflow, Workflows};
