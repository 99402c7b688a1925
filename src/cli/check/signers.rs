//! Whether a receipt is signed by someone who may approve.

use crate::cli::install::principal;
use crate::disk::signing;
use crate::model::{Error, Message};
use crate::say;
use crate::workflow::receipt::Found;

/// A file of allowed signers.
pub struct List {
    pub name: String,
    pub text: String,
}

impl List {
    /// The error says what is missing, and how to supply it.
    pub fn signer_of(&self, found: &Found) -> Result<String, Message> {
        for signature in &found.signatures {
            if let Some(signer) = signing::verify(&self.text, &found.line, signature)? {
                return Ok(signer);
            }
        }
        let Some(signature) = found.signatures.first() else {
            return Err(Error::new(say::receipt_is_unsigned(), say::sign_again()).into());
        };
        let approver = found
            .receipt
            .gates
            .last()
            .and_then(|gate| gate.by.as_deref());
        let hint = match signing::key_in(signature) {
            Some(key) => say::add_signer(
                &self.name,
                format!("{} {key}", principal(approver.unwrap_or_default())),
            ),
            None => say::sign_again(),
        };
        Err(Error::new(say::signer_not_allowed(&self.name), hint).into())
    }
}
