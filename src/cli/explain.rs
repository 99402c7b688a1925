//! `explain`: the hooks' own rules, run on a snapshot that is thrown away.

use clap::Args;
use serde_json::json;

use super::Console;
use crate::guard::Effect;
use crate::interview::gate::Cause;
use crate::model::error::Result;
use crate::model::text;
use crate::model::text::name_of;
use crate::policy::bypass::{self, Ruling};
use crate::policy::verdict::{self, Verdict};
use crate::project::{Project, tool_call};
use crate::request;
use crate::snapshot::Snapshot;
use crate::store::{Channel, Reason};

#[derive(Debug, Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Explain {
    /// A shell command, as the agent would run it here
    #[arg(long, value_name = "TEXT", group = "subject", allow_hyphen_values = true)]
    command: Option<String>,
    /// A prompt, as you would type it
    #[arg(long, value_name = "TEXT", group = "subject", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// For programs
    #[arg(long)]
    json: bool,
}

struct Explanation {
    verdict: &'static str,
    kind: String,
    rule: &'static str,
    details: Vec<String>,
}

impl Explain {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        let mut snap = project.peek()?;
        (snap.actor.session, snap.actor.channel) = (Some(snap.session.clone()), Channel::Hook);
        let Explanation { verdict, kind, rule, details } = match (&self.command, &self.prompt) {
            (Some(command), _) => of_command(project, &mut snap, command)?,
            (None, prompt) => of_prompt(&snap, prompt.as_deref().unwrap_or_default()),
        };
        if self.json {
            return console.json(&json!({"verdict": verdict, "kind": kind, "rule": rule, "details": details}));
        }
        console.line(&format!("verdict  {verdict}\nkind     {kind}\nrule     {rule}"))?;
        details.iter().try_for_each(|detail| console.line(&format!("         {detail}")))
    }
}

/// An effect's kind, and how grave it is.
fn kind(effect: &Effect) -> (u8, String) {
    match effect {
        Effect::Tamper(_) => (6, "protected".into()),
        Effect::Risk(risk) => (5, format!("high_risk ({})", name_of(risk))),
        Effect::Merge(_) => (4, "merge".into()),
        Effect::Change(_) | Effect::MakeFolder(_) => (3, "write".into()),
        Effect::Unknown => (2, "unknown".into()),
        Effect::ProductionData => (1, "production_data".into()),
        Effect::Schedule(_) => (1, "schedule".into()),
        Effect::Commit | Effect::BreakingCommit => (1, "commit".into()),
        Effect::Bookkeeping => (1, "bookkeeping".into()),
    }
}

fn of_command(project: &Project, snap: &mut Snapshot, command: &str) -> Result<Explanation> {
    let (tool, input) = crate::host::tools::shell_call(command);
    let call = tool_call::read(project, tool.into(), input);
    let (verdict, objection) = match verdict::judge(snap, &call, &tool_call::circumstances(project, &call))? {
        Verdict::Pass | Verdict::Watch => ("pass", None),
        Verdict::Allow => ("allow", None),
        Verdict::Ask(objection) => ("ask", Some(objection)),
        Verdict::Deny(objection) => ("deny", Some(objection)),
    };
    let findings = &call.reading.findings;
    let gravest = findings.iter().rev().max_by_key(|finding| kind(&finding.effect).0);
    let is_custom = objection.as_ref().is_some_and(|objection| objection.rule == "guard.high_risk");
    let mut details: Vec<_> = objection.iter().map(|objection| objection.reason.clone()).collect();
    details.extend(findings.iter().take(20).map(|finding| {
        let part = text::clip(&text::one_line(&finding.part), 80);
        format!("`{part}`: {} by {}", kind(&finding.effect).1, finding.rule)
    }));
    details.dedup();
    Ok(Explanation {
        verdict,
        kind: if is_custom {
            "high_risk (custom)".into()
        } else {
            gravest.map_or("read".into(), |finding| kind(&finding.effect).1)
        },
        rule: objection.map(|objection| objection.rule).or(gravest.map(|finding| finding.rule)).unwrap_or("none"),
        details,
    })
}

fn of_prompt(snap: &Snapshot, prompt: &str) -> Explanation {
    let (verdict, kind, evidence) = match bypass::rule(snap, &request::read(prompt)) {
        Ruling::Interview(Cause::HighRisk(risk), evidence) => {
            ("interview", format!("high_risk ({})", name_of(risk)), Some(evidence))
        }
        Ruling::Interview(_, evidence) if crate::policy::autonomy::is_on(snap) => {
            ("bypass", name_of(Reason::Autonomy), Some(evidence))
        }
        Ruling::Interview(cause, evidence) => ("interview", name_of(cause), Some(evidence)),
        Ruling::Skip(evidence) => ("bypass", name_of(Reason::ExplicitUserRequest), Some(evidence)),
        Ruling::Trivial(evidence) => ("bypass", name_of(Reason::TrivialAction), Some(evidence)),
        Ruling::Continuation(_, evidence) => ("bypass", name_of(Reason::Continuation), Some(evidence)),
        Ruling::AlreadyInterviewed(done) => {
            let (kind, details) = (name_of(Reason::AlreadyInterviewed), vec![done.spec]);
            return Explanation { verdict: "bypass", kind, rule: "topic-match", details };
        }
        Ruling::Nothing => ("proceed", "ordinary".into(), None),
    };
    let details = evidence
        .iter()
        .map(|evidence| format!("\"{}\", confidence {}", evidence.phrase, evidence.confidence))
        .collect();
    Explanation { verdict, kind, rule: evidence.map_or("none", |evidence| evidence.rule), details }
}
