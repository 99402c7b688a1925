//! `interview` and its subcommands.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::Value;

use super::{Console, discover, joined, required};
use crate::disk::files;
use crate::disk::git::Git;
use crate::engine::{Command, needs};
use crate::interview::closing::{Closing, MAX_DRAFT};
use crate::interview::discovery::{self, Brief};
use crate::interview::rounds::{Opening, RoundInput};
use crate::interview::{Captured, artifacts, closure_gate, guidance, standing};
use crate::model::{Error, ErrorKind, Lane, Message, Method, Profile, Result, Route, redact, text};
use crate::project::Project;
use crate::{guard, request, say};

#[derive(Debug, Subcommand)]
pub enum Interview {
    /// Begin one; source stays closed until it is over
    #[command(
        after_help = "Example:\n  ccc-hook interview start \"User accounts\" --profile deep --brownfield"
    )]
    Start {
        /// What the person asked for
        #[arg(required = true)]
        topic: Vec<String>,
        /// How thorough to be [default: by the task's size]
        #[arg(long, value_enum, ignore_case = true)]
        profile: Option<Profile>,
        #[arg(long, value_enum, ignore_case = true, default_value_t)]
        method: Method,
        /// The work builds on existing code [default: by what the project holds]
        #[arg(long)]
        brownfield: bool,
        /// The work starts from nothing
        #[arg(long, conflicts_with = "brownfield")]
        greenfield: bool,
        /// Socratic only: once the spec is approved, return to ultrawork without asking for a lane
        #[arg(long)]
        from_ultrawork: bool,
    },
    /// Score the answer that the person has just given
    #[command(
        after_help = "Example:\n  ccc-hook interview round --score scope=0.8 --pressure --non-goal \"No SSO\""
    )]
    Round(Round),
    /// Show the scores, what is missing, and the next step
    #[command(after_help = "Example:\n  ccc-hook interview status --json")]
    Status {
        /// As the state artifact, with `next_focus` and `missing`
        #[arg(long)]
        json: bool,
    },
    /// Write the spec and open the gate; exits 1 while a condition or the person's consent is missing
    #[command(
        after_help = "Example:\n  ccc-hook interview close --spec .oh-my-pi/draft.md --handoff ralplan"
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
    #[arg(long = "score", value_name = "NAME=VALUE", required = true, num_args = 1.., value_delimiter = ',')]
    scores: Vec<String>,
    /// This round tested an earlier answer: asked for evidence, exposed an assumption or forced a trade-off
    #[arg(long)]
    pressure: bool,
    /// Where the answer came from; the last three are for the socratic method only, and of those only code-confirmation needs an answer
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
    fn entry(&self) -> RoundInput {
        let captured = Captured {
            non_goals: self.non_goals.clone(),
            boundaries: self.boundaries.clone(),
            decisions: self.decisions.clone(),
            reasoning: self.reasoning.clone(),
            constraints: self.constraints.clone(),
            facts: self.facts.clone(),
            follow_ups: self.follow_ups.clone(),
        };
        let (scores, candidates) = (self.scores.clone(), self.candidates.clone());
        RoundInput {
            scores,
            pressure: self.pressure,
            route: self.route,
            captured,
            candidates,
        }
    }
}

/// Gives the command, and adds the interview's next step. Returns whether it is still open.
fn step(project: &Project, console: &mut Console, command: &Command) -> Result<bool> {
    console.decide(project, command)?;
    let is_in_session = project.actor().session.is_some();
    let (next_step, is_open) = project.refresh(console.invocation, |view| {
        let interview = view.session().interviews.require()?;
        let mut next_step = guidance::next_step(interview).into();
        // What sends the agent to the person has the question in it.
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
            Self::Start {
                topic,
                profile,
                method,
                brownfield,
                greenfield,
                from_ultrawork,
            } => {
                let topic = redact::for_storage(&text::one_line(&required(topic, "TOPIC")?), 300);
                let found = preflight(&project.folder, topic, *method);
                let brownfield = *brownfield || (found.brownfield && !greenfield);
                let opening = Opening {
                    profile: *profile,
                    brownfield,
                    from_ultrawork: *from_ultrawork,
                    ..found
                };
                step(project, console, &Command::StartInterview(opening)).map(drop)
            }
            Self::Round(round) => step(project, console, &Command::Round(round.entry())).map(drop),
            Self::Status { json } => status(project, *json, console),
            Self::Close {
                spec,
                handoff,
                assumptions,
            } => {
                let draft = spec
                    .as_deref()
                    .map(|path| read_draft(project, path))
                    .transpose()?;
                let closing = Closing {
                    draft,
                    handoff: *handoff,
                    assumptions: assumptions.clone(),
                };
                let is_open = step(project, console, &Command::CloseInterview(closing))?;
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
            Self::Resume => step(project, console, &Command::ResumeInterview).map(drop),
            Self::Template => console.line(closure_gate::TEMPLATE.trim_end()),
        }
    }
}

/// What the project itself says about the topic.
fn preflight(root: &Path, topic: String, method: Method) -> Opening {
    let entries: Vec<_> = files::list(root)
        .into_iter()
        .filter(|name| !name.starts_with('.') && !guard::is_build_folder(name))
        .collect();
    let mut named: Vec<_> = request::read(&topic)
        .topic
        .files
        .into_iter()
        .filter(|file| root.join(file).exists())
        .collect();
    // These are only hints, which a project without git goes without.
    if let Ok(files) = Git::at(root).files_naming(&discovery::symbols(&topic)) {
        named.extend(files.into_iter().take(5));
    }
    let has_code = entries
        .iter()
        .any(|name| !name.ends_with(".md") && !name.starts_with("LICENSE") && name != "docs");
    let brownfield = !named.is_empty() || (method == Method::Socratic && has_code);
    let mut survey: Vec<_> = named
        .iter()
        .map(|file| format!("Likely touchpoint: {file}"))
        .collect();
    if !entries.is_empty() {
        survey.push(redact::for_storage(
            &format!("At the top: {}", entries.join(", ")),
            400,
        ));
    }
    let slug = discovery::free_slug(&topic, |slug| {
        let text = files::read_small(&root.join(discovery::brief_path(method, slug)))?;
        let brief = serde_json::from_str::<Brief>(&text)
            .ok()
            .filter(|brief| !brief.is_consumed());
        Some(brief.and_then(|brief| brief.topic).unwrap_or_default())
    });
    Opening {
        topic,
        slug,
        method,
        brownfield,
        survey,
        ..Opening::default()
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
    let say = |message: &Message| console.voice().say(message);
    let mut brief = artifacts::brief(interview);
    brief.insert("next_focus".into(), standing::next_focus(interview).into());
    brief.insert(
        "missing".into(),
        standing::missing(interview).iter().map(say).collect(),
    );
    console.json(&Value::Object(brief))
}
