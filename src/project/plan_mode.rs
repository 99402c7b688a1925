//! Beginning a workflow on the plan that the person has accepted.

use std::path::Path;

use super::{Invocation, Project};
use crate::disk::files;
use crate::documents::tasks;
use crate::engine::{Command, needs};
use crate::model::{Error, Result, SpecApproval, text};
use crate::say;
use crate::workflow::lifecycle::Plan;
use crate::workflow::task_list::List;
use crate::workflow::waivers::Waiver;
use crate::workflow::wording;

/// The session's accepted plan, which is ready to be started on.
pub struct Accepted {
    pub title: String,
    text: String,
    approval: SpecApproval,
}

impl Accepted {
    pub fn find(project: &Project) -> Result<Option<Self>> {
        let Some(plan) = project.read(needs::nothing, |view| Ok(view.session().plan.clone()))?
        else {
            return Ok(None);
        };
        let text = files::require(Path::new(&plan.path))?;
        let first_line = text
            .lines()
            .find(|line| !line.trim().is_empty())
            .unwrap_or_default();
        let title = first_line
            .trim_start_matches(['#', ' '])
            .trim_start_matches("Plan:");
        Ok(Some(Self {
            title: text::clip(title.trim(), 80),
            approval: plan.approval(&text)?,
            text,
        }))
    }

    /// The plan becomes the spec, and its steps the task list.
    pub fn start(self, project: &Project, plan: Plan, invocation: &mut Invocation) -> Result<()> {
        let reading = tasks::read("plan.md", &self.text);
        let list = task_list(&self.title, reading.as_ref().ok());
        let list_path = plan.documents.tasks.clone().unwrap_or_default();
        let spec_path = plan.documents.spec.clone().unwrap_or_default();
        let documents = vec![
            (spec_path.clone(), self.text),
            (list_path.clone(), list.clone()),
        ];
        for (path, text) in &documents {
            if files::read_document(&project.folder.join(path))?.is_some_and(|old| old != *text) {
                return Err(Error::new(
                    say::plan_would_replace(path),
                    say::name_other_paths(),
                ));
            }
        }
        for (path, text) in &documents {
            files::save(&project.folder.join(path), text)?;
        }
        let plan = Plan {
            approval: Some(self.approval),
            waiver: Some(Waiver::AcceptedPlan),
            ..plan
        };
        project.decide(
            &Command::Start {
                plan,
                spec_is_given: true,
            },
            invocation,
        )?;
        // The preferences may keep Gate 2.
        if project.read(needs::documents, |view| {
            Ok(view
                .workflow()
                .is_some_and(|workflow| workflow.due().is_none()))
        })? {
            project.decide(
                &Command::ListTasks(List::Document {
                    path: list_path,
                    text: list,
                }),
                invocation,
            )?;
            if let Ok(listing) = &reading
                && let Some(how) = wording::what_was_read(&spec_path, listing)
            {
                invocation.messages.context.push(how.clone());
                invocation.tell_person(how);
            }
        }
        Ok(())
    }
}

/// A plan without clear steps is one task.
fn task_list(title: &str, listing: Option<&tasks::Listing>) -> String {
    let Some(listing) = listing else {
        return format!("- [ ] {title}\n");
    };
    let titles = listing.tasks.iter().map(|task| task.title.as_str());
    titles
        .map(|title| match title.split_once(". ") {
            Some((number, rest)) if number.parse::<u32>().is_ok() => rest,
            _ => title,
        })
        .map(|title| format!("- [ ] {title}\n"))
        .collect()
}
