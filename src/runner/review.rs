//! A review by a fresh client that can only read.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::client::{Client, Received};
use super::{Run, Stopped, Tone, held};
use crate::disk::git::Git;
use crate::engine::{BecomeReviewer, Caller, Reviewed, needs};
use crate::host::headless::{self, ClientEvent, Outcome};
use crate::model::{Actor, Channel, Error, Gate, Message, SessionId, redact};
use crate::project::{Invocation, Project};
use crate::say;
use crate::workflow::review::{self, Finding};
use crate::workflow::{Change, Span, proofs};

/// A longer spec or diff would leave the reviewer no room to read the code around it.
const MAX_BYTES: usize = 300_000;

/// What is to be reviewed.
struct Matter {
    folder: PathBuf,
    spec: String,
    criteria: Message,
    /// None before Gate 2, when it is the spec.
    change: Option<Change>,
}

/// Why there are no findings to show.
enum NoReview {
    /// This is recorded and shown, and the run goes on.
    Because(Message),
    RunStopped(Stopped),
}

impl From<Stopped> for NoReview {
    fn from(stopped: Stopped) -> Self {
        Self::RunStopped(stopped)
    }
}

impl From<Error> for NoReview {
    fn from(error: Error) -> Self {
        Self::RunStopped(error.into())
    }
}

/// Reviews the spec before Gate 2, and the change after it. Returns whether a review was given.
/// With `makes_tasks` it is a round of `run --review`.
pub(super) fn carry_out(run: &Run, makes_tasks: bool) -> Result<bool, Stopped> {
    let matter = matter(run)?;
    let mut dollars = 0.0;
    let reviewed = prompt(run, &matter, makes_tasks)
        .and_then(|prompt| ask(run, &matter, &prompt, &mut dollars));
    let findings = match reviewed {
        Ok(findings) => Ok(findings),
        Err(NoReview::Because(why)) => Err(why),
        Err(NoReview::RunStopped(stopped)) => return Err(stopped),
    };
    match &findings {
        Ok(findings) if findings.is_empty() => run.say(Tone::Good, say::no_findings()),
        Ok(findings) => {
            for finding in findings {
                // The review document may give it another ID.
                run.say(
                    Tone::Plain,
                    format!("{}: {}", finding.severity, finding.text).into(),
                );
            }
        }
        Err(why) => run.say(Tone::Warning, say::no_review(why)),
    }
    let is_given = findings.is_ok();
    let change = matter
        .change
        .map(|change| (change.diff.digest(), change.span.to));
    run.decide(&Reviewed {
        change,
        findings,
        dollars,
        makes_tasks,
    })?;
    Ok(is_given)
}

/// Whether `run --review` has a round left, and a change that no review has seen.
pub(super) fn is_due(run: &Run) -> Result<bool, Stopped> {
    let reviews = run.workflow()?.reviews;
    let Some(change) = matter(run)?.change else {
        return Ok(false);
    };
    let is_seen = reviews.rounds > 0
        && reviews
            .of_change
            .is_some_and(|last| last.of == change.diff.digest());
    Ok(reviews.rounds < review::MAX_ROUNDS && !is_seen)
}

fn matter(run: &Run) -> Result<Matter, Error> {
    run.project()?.read(needs::changes, |view| {
        let workflow = view.state.workflows.require_in_force()?;
        let context = view.context_of(workflow);
        if !context.is_checked_out()? {
            return Err(Error::new(say::review_needs_checkout(workflow.place.branch()), "").into());
        }
        let spec = context.document(Gate::Spec)?;
        let change = if workflow.gates.is_passed(Gate::Review) {
            context.change()?.filter(|change| !change.diff.is_empty())
        } else {
            None
        };
        if change.is_none()
            && (workflow.gates.is_passed(Gate::Review) || spec.is_none())
            && !run.options.reviews
        {
            return Err(Error::new(say::nothing_to_review(), say::see_status()).into());
        }
        Ok(Matter {
            folder: context.folder()?.to_owned(),
            spec: spec.unwrap_or_default().to_owned(),
            criteria: Message::bullets(
                proofs::criteria(context)?
                    .into_iter()
                    .map(|it| Message::from(format!("{}: {}", it.id, it.text))),
            ),
            change: change.cloned(),
        })
    })
}

