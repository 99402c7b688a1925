//! `audit stats`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::Filter;
use crate::cli::Console;
use crate::cli::styles::{NOTABLE, PLAIN, STRONG};
use crate::model::{Result, text};
use crate::say::{self, Voice};

/// How many days with bypasses are drawn, the latest.
const DAYS: usize = 31;
const LABEL_WIDTH: usize = 21;

/// Returns how many lines could not be read.
pub fn run(filter: &Filter, log: &Path, voice: Voice, console: &mut Console) -> Result<u64> {
    let (mut reasons, mut days) = (BTreeMap::new(), BTreeMap::new());
    let count = |counts: &mut BTreeMap<String, u64>, label: &str| match counts.get_mut(label) {
        Some(count) => *count += 1,
        None => drop(counts.insert(label.to_owned(), 1)),
    };
    let damaged = filter.scan(log, false, |entry, _| {
        count(&mut reasons, entry.reason);
        count(&mut days, text::head(entry.timestamp, 10));
        Ok(())
    })?;
    if reasons.is_empty() {
        return console
            .line(&voice.say(&super::nothing_found(filter, false)))
            .map(|()| damaged);
    }
    let total: u64 = reasons.values().sum();
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, count)| Reverse(*count));
    draw(console, &voice.say(&say::by_reason(total)), &reasons)?;
    let earlier = days.len().saturating_sub(DAYS);
    let which = if earlier > 0 {
        say::latest_days(DAYS)
    } else {
        "UTC".into()
    };
    draw(
        console,
        &voice.say(&say::by_day(which)),
        &Vec::from_iter(days.into_iter().skip(earlier)),
    )?;
    Ok(damaged)
}

fn draw(console: &mut Console, title: &str, counts: &[(String, u64)]) -> Result<()> {
    let most = counts.iter().map(|(_, count)| *count).max().unwrap_or(1);
    let digits = most.to_string().len();
    let room = console
        .width
        .unwrap_or(80)
        .saturating_sub(LABEL_WIDTH + digits + 6)
        .clamp(1, 40) as u64;
    let mut lines = vec![console.paint(STRONG, title)];
    for (label, count) in counts {
        let bar = "█".repeat((count * room).div_ceil(most) as usize);
        let label = console.paint(
            PLAIN,
            &text::padded(&text::fitted(label, LABEL_WIDTH), LABEL_WIDTH),
        );
        lines.push(format!(
            "  {label}  {count:>digits$}  {}",
            console.paint(NOTABLE, &bar)
        ));
    }
    Ok(writeln!(console.raw(), "{}", lines.join("\n"))?)
}
