//! Finding a finished interview for a lane, and starting a workflow on it.

use super::{Invocation, Project};
use crate::disk::files;
use crate::engine::{Command, needs};
use crate::interview::Stage;
use crate::interview::discovery::{self, Brief};
use crate::model::{Error, ExecutionMode, Lane, Message, Method, Result, Word};
use crate::workflow::waivers::Waiver;

/// Starts the workflow, if the session's interview has a lane that the person has just chosen.
pub fn start_chosen(project: &Project, invocation: &mut Invocation) -> Result<()> {
    let latest = project.read(needs::nothing, |view| Ok(view.interview().cloned()))?;
    let Some(interview) = latest.filter(|interview| interview.stage == Stage::Chosen) else {
        return Ok(());
    };
    let lane = interview.lane();
    let brief = find(project, lane, Some(&interview.slug), invocation)?;
    start(project, brief, lane, invocation)
}

/// The finished interview that has this slug or, given none, that suits the lane best.
pub fn find(
    project: &Project,
    lane: Lane,
    slug: Option<&str>,
    invocation: &mut Invocation,
) -> Result<Brief> {
    let briefs = finished_briefs(project, invocation);
    let found = match slug {
        Some(slug) => briefs.into_iter().find(|brief| brief.slug == slug),
        None => discovery::pick(briefs, lane),
    };
    found.ok_or_else(|| {
        Error::new(
            format!(
                "No finished interview is waiting for {lane}, \
                 so it goes on in reduced-fidelity mode."
            ),
            "Hold one with `ccc-hook interview start TOPIC`, \
             or begin without: `ccc-hook start TITLE`.",
        )
    })
}

/// Starts a workflow on the interview's spec, and notes in its brief that the lane has taken it.
pub fn start(
    project: &Project,
    brief: Brief,
    lane: Lane,
    invocation: &mut Invocation,
) -> Result<()> {
    let path = discovery::brief_path(brief.method, &brief.slug);
    let consumed =
        discovery::consumed(&brief, &files::require(&project.folder.join(&path))?, lane)?;
    let title = brief.topic.unwrap_or_else(|| brief.slug.clone());
    let mut plan = project.usual_plan(title, None)?;
    plan.documents.spec = Some(discovery::spec_path(brief.method, &brief.slug));
    plan.waiver = (lane == Lane::Ralph).then_some(Waiver::Quick);
    if lane == Lane::Team {
        plan.mode = Some(ExecutionMode::Swarm);
    }
    let command = Command::StartFromInterview {
        plan,
        slug: brief.slug,
        lane,
        brief: (path, consumed),
    };
    project.decide(&command, invocation)
}

/// A damaged one is passed over, with a warning.
fn finished_briefs(project: &Project, invocation: &mut Invocation) -> Vec<Brief> {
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
                Err(cause) => {
                    let warning = format!("Warning: passed over {folder}/{name}: ");
                    invocation.tell_person(Message::from(warning).then(cause));
                }
            }
        }
    }
    briefs
}

fn finished_brief(project: &Project, method: Method, slug: &str) -> Result<Option<Brief>, Message> {
    let path = project.folder.join(discovery::brief_path(method, slug));
    let text = files::require(&path).map_err(|error| error.cause)?;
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