fn prompt(run: &Run, matter: &Matter, is_round: bool) -> Result<Message, NoReview> {
    let Some(change) = &matter.change else {
        run.say(Tone::Heading, say::reviewing_spec());
        return Ok(say::agent::review_spec(fitting(&matter.spec)?));
    };
    run.say(Tone::Heading, say::reviewing_change());
    let workflow = run.workflow()?;
    let reviews = workflow.reviews;
    let earlier = reviews.of_change.filter(|_| is_round && reviews.rounds > 0);
    let git = Git::at(&matter.folder);
    if let Some(earlier) = earlier
        && let Ok(findings) = earlier.findings
        && let Some(head) = earlier.head
        && git.commit_of(&head).map_err(Error::from)?.is_some()
    {
        let fixes = diff(
            run,
            &git,
            &Span {
                from: Some(head),
                to: change.span.to.clone(),
            },
        )?;
        let findings = Message::bullets(findings.iter().map(Finding::line));
        return Ok(say::agent::review_fixes(findings, fitting(&fixes)?));
    }
    let diff = fitting(&diff(run, &git, &change.span)?)?;
    Ok(say::agent::review_change(
        &workflow.title,
        &matter.criteria,
        diff,
    ))
}

fn diff(run: &Run, git: &Git, span: &Span) -> Result<String, Error> {
    let project = run.project()?;
    let Some(history) = project.tree.history() else {
        return Ok(String::new());
    };
    let (from, to) = (history.tree_of(&span.from)?, history.tree_of(&span.to)?);
    Ok(git.run(&[
        "diff-tree",
        "-r",
        "--patch",
        "--find-renames",
        &from,
        &to,
        "--",
    ])?)
}

fn fitting(text: &str) -> Result<Message, NoReview> {
    if text.len() > MAX_BYTES {
        let why = say::too_large_to_review(text.len() / 1000, MAX_BYTES / 1000);
        return Err(NoReview::Because(why));
    }
    Ok(Message::from(&*redact::secrets(text)))
}

fn ask(
    run: &Run,
    matter: &Matter,
    prompt: &Message,
    dollars: &mut f64,
) -> Result<Vec<Finding>, NoReview> {
    if held(&run.budget).is_used_up() {
        return Err(Stopped::by(say::cost_reached()).into());
    }
    let session = SessionId::new(uuid::Uuid::new_v4());
    let reviewer = Actor {
        session: Some(session.clone()),
        channel: Channel::Hook,
        attended: false,
    };
    Project::find(Some(&run.cwd), Caller::from(reviewer))?
        .decide(&BecomeReviewer, &mut Invocation::default())?;
    let share = held(&run.budget).reserve(1);
    let mut arguments = headless::arguments(&session, share);
    arguments.splice(0..0, headless::READ_ONLY.map(str::to_owned));
    let mut client = run
        .program
        .start(&arguments, &matter.folder, &[], run.lock.file())
        .map_err(|error| Stopped::by(say::client_does_not_start(error.to_string())))?;

    client.send(&headless::initialize_request());
    let findings = converse(run, &mut client, prompt, dollars);
    client.end(!matches!(findings, Err(NoReview::RunStopped(_))));
    held(&run.budget).settle(share, *dollars);
    findings
}

/// A reply that cannot be read is asked for once more.
fn converse(
    run: &Run,
    client: &mut Client,
    prompt: &Message,
    dollars: &mut f64,
) -> Result<Vec<Finding>, NoReview> {
    let form = say::agent::form_of_review();
    for words in [prompt.clone().then(&form), form] {
        client.send(&headless::prompt(&say::in_english(&words)));
        if let Some(findings) = review::findings_in(&reply(run, client, dollars)?) {
            return Ok(findings);
        }
    }
    Err(NoReview::Because(say::review_unreadable()))
}

fn reply(run: &Run, client: &mut Client, dollars: &mut f64) -> Result<String, NoReview> {
    let patience = Duration::from_secs(run.prefs()?.execution.max_silence_seconds);
    let mut heard_at = Instant::now();
    let why = loop {
        run.check_limits()?;
        match client.listen(Duration::from_millis(250)) {
            Received::Nothing if heard_at.elapsed() < patience => {}
            Received::Nothing => break say::client_silent(say::roughly(patience)),
            Received::Closed => break say::client_gone(client.exit_message()),
            Received::Event(ClientEvent::TurnEnded(turn)) => {
                *dollars = turn.dollars;
                match turn.outcome {
                    Outcome::Answered(words) => return Ok(words),
                    Outcome::ContextFull => break say::context_full(),
                    Outcome::OutOfBudget => break say::cost_reached(),
                    Outcome::TransientError(cause)
                    | Outcome::PermanentError(cause)
                    | Outcome::Other(cause) => break cause.into(),
                }
            }
            Received::Event(_) => heard_at = Instant::now(),
        }
    };
    Err(NoReview::Because(why))
}
