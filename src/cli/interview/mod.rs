//! `interview` and its subcommands.

mod discover;
mod start;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::Value;

use super::{Console, joined};
use crate::disk::files;
use crate::engine::{Command, needs};
use crate::interview::closing::{Closing, MAX_DRAFT};
use crate::interview::rounds::RoundInput;
use crate::interview::{Captured, artifacts, closure_gate, guidance, standing};
use crate::model::{Error, ErrorKind, Lane, Result, Route, ours, redact};
use crate::project::Project;
use crate::say;

#[derive(Debug, Subcommand)]
pub enum Interview {
    /// Begin one; source stays closed until it is over
    #[command(
        after_help = "Example:\n  ccc-hook interview start \"User accounts\" --profile deep \
            --brownfield"
    )]
    Start(start::Start),
    /// Score the answer that the person has just given
    #[command(
        after_help = "Example:\n  ccc-hook interview round --score scope=0.8 --pressure \
            --non-goal \"No SSO\""
    )]
    Round(Round),
    /// Show the scores, what is missing, and the next step
    #[command(after_help = "Example:\n  ccc-hook interview status --json")]
    Status {
        /// As the state artifact, with `next_focus` and `missing`
        #[arg(long)]
        json: bool,
    },
    /// Write the spec and open the gate; exits 1 while a condition or the person's consent is
    /// missing
    #[command(
        after_help = "Example:\n  ccc-hook interview close --spec .oh-my-pi/draft.md \
            --handoff ralplan"
    )]
    Close {
        /// Your draft of the spec; what was captured is added to it
        #[arg(long, value_name = "DRAFT")]
        spec: Option<PathBuf>,
        /// The lane that you recommend
        #[arg(long, value_enum, value_name = "LANE")]
        handoff: Option<Lane>,
        /// Offer a fast close on this assumption; repeat it for each
        #[arg(long = "assume", value_name = "TEXT")]
        assumptions: Vec<String>,
    },
    /// Find the newest finished interview that recommends a lane
    #[command(after_help = "Example:\n  ccc-hook interview discover ralplan --adopt")]
    Discover {
        #[arg(value_enum)]
        consumer: Lane,
        /// Start the workflow with its spec
        #[arg(long)]
        adopt: bool,
        /// Take this interview, whichever lane it recommends
        #[arg(long)]
        slug: Option<String>,
    },
    /// Stop asking for now; source stays closed
    #[command(
        after_help = "Example:\n  ccc-hook interview pause --reason \"Waiting for the price list\""
    )]
    Pause {
        /// What it waits for
        #[arg(long, value_name = "TEXT", num_args = 1..)]
        reason: Vec<String>,
    },
    /// Go on after a pause, or take over another session's interview
    #[command(after_help = "Example:\n  ccc-hook interview resume")]
    Resume,
    /// Print the outline of a spec that the socratic method accepts
    #[command(after_help = "Example:\n  ccc-hook interview template")]
    Template,
}

#[derive(Debug, Args)]
pub struct Round {
    /// A dimension's score; repeat it for each one that changed
    #[arg(long = "score", value_name = "NAME=VALUE", required = true)]
    #[arg(num_args = 1.., value_delimiter = ',')]
    scores: Vec<String>,
    /// This round tested an earlier answer: asked for evidence, exposed an assumption or forced a
    /// trade-off
    #[arg(long)]
    pressure: bool,
    /// Where the answer came from; the last three are for the socratic method only, and of those
    /// only code-confirmation needs an answer
    #[arg(long, value_enum, default_value_t)]
    route: Route,
    /// Something that is out of scope
    #[arg(long = "non-goal", value_name = "TEXT")]
    non_goals: Vec<String>,
    /// What the agent may decide alone, or must ask about
    #[arg(long = "boundary", value_name = "TEXT")]
    boundaries: Vec<String>,
    /// Something material that the person decided
    #[arg(long = "decision", value_name = "TEXT")]
    decisions: Vec<String>,
    /// Why they decided so
    #[arg(long, value_name = "TEXT")]
    reasoning: Vec<String>,
    /// A limit that the work must keep
    #[arg(long = "constraint", value_name = "TEXT")]
    constraints: Vec<String>,
    /// What the code or research shows, with its path or source
    #[arg(long = "fact", value_name = "TEXT")]
    facts: Vec<String>,
    /// A question that is still open
    #[arg(long = "follow-up", value_name = "TEXT")]
    follow_ups: Vec<String>,
    /// A question from the persona check; at most 3, the asked one first
    #[arg(long = "candidate", value_name = "DIMENSION=TEXT")]
    candidates: Vec<String>,
}

