//! `interview discover`: finding a finished interview for a lane, and starting a workflow on it.

use super::{add_next_step, workflow};
use crate::disk::files;
use crate::engine::Command;
use crate::interview::Stage;
use crate::interview::discovery::{self, Brief};
use crate::model::{Channel, Error, ExecutionMode, Lane, Message, Method, Result, Word};
use crate::project::Project;

pub fn run(project: &mut Project, lane: Lane, slug: Option<&str>, adopt: bool) -> Result<()> {
    // The person's click may have started the workflow already.
    let moment = project.peek()?;
    let taken = moment.view().inquiry().filter(|inquiry| {
        inquiry.stage == Stage::Taken(lane) && slug.is_none_or(|slug| slug == inquiry.slug)
    });
    let spec = moment
        .view()
        .workflow()
        .and_then(|workflow| workflow.documents.spec.as_ref());
    match taken.filter(|inquiry| adopt && spec == Some(&inquiry.spec_path())) {
        Some(inquiry) => project.tell_person(place(inquiry.method(), &inquiry.slug)),
        None => find(project, lane, slug, adopt)?,
    }
    if adopt {
        add_next_step(project)
    } else {
        Ok(())
    }
}

/// Starts the workflow, if the session's interview has a lane that the person has just chosen.
pub fn start_chosen_lane(project: &mut Project) -> Result<()> {
    let moment = project.peek()?;
    let Some(inquiry) = moment
        .view()
        .inquiry()
        .filter(|inquiry| inquiry.stage == Stage::Chosen)
    else {
        return Ok(());
    };
    find(project, inquiry.lane(), Some(&inquiry.slug), true)
}

fn place(method: Method, slug: &str) -> String {
    format!(
        "Spec: {}\nState: {}",
        discovery::spec_path(method, slug),
        discovery::brief_path(method, slug)
    )
}

fn find(project: &mut Project, lane: Lane, slug: Option<&str>, adopt: bool) -> Result<()> {
    let briefs = briefs(project);
    let found = match slug {
        Some(slug) => briefs.into_iter().find(|brief| brief.slug == slug),
        None => discovery::pick(briefs, lane),
    };
    let Some(brief) = found else {
        let error = Error::new(
            format!(
                "No finished interview is waiting for {lane}, so it goes on in reduced-fidelity mode."
            ),
            "Hold one with `ccc-hook interview start TOPIC`, or begin without: `ccc-hook start TITLE`.",
        );
        if adopt {
            return Err(error);
        }
        project.tell_person(error);
        return Ok(());
    };
    let spec = discovery::spec_path(brief.method, &brief.slug);
    let path = discovery::brief_path(brief.method, &brief.slug);
    if project.actor.channel != Channel::Click {
        project.tell_person(place(brief.method, &brief.slug));
    }
    if !adopt {
        return Ok(());
    }
    let consumed =
        discovery::consumed(&brief, &files::require(&project.folder.join(&path))?, lane)?;
    let mut plan = workflow::usual_plan(
        project,
        brief.topic.unwrap_or_else(|| brief.slug.clone()),
        None,
    )?;
    plan.documents.spec = Some(spec);
    plan.quick = lane == Lane::Ralph;
    plan.mode = (lane == Lane::Team).then_some(ExecutionMode::Swarm);
    project.decide(&Command::Adopt {
        plan,
        slug: brief.slug,
        lane,
        brief: (path, consumed),
    })
}

/// Every finished brief that can be read. A damaged one is passed over, with a warning.
fn briefs(project: &mut Project) -> Vec<Brief> {
    let mut briefs = Vec::new();
    for &method in Method::ALL {
        let (folder, prefix) = discovery::place(method);
        for name in files::list(&project.folder.join(folder)) {
            let Some(slug) = name
                .strip_prefix(prefix)
                .and_then(|name| name.strip_suffix(".json"))
            else {
                continue;
            };
            match finished_brief(project, method, slug) {
                Ok(brief) => briefs.extend(brief),
                Err(cause) => project.tell_person(
                    Message::from(format!("Warning: passed over {folder}/{name}: ")).then(cause),
                ),
            }
        }
    }
    briefs
}

fn finished_brief(project: &Project, method: Method, slug: &str) -> Result<Option<Brief>, Message> {
    let text = files::require(&project.folder.join(discovery::brief_path(method, slug)))
        .map_err(|error| error.cause)?;
    let brief: Brief = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let spec = discovery::spec_path(method, slug);
    if !brief.is_finished() {
        Ok(None)
    } else if project.folder.join(&spec).is_file() {
        Ok(Some(brief.at(method, slug)))
    } else {
        Err(format!("{spec} is missing").into())
    }
}
