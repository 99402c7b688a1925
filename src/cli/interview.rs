//! `interview` and its subcommands.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::Value;

use super::{Console, act, joined, required, workflow};
use crate::disk::files;
use crate::interview::closing::{self, Closing, MAX_DRAFT};
use crate::interview::discovery::{self, Brief};
use crate::interview::engine::{self, Entry, Opening};
use crate::interview::{self, Lane, Method, Profile, artifacts, closure_gate, progress};
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::text::{self, name_of};
use crate::project::Project;
use crate::snapshot::Snapshot;
use crate::workflow::ExecutionMode;
use crate::workflow::lifecycle::{self, Plan};
use crate::{guard, request};

#[derive(Debug, Subcommand)]
pub enum Interview {
    /// Begin one; source stays closed until it is over
    #[command(after_help = "Example:\n  ccc-hook interview start \"User accounts\" --profile deep --brownfield")]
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
    #[command(after_help = "Example:\n  ccc-hook interview round --score scope=0.8 --pressure --non-goal \"No SSO\"")]
    Round(Entry),
    /// Show the scores, what is missing, and the next step
    #[command(after_help = "Example:\n  ccc-hook interview status --json")]
    Status {
        /// As the state artifact, with `next_focus` and `missing`
        #[arg(long)]
        json: bool,
    },
    /// Write the spec and open the gate; exits 1 while a condition or the person's consent is missing
    #[command(after_help = "Example:\n  ccc-hook interview close --spec .oh-my-pi/draft.md --handoff ralplan")]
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
    #[command(after_help = "Example:\n  ccc-hook interview pause --reason \"Waiting for the price list\"")]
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

/// Runs a rule, and adds the interview's next step whoever is reading.
fn step<T>(project: &mut Project, mut rule: impl FnMut(&mut Snapshot) -> Result<T>) -> Result<T> {
    project.transact(|snap| {
        let value = rule(snap)?;
        let next = progress::next_step(interview::require(snap)?);
        if snap.actor.session.is_some() {
            snap.brief(next)
        } else {
            snap.tell(next)
        }
        Ok(value)
    })
}

impl Interview {
    pub fn is_report(&self) -> bool {
        matches!(self, Self::Status { .. } | Self::Template | Self::Pause { .. } | Self::Discover { adopt: false, .. })
    }

    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        match self {
            Self::Start { topic, profile, method, brownfield, greenfield, from_ultrawork } => {
                let topic = redact::keep(&text::one_line(&required(topic, "TOPIC")?), 300);
                let found = preflight(project.root(), topic, *method);
                let brownfield = *brownfield || (found.brownfield && !greenfield);
                let opening = Opening { profile: *profile, brownfield, from_ultrawork: *from_ultrawork, ..found };
                step(project, |snap| engine::start(snap, opening.clone()))
            }
            Self::Round(entry) => step(project, |snap| engine::round(snap, entry)),
            Self::Status { json } => status(&project.peek()?, *json, console),
            Self::Close { spec, handoff, assumptions } => {
                let draft = spec.as_deref().map(|path| read_draft(project, path)).transpose()?;
                let closing = Closing { draft, handoff: *handoff, assumptions: assumptions.clone() };
                step(project, |snap| closing::close(snap, &closing))?.then_some(()).ok_or_else(Error::already_shown)
            }
            Self::Discover { consumer, adopt, slug } => discover(project, *consumer, slug.as_deref(), *adopt),
            Self::Pause { reason } => {
                let reason = joined(reason).unwrap_or_else(|| t!("the person is away", "ユーザーが不在です"));
                project.transact(|snap| engine::pause(snap, &reason))
            }
            Self::Resume => step(project, engine::resume),
            Self::Template => console.line(closure_gate::TEMPLATE.trim_end()),
        }
    }
}

