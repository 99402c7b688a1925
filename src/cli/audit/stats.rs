//! `audit stats`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::Filter;
use crate::cli::Console;
use crate::cli::styles::{NOTABLE, PLAIN, STRONG};
use crate::model::{Message, Result, text};
use crate::say;

/// Only this many days with bypasses, the latest, are drawn.
const MAX_DAYS: usize = 31;
const LABEL_WIDTH: usize = 21;

/// Returns how many lines could not be read.
pub fn run(filter: &Filter, log: &Path, console: &mut Console) -> Result<u64> {
    let mut by_reason = BTreeMap::new();
    let mut by_day = BTreeMap::new();
    let unreadable = filter.scan(log, false, |record, _| {
        increment(&mut by_reason, record.reason);
        increment(&mut by_day, text::head(record.timestamp, 10));
        Ok(())
    })?;
    if by_reason.is_empty() {
        console.say(&filter.nothing_found(false))?;
        return Ok(unreadable);
    }

    let total: u64 = by_reason.values().sum();
    let mut reasons: Vec<_> = by_reason.into_iter().collect();
    reasons.sort_by_key(|(_, count)| Reverse(*count));
    draw(console, &say::by_reason(total), &reasons)?;

    let left_out = by_day.len().saturating_sub(MAX_DAYS);
    let remark = if left_out > 0 {
        say::latest_days(MAX_DAYS)
    } else {
        "UTC".into()
    };
    let days: Vec<_> = by_day.into_iter().skip(left_out).collect();
    draw(console, &say::by_day(remark), &days)?;
    Ok(unreadable)
}

/// Allocates only for a new label, since it runs for every record.
fn increment(counts: &mut BTreeMap<String, u64>, label: &str) {
    if let Some(count) = counts.get_mut(label) {
        *count += 1;
    } else {
        counts.insert(label.to_owned(), 1);
    }
}

fn draw(console: &mut Console, title: &Message, counts: &[(String, u64)]) -> Result<()> {
    let most = counts.iter().map(|(_, count)| *count).max().unwrap_or(1);
    let digits = most.to_string().len();
    let room = console
        .width
        .unwrap_or(80)
        .saturating_sub(LABEL_WIDTH + digits + 6)
        .clamp(1, 40) as u64;
    console.styled_line(STRONG, &console.voice().say(title))?;
    for (label, count) in counts {
        let label = text::padded(&text::fitted(label, LABEL_WIDTH), LABEL_WIDTH);
        let label = console.paint(PLAIN, &label);
        let bar = "█".repeat((count * room).div_ceil(most) as usize);
        let bar = console.paint(NOTABLE, &bar);
        writeln!(console.raw(), "  {label}  {count:>digits$}  {bar}")?;
    }
    Ok(())
}
