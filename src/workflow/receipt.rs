//! The receipt: what was approved, in a form that a clone without our files can check.
//!
//! It is a stored format.
//! `docs/formats.md` describes it, and `tests/fixtures` has one of each version.

use serde::{Deserialize, Serialize};

use super::report::{GateStatus, gate_status};
use super::{How, Workflow, WorkflowContext, binding};
use crate::model::{BypassReason, Channel, Error, Gate, Known, Result, text};
use crate::say;
use crate::workflow::signing::{Seal, Seen};

pub const VERSION: u64 = 2;
/// What `ssh-keygen` signs for, so that no other signature by the same key will do.
pub const NAMESPACE: &str = "ccc-receipt";

const OPENING: &str = "<!-- ccc-receipt";
const CLOSING: &str = "-->";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    version: u64,
    /// The digest of the change; none if git could not tell it.
    pub change: Option<String>,
    /// The paths, from the top of the repository, that the change leaves out.
    pub documents: Vec<String>,
    pub gates: Vec<ReceiptGate>,
    /// Version 1 has none.
    #[serde(flatten)]
    pub seen: Option<Seen>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReceiptGate {
    pub gate: Gate,
    pub status: GateStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<Channel>,
    /// How it was passed without an approval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bypass: Option<BypassReason>,
    /// The document that was approved, and its digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

/// A signature, which holds for as long as the receipt comes out the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The digest of the line that was signed.
    pub of: String,
    /// OpenSSH's, in base64 on one line.
    pub text: String,
}

/// A receipt as it stands in a description.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub receipt: Receipt,
    /// The bytes that a signature covers.
    pub line: String,
    pub signatures: Vec<String>,
}

impl ReceiptGate {
    fn of(workflow: &Workflow, context: WorkflowContext, gate: Gate) -> Known<Self> {
        let status = gate_status(workflow, context, gate)?;
        let mut entry = Self {
            gate,
            status,
            by: None,
            channel: None,
            bypass: None,
            document: None,
            digest: None,
        };
        let Some(pass) = workflow.gates.valid_pass(gate) else {
            return Ok(entry);
        };
        entry.by.clone_from(&pass.by);
        entry.channel = pass.channel;
        entry.bypass = match pass.how {
            How::Approved => None,
            How::Forced => Some(BypassReason::ForcedApproval),
            How::Waived if pass.is_by_autonomy => Some(BypassReason::Autonomy),
            How::Waived => Some(BypassReason::GateWaived),
            How::Adopted => Some(BypassReason::StateAdopted),
        };
        if gate.closes_source() && pass.version.is_some() {
            let path = workflow.documents.of(gate);
            entry.document = path.map(|path| format!("{}{path}", context.prefix));
            entry.digest.clone_from(&pass.version);
        }
        Ok(entry)
    }
}

impl Receipt {
    pub fn of(workflow: &Workflow, context: WorkflowContext) -> Known<Self> {
        // What landed may differ from what was approved, and the receipt speaks of the approval.
        let approved = workflow
            .gates
            .valid_pass(Gate::Merge)
            .and_then(|pass| pass.version.clone());
        let change = match approved {
            Some(approved) => Some(approved),
            None => binding::version(context, Gate::Merge)?,
        };
        let mut gates = Vec::new();
        for gate in Gate::ALL {
            gates.push(ReceiptGate::of(workflow, context, gate)?);
        }
        let seen = match (&workflow.seal.seen, workflow.gates.valid_pass(Gate::Merge)) {
            (Some(seen), Some(pass)) if pass.version.is_some() => seen.clone(),
            _ => Seen::now(workflow, context)?,
        };
        Ok(Self {
            version: VERSION,
            seen: Some(seen),
            change,
            documents: workflow.left_out(context.prefix),
            gates,
        })
    }

    /// One line of JSON, with nothing in it that could end a comment.
    pub fn line(&self) -> String {
        serde_json::to_string(self)
            .unwrap_or_default()
            .replace('<', r"\u003c")
            .replace('>', r"\u003e")
    }

    /// With those of the signatures that are of this receipt.
    pub fn comment(&self, seal: &Seal) -> String {
        let line = self.line();
        let digest = text::digest(&line);
        let mut comment = format!("{OPENING}\n{line}\n");
        for signature in seal.by_own_key.iter().chain(&seal.by_kept_key) {
            if signature.of == digest {
                comment += &format!("{}\n", signature.text);
            }
        }
        comment + CLOSING
    }
}

fn damaged(why: String) -> Error {
    Error::new(
        say::receipt_damaged(text::clip(&why, 160)),
        say::paste_the_report(),
    )
}

/// The receipt in a description, if it has one. One that is quoted, or is inside a line, does not count.
pub fn find(description: &str) -> Result<Option<Found>> {
    let lines: Vec<_> = description
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let mut bodies = lines.split(|line| *line == OPENING).skip(1);
    let Some(body) = bodies.next() else {
        return Ok(None);
    };
    if bodies.next().is_some() {
        return Err(Error::new(say::several_receipts(), say::keep_the_newest()));
    }

    let line = *body.first().ok_or_else(|| damaged("it is empty".into()))?;
    let fields: serde_json::Value =
        serde_json::from_str(line).map_err(|error| damaged(error.to_string()))?;
    if let Some(newer) = fields
        .get("version")
        .and_then(serde_json::Value::as_u64)
        .filter(|found| *found > VERSION)
    {
        return Err(Error::new(
            say::receipt_is_newer(newer, VERSION),
            say::upgrade(),
        ));
    }
    let signatures = match body {
        [_, CLOSING, ..] => Vec::new(),
        [_, only, CLOSING, ..] => vec![(*only).to_owned()],
        [_, first, second, CLOSING, ..] => vec![(*first).to_owned(), (*second).to_owned()],
        _ => return Err(damaged(format!("`{CLOSING}` does not follow it"))),
    };
    let receipt: Receipt =
        serde_json::from_str(line).map_err(|error| damaged(error.to_string()))?;
    if !receipt.gates.iter().map(|entry| entry.gate).eq(Gate::ALL) {
        return Err(damaged("it does not have each gate once".into()));
    }
    if receipt.version > 1 && receipt.seen.is_none() {
        return Err(damaged("its evidence cannot be read".into()));
    }
    Ok(Some(Found {
        receipt,
        line: line.to_owned(),
        signatures,
    }))
}