/// What the project itself says about the topic.
fn preflight(root: &Path, topic: String, method: Method) -> Opening {
    let entries: Vec<_> =
        files::list(root).into_iter().filter(|name| !name.starts_with('.') && !guard::is_build_folder(name)).collect();
    let named: Vec<_> = request::read(&topic).topic.files.into_iter().filter(|file| root.join(file).exists()).collect();
    let has_code = entries.iter().any(|name| !name.ends_with(".md") && !name.starts_with("LICENSE") && name != "docs");
    let brownfield = !named.is_empty() || (method == Method::Socratic && has_code);
    let mut survey: Vec<_> = named.iter().map(|file| format!("Likely touchpoint: {file}")).collect();
    survey.extend((!entries.is_empty()).then(|| redact::keep(&format!("At the top: {}", entries.join(", ")), 400)));
    let slug = discovery::free_slug(&topic, |slug| {
        let text = files::read_small(&root.join(discovery::brief_path(method, slug)))?;
        let brief = serde_json::from_str::<Brief>(&text).ok().filter(|brief| !brief.is_consumed());
        Some(brief.and_then(|brief| brief.topic).unwrap_or_default())
    });
    Opening { topic, slug, method, brownfield, survey, ..Opening::default() }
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

fn status(snap: &Snapshot, json: bool, console: &mut Console) -> Result<()> {
    let inquiry = interview::require(snap)?;
    if !json {
        return console.line(&format!(
            "{}\n{}\n{}",
            inquiry.topic,
            progress::report(inquiry),
            progress::next_step(inquiry)
        ));
    }
    let mut brief = artifacts::brief(inquiry);
    if let Value::Object(fields) = &mut brief {
        fields.insert("next_focus".into(), progress::next_focus(inquiry).into());
        fields.insert("missing".into(), progress::missing(inquiry).into());
    }
    console.json(&brief)
}

/// Every brief that can be read. A damaged one is passed over, with a warning.
fn briefs(project: &mut Project) -> Vec<Brief> {
    let mut briefs = Vec::new();
    for method in [Method::Convergence, Method::Socratic] {
        let (folder, prefix) = discovery::place(method);
        for name in files::list(&project.root().join(folder)) {
            let Some(slug) = name.strip_prefix(prefix).and_then(|name| name.strip_suffix(".json")) else { continue };
            let text = files::require(&project.root().join(folder).join(&name)).map_err(|error| error.cause);
            let spec = discovery::spec_path(method, slug);
            let brief = text.and_then(|text| serde_json::from_str::<Brief>(&text).map_err(|error| error.to_string()));
            match brief {
                Ok(brief) if !brief.is_finished() => {}
                Ok(brief) if project.root().join(&spec).is_file() => briefs.push(brief.at(method, slug)),
                other => {
                    let cause = other.err().unwrap_or(format!("{spec} is missing"));
                    project.messages.notices.push(format!("Warning: passed over {folder}/{name}: {cause}"));
                }
            }
        }
    }
    briefs
}

fn discover(project: &mut Project, lane: Lane, slug: Option<&str>, adopt: bool) -> Result<()> {
    let briefs = briefs(project);
    let found = match slug {
        Some(slug) => briefs.into_iter().find(|brief| brief.slug == slug),
        None => discovery::pick(briefs, lane),
    };
    let Some(brief) = found else {
        let cause =
            format!("No finished interview is waiting for {}, so it goes on in reduced-fidelity mode.", name_of(lane));
        let error = Error::new(
            cause,
            "Hold one with `ccc-hook interview start TOPIC`, or begin without: `ccc-hook start TITLE`.",
        );
        project.messages.notices.extend((!adopt).then(|| error.to_string()));
        return if adopt { Err(error) } else { Ok(()) };
    };
    let (spec, path) =
        (discovery::spec_path(brief.method, &brief.slug), discovery::brief_path(brief.method, &brief.slug));
    project.messages.notices.push(format!("Spec: {spec}\nState: {path}"));
    if !adopt {
        return Ok(());
    }
    let consumed = discovery::consumed(&brief, &files::require(&project.root().join(&path))?, lane)?;
    let usual = workflow::usual_plan(project, brief.topic.clone().unwrap_or_else(|| brief.slug.clone()))?;
    let plan =
        Plan { spec, quick: lane == Lane::Ralph, mode: (lane == Lane::Team).then_some(ExecutionMode::Swarm), ..usual };
    project.transact(|snap| {
        if plan.quick {
            discovery::check_quick(snap)?;
        }
        lifecycle::start(snap, plan.clone())?;
        discovery::note_consumed(snap, &brief.slug, lane);
        snap.out.documents.push((path.clone(), consumed.clone()));
        Ok(())
    })?;
    act(project, |_| Ok(()))
}
