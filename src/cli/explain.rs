//! `explain`: runs the hooks' own rules and prints their decision, without committing it.

use std::cmp::Reverse;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::Console;
use crate::disk::simulation;
use crate::engine::{CallVerdict, View, needs};
use crate::guard::Effect;
use crate::host::tools::ToolUse;
use crate::interview::Cause;
use crate::interview::ruling::Ruling;
use crate::model::ref_update::{BranchCommand, Destination, Incoming};
use crate::model::{Actor, Branch, BypassReason, Channel, Result, Rule, text};
use crate::project::Project;
use crate::request;
use crate::workflow::Place;

#[derive(Debug, Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Explain {
    /// A shell command, as the agent would run it here
    #[arg(
        long,
        value_name = "TEXT",
        group = "subject",
        allow_hyphen_values = true
    )]
    command: Option<String>,
    /// A prompt, as you would type it
    #[arg(
        long,
        value_name = "TEXT",
        group = "subject",
        allow_hyphen_values = true
    )]
    prompt: Option<String>,
    /// For programs
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Explanation {
    verdict: &'static str,
    kind: String,
    rule: String,
    details: Vec<String>,
}

impl Explain {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        // The answer is the one that the hooks of the caller's session would give.
        let session = project.read(needs::nothing, |view| Ok(view.state.sessions.id.clone()))?;
        let project = &project.as_actor(Actor {
            session: Some(session),
            channel: Channel::Hook,
            attended: project.actor().attended,
        });
        let explanation = if let Some(command) = &self.command {
            of_command(project, command)?
        } else {
            let prompt = self.prompt.as_deref().unwrap_or_default();
            project.read(needs::changes, |view| Ok(of_prompt(view, prompt)))?
        };
        if self.json {
            return console.json(&json!(explanation));
        }
        console.line(&format!("verdict  {}", explanation.verdict))?;
        console.line(&format!("kind     {}", explanation.kind))?;
        console.line(&format!("rule     {}", explanation.rule))?;
        for detail in &explanation.details {
            console.line(&format!("         {detail}"))?;
        }
        Ok(())
    }
}

fn kind_of(effect: &Effect) -> String {
    let kind = match effect {
        Effect::Tamper(_) => "protected",
        Effect::Risk(risk) => return format!("high_risk ({risk})"),
        Effect::MoveBranch(_) | Effect::AutoMerge { .. } => "merge",
        Effect::Change(_) | Effect::MakeFolder(_) | Effect::Unstash(_) | Effect::Discard(_) => {
            "write"
        }
        Effect::SkipsGitHooks(..) => "skips_git_hooks",
        Effect::Unknown => "unknown",
        Effect::ProductionData => "production_data",
        Effect::Schedule(_) => "schedule",
        Effect::Commit | Effect::BreakingCommit | Effect::StagesByForce(..) => "commit",
        Effect::Bookkeeping => "bookkeeping",
    };
    kind.to_owned()
}

/// A command with several effects is named after the first of the most severe.
fn severity(effect: &Effect) -> u8 {
    match effect {
        Effect::Tamper(_) => 6,
        Effect::Risk(_) => 5,
        Effect::MoveBranch(_) => 4,
        Effect::Change(_) | Effect::MakeFolder(_) | Effect::Unstash(_) | Effect::Discard(_) => 3,
        Effect::SkipsGitHooks(..) | Effect::Unknown => 2,
        Effect::ProductionData
        | Effect::Schedule(_)
        | Effect::Commit
        | Effect::BreakingCommit
        | Effect::AutoMerge { .. }
        | Effect::StagesByForce(..)
        | Effect::Bookkeeping => 1,
    }
}

