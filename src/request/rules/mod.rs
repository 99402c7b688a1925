//! The rules, as data. `table.rs` explains a row, `pattern.rs` their notation, and `classes.rs` the
//! `@` words.

pub mod doubt;
pub mod paste;
pub mod risk;
pub mod skip;
pub mod steering;
pub mod trivial;
pub mod vague;

use super::clause::Mood::*;
use super::likeness::Label;
use super::table::Condition::{self, *};
use super::table::{Row, Table, risk, rows, rule};