impl Round {
    fn input(&self) -> RoundInput {
        let captured = Captured {
            non_goals: self.non_goals.clone(),
            boundaries: self.boundaries.clone(),
            decisions: self.decisions.clone(),
            reasoning: self.reasoning.clone(),
            constraints: self.constraints.clone(),
            facts: self.facts.clone(),
            follow_ups: self.follow_ups.clone(),
            verbatim: Vec::new(),
        };
        RoundInput {
            scores: self.scores.clone(),
            pressure: self.pressure,
            route: self.route,
            captured,
            candidates: self.candidates.clone(),
        }
    }
}

/// Runs the command, and says what the interview's next step is. Returns whether the interview is
/// still open.
fn advance(project: &Project, console: &mut Console, command: &Command) -> Result<bool> {
    console.decide(project, command)?;
    let is_in_session = project.actor().session.is_some();
    let (next_step, is_open) = project.refresh(console.invocation, |view| {
        let interview = view.session().interviews.require()?;
        let mut next_step = guidance::next_step(interview).into();
        // When the person is awaited, the agent's next step includes the question to ask.
        if is_in_session
            && interview.awaits_person()
            && let Some(with_question) = view.next_for_agent()?
        {
            next_step = with_question;
        }
        Ok((next_step, interview.is_open()))
    })?;
    let messages = &mut console.invocation.messages;
    if is_in_session {
        messages.context.push(next_step);
    } else {
        messages.notices.push(next_step);
    }
    Ok(is_open)
}

impl Interview {
    /// Whether it leaves the agent nothing to do.
    pub fn is_report(&self) -> bool {
        matches!(
            self,
            Self::Status { .. }
                | Self::Template
                | Self::Pause { .. }
                | Self::Discover { adopt: false, .. }
        )
    }

    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        match self {
            Self::Start(start) => {
                let opening = start.opening(&project.folder)?;
                advance(project, console, &Command::StartInterview(opening)).map(drop)
            }
            Self::Round(round) => {
                advance(project, console, &Command::Round(round.input())).map(drop)
            }
            Self::Status { json } => status(project, *json, console),
            Self::Close {
                spec,
                handoff,
                assumptions,
            } => {
                let draft = match spec {
                    Some(path) => Some(read_draft(project, path)?),
                    None => None,
                };
                let closing = Closing {
                    draft,
                    handoff: *handoff,
                    assumptions: assumptions.clone(),
                };
                let is_open = advance(project, console, &Command::CloseInterview(closing))?;
                if is_open {
                    Err(ErrorKind::AlreadyShown.into())
                } else {
                    Ok(())
                }
            }
            Self::Discover {
                consumer,
                adopt,
                slug,
            } => discover::run(project, *consumer, slug.as_deref(), *adopt, console),
            Self::Pause { reason } => {
                let until = match joined(reason) {
                    Some(reason) => redact::for_storage(reason.trim_end_matches('.'), 200).into(),
                    None => say::person_away(),
                };
                console.decide(project, &Command::PauseInterview { until })
            }
            Self::Resume => advance(project, console, &Command::ResumeInterview).map(drop),
            Self::Template => console.line(closure_gate::TEMPLATE.trim_end()),
        }
    }
}

fn read_draft(project: &Project, path: &Path) -> Result<String> {
    let draft = files::require(&project.cwd.join(path))?;
    if draft.len() > MAX_DRAFT {
        return Err(Error::new(
            format!("{} is over {} KiB.", path.display(), MAX_DRAFT / 1024),
            "Link to the detail instead.",
        ));
    }
    // A draft among our own files is as much a record of the interview as they are.
    let file = project.cwd.join(path);
    let redacted = redact::redact(&draft);
    if redacted != draft
        && ours::INTERVIEW_FOLDERS
            .iter()
            .any(|folder| file.starts_with(project.folder.join(folder)))
    {
        files::save(&file, &redacted)?;
    }
    Ok(draft)
}

fn status(project: &Project, json: bool, console: &mut Console) -> Result<()> {
    let interview = &project.read(needs::nothing, |view| {
        Ok(view.session().interviews.require()?.clone())
    })?;
    if !json {
        let report = console.voice().say(&standing::report(interview));
        return console.line(&format!(
            "{}\n{report}\n{}",
            interview.topic,
            guidance::next_step(interview)
        ));
    }
    let voice = console.voice();
    let missing = standing::missing(interview);
    let missing = missing.iter().map(|item| voice.say(item)).collect();
    let mut brief = artifacts::brief(interview);
    brief.insert("next_focus".into(), standing::next_focus(interview).into());
    brief.insert("missing".into(), missing);
    console.json(&Value::Object(brief))
}