fn of_command(project: &Project, command: &str) -> Result<Explanation> {
    let call = project.call(ToolUse::shell(command), true);
    let (verdict, objection) = match project.preview(&call)?.verdict {
        CallVerdict::NoObjection | CallVerdict::FillIn(_) => ("pass", None),
        CallVerdict::AutoApprove => ("allow", None),
        CallVerdict::Ask(objection) => ("ask", Some(objection)),
        CallVerdict::Deny(objection) => ("deny", Some(objection)),
    };
    let (voice, bases) = project.read(needs::nothing, |view| {
        let mut bases: Vec<_> = view
            .state
            .workflows
            .places()
            .filter_map(Place::base_branch)
            .cloned()
            .collect();
        bases.extend(view.facts.protection()?.default_branch.cloned());
        Ok((view.voice(), bases))
    })?;
    let mut findings = Vec::new();
    for finding in &call.analysis.findings {
        match &finding.effect {
            Effect::MoveBranch(command) if !is_a_merge(command, &bases, project)? => {}
            _ => findings.push(finding),
        }
    }
    let mut details = Vec::new();
    if let Some(objection) = &objection {
        details.push(voice.say(&objection.reason));
    }
    for finding in findings.iter().take(20) {
        let part = text::clip(&text::one_line(&finding.part), 80);
        let kind = kind_of(&finding.effect);
        details.push(format!("`{part}`: {kind} by {}", finding.rule));
    }
    details.dedup();
    let worst = findings
        .iter()
        .min_by_key(|finding| Reverse(severity(&finding.effect)));
    let (mut kind, mut rule) = match worst {
        Some(worst) => (kind_of(&worst.effect), worst.rule.to_owned()),
        None => ("read".into(), "none".into()),
    };
    if let Some(objection) = objection {
        rule = objection.rule.to_string();
        if objection.rule == Rule::OwnPattern {
            kind = "high_risk (custom)".into();
        }
    }
    Ok(Explanation {
        verdict,
        kind,
        rule,
        details,
    })
}

/// Whether the command would bring commits to one of `bases`, or to a branch that is unknown.
fn is_a_merge(command: &BranchCommand, bases: &[Branch], project: &Project) -> Result<bool> {
    let updates = simulation::resolve(command, &project.folder)?;
    Ok(updates.iter().any(|update| match &update.to {
        _ if update.incoming == Incoming::NewCommit => false,
        Destination::Local(branch) | Destination::Remote { branch, .. } => bases.contains(branch),
        Destination::Base { .. }
        | Destination::UnknownPullRequest { .. }
        | Destination::Unknown => true,
    }))
}

fn of_prompt(view: View, prompt: &str) -> Explanation {
    let (verdict, kind, grounds) = match view.ruling(&request::read(prompt)) {
        Ruling::Interview(Cause::HighRisk(risk), grounds) => {
            ("interview", format!("high_risk ({risk})"), grounds)
        }
        Ruling::Interview(_, grounds) if view.autonomy_left().is_some() => {
            ("bypass", BypassReason::Autonomy.to_string(), grounds)
        }
        Ruling::Interview(Cause::Doubt, grounds) => ("interview", "doubt".into(), grounds),
        Ruling::Interview(Cause::FirstRequest, grounds) => {
            ("interview", "first_request".into(), grounds)
        }
        Ruling::Interview(Cause::Vague | Cause::Started, grounds) => {
            ("interview", "vague".into(), grounds)
        }
        Ruling::Skip(grounds) => (
            "bypass",
            BypassReason::ExplicitUserRequest.to_string(),
            grounds,
        ),
        Ruling::Trivial(grounds) => ("bypass", BypassReason::TrivialAction.to_string(), grounds),
        Ruling::Continuation(_, grounds) => {
            ("bypass", BypassReason::Continuation.to_string(), grounds)
        }
        Ruling::AlreadyInterviewed(done) => {
            let kind = BypassReason::AlreadyInterviewed.to_string();
            return Explanation {
                verdict: "bypass",
                kind,
                rule: "topic-match".into(),
                details: vec![done.spec],
            };
        }
        Ruling::Nothing => {
            return Explanation {
                verdict: "proceed",
                kind: "ordinary".into(),
                rule: "none".into(),
                details: Vec::new(),
            };
        }
    };
    let details = vec![format!(
        "\"{}\", confidence {}",
        grounds.phrase, grounds.confidence
    )];
    Explanation {
        verdict,
        kind,
        rule: grounds.rule.into(),
        details,
    }
}
