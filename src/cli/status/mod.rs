//! `status`.

mod json;
mod overview;
mod text;

use clap::Args;
use serde_json::Value;

use super::Console;
use crate::engine::{Query, View, needs};
use crate::host::settings::Settings;
use crate::model::{ErrorKind, Known, Message, Result};
use crate::project::Project;
use crate::say;

#[derive(Debug, Args)]
pub struct Status {
    /// List the workflow of every branch
    #[arg(long)]
    all: bool,
    /// For programs
    #[arg(long)]
    json: bool,
    /// Exit 1 while anything awaits a person
    #[arg(long)]
    check: bool,
}

/// What `status` prints.
enum Page {
    Json(Value),
    Overview(Vec<overview::Row>),
    Text(text::TextPage),
}

impl Status {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let query = Query {
            needs: if self.all {
                needs::everything
            } else {
                needs::changes
            },
            read: &|view| Ok((self.page(view)?, self.check && self.awaits_person(view)?)),
        };
        let (page, fails_check) = console.decide(project, &query)?;
        if console.invocation.is_behind {
            console.tell_person(say::state_unwritable());
        }
        if project.host_settings().iter().any(Settings::disables_hooks) {
            console.tell_person(say::hooks_are_disabled());
        }
        match page {
            Page::Json(value) => console.json(&value)?,
            Page::Overview(rows) => overview::show(&rows, console)?,
            Page::Text(page) => text::show(&page, console)?,
        }
        if fails_check {
            return Err(ErrorKind::AlreadyShown.into());
        }
        Ok(())
    }

    fn page(&self, view: View) -> Known<Page> {
        Ok(match (self.all, self.json) {
            (false, false) => Page::Text(text::page(view)?),
            (false, true) => Page::Json(json::page(view, &view.waiting_elsewhere()?)?),
            (true, false) => Page::Overview(overview::each(view, overview::row)?),
            (true, true) => Page::Json(overview::each(view, |view| json::page(view, &[]))?.into()),
        })
    }

    fn awaits_person(&self, view: View) -> Known<bool> {
        let mut waits = awaiting_person(view)?;
        waits.extend(view.waiting_elsewhere()?);
        if self.all {
            waits.extend(overview::each(view, awaiting_person)?.concat());
        }
        Ok(!waits.is_empty())
    }
}

fn awaiting_person(view: View) -> Known<Vec<Message>> {
    let mut waits = view.awaiting()?;
    waits.extend(view.stall());
    waits.extend(view.calls_waiting());
    waits.extend(view.facts.withheld.trust_notice());
    Ok(waits)
}
