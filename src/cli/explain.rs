//! `explain`: the hooks' own rules, with their decision thrown away.

use clap::Args;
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

struct Explanation {
    verdict: &'static str,
    kind: String,
    rule: String,
    details: Vec<String>,
}

impl Explain {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        // It answers as the hooks of the session that the caller means would.
        let session = project.read(needs::nothing, |view| Ok(view.state.sessions.id.clone()))?;
        let project = &project.as_actor(Actor {
            session: Some(session),
            channel: Channel::Hook,
            attended: project.actor().attended,
        });
        let Explanation {
            verdict,
            kind,
            rule,
            details,
        } = match (&self.command, &self.prompt) {
            (Some(command), _) => of_command(project, command)?,
            (None, prompt) => project.read(needs::changes, |view| {
                Ok(of_prompt(view, prompt.as_deref().unwrap_or_default()))
            })?,
        };
        if self.json {
            return console.json(
                &json!({"verdict": verdict, "kind": kind, "rule": rule, "details": details}),
            );
        }
        console.line(&format!(
            "verdict  {verdict}\nkind     {kind}\nrule     {rule}"
        ))?;
        details
            .iter()
            .try_for_each(|detail| console.line(&format!("         {detail}")))
    }
}

/// An effect's kind, and how grave it is.
fn kind(effect: &Effect) -> (u8, String) {
    match effect {
        Effect::Tamper(_) => (6, "protected".into()),
        Effect::Risk(risk) => (5, format!("high_risk ({risk})")),

        Effect::MoveBranch(_) => (4, "merge".into()),
        Effect::Change(_) | Effect::MakeFolder(_) | Effect::Unstash(_) => (3, "write".into()),
        Effect::Discard(_) => (3, "write".into()),
        Effect::SkipsGitHooks(..) => (2, "skips_git_hooks".into()),
        Effect::Unknown => (2, "unknown".into()),
        Effect::ProductionData => (1, "production_data".into()),
        Effect::Schedule(_) => (1, "schedule".into()),
        Effect::Commit | Effect::BreakingCommit => (1, "commit".into()),
        Effect::Bookkeeping => (1, "bookkeeping".into()),
    }
}

fn of_command(project: &Project, command: &str) -> Result<Explanation> {
    let call = project.call(ToolUse::shell(command), true);
    let (verdict, objection) = match project.preview(&call)?.verdict {
        CallVerdict::Pass => ("pass", None),
        CallVerdict::Allow => ("allow", None),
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
    let mut details: Vec<_> = objection
        .iter()
        .map(|objection| voice.say(&objection.reason))
        .collect();
    for finding in findings.iter().take(20) {
        let part = text::clip(&text::one_line(&finding.part), 80);
        details.push(format!(
            "`{part}`: {} by {}",
            kind(&finding.effect).1,
            finding.rule
        ));
    }
    details.dedup();
    let (mut kind, mut rule) = match findings
        .iter()
        .rev()
        .max_by_key(|finding| kind(&finding.effect).0)
    {
        Some(gravest) => (kind(&gravest.effect).1, gravest.rule.to_owned()),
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

/// Whether the command would bring commits to one of `bases`, or to a branch that cannot be told.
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
    let bypass = |reason: BypassReason, grounds| ("bypass", reason.to_string(), grounds);
    let (verdict, kind, grounds) = match view.ruling(&request::read(prompt)) {
        Ruling::Interview(Cause::HighRisk(risk), grounds) => {
            ("interview", format!("high_risk ({risk})"), grounds)
        }
        Ruling::Interview(_, grounds) if view.autonomy_left().is_some() => {
            bypass(BypassReason::Autonomy, grounds)
        }
        Ruling::Interview(Cause::Doubt, grounds) => ("interview", "doubt".into(), grounds),
        Ruling::Interview(Cause::FirstRequest, grounds) => {
            ("interview", "first_request".into(), grounds)
        }
        Ruling::Interview(Cause::Vague | Cause::Started, grounds) => {
            ("interview", "vague".into(), grounds)
        }
        Ruling::Skip(grounds) => bypass(BypassReason::ExplicitUserRequest, grounds),
        Ruling::Trivial(grounds) => bypass(BypassReason::TrivialAction, grounds),
        Ruling::Continuation(_, grounds) => bypass(BypassReason::Continuation, grounds),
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
