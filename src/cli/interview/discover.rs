//! `interview discover`.

use crate::cli::{Console, add_next_step};
use crate::engine::{View, needs};
use crate::interview::{Interview, Stage, discovery};
use crate::model::{Lane, Method, Result};
use crate::project::{Project, lanes};

/// Prints the paths of a finished interview for the lane. With `adopt`, also starts a workflow on
/// its spec.
pub fn run(
    project: &Project,
    lane: Lane,
    slug: Option<&str>,
    adopt: bool,
    console: &mut Console,
) -> Result<()> {
    // The person's click may have started the workflow already.
    if adopt
        && let Some(interview) =
            project.read(needs::changes, |view| Ok(started_from(view, lane).cloned()))?
        && slug.is_none_or(|slug| slug == interview.slug)
    {
        console.tell_person(paths(interview.method(), &interview.slug));
        return add_next_step(project, console);
    }
    let brief = match lanes::find(project, lane, slug, console.invocation) {
        Ok(brief) => brief,
        Err(none_found) if adopt => return Err(none_found),
        Err(none_found) => {
            console.tell_person(none_found);
            return Ok(());
        }
    };
    console.tell_person(paths(brief.method, &brief.slug));
    if adopt {
        lanes::start(project, brief, lane, console.invocation)?;
        add_next_step(project, console)?;
    }
    Ok(())
}

/// The session's interview, if the workflow here has taken its spec in this lane.
fn started_from(view: View<'_>, lane: Lane) -> Option<&Interview> {
    let interview = view.interview()?;
    let has_its_spec = view.workflow()?.documents.spec == Some(interview.spec_path());
    (has_its_spec && interview.stage == Stage::Taken(lane)).then_some(interview)
}

fn paths(method: Method, slug: &str) -> String {
    format!(
        "Spec: {}\nState: {}",
        discovery::spec_path(method, slug),
        discovery::brief_path(method, slug)
    )
}
