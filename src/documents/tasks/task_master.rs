//! Task Master's `tasks.json`, with or without tags.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::{Form, LeftOut, Listed, Listing, Unreadable, Why, has_checkpoint, title};

/// The fields that the agent is shown after the title, with their labels.
const DETAILS: [(&str, &str); 3] = [
    ("description", ""),
    ("details", "Details: "),
    ("testStrategy", "Test strategy: "),
];

struct Tag {
    name: String,
    /// Each with its line.
    tasks: Vec<(usize, Value)>,
}

/// Of several tags, the first that has open tasks is read, and `master` comes first.
pub fn read(text: &str) -> Result<Listing, Unreadable> {
    let mut tags = tags(text.trim_start_matches('\u{feff}'))?;
    let has_open = |tag: &Tag| {
        tag.tasks
            .iter()
            .any(|(_, task)| !is_done(task) && !is_set_aside(task))
    };
    tags.retain(|tag| !tag.tasks.is_empty());
    tags.sort_by_key(|tag| {
        (
            !has_open(tag),
            tag.name != "master",
            tag.tasks.first().map(|(line, _)| *line),
        )
    });
    let (chosen, others) = tags.split_first().ok_or(Unreadable::NoTasks)?;
    let mut listing = Listing {
        tasks: Vec::new(),
        form: Form::TaskMaster,
        left_out: Vec::new(),
    };
    for (line, task) in &chosen.tasks {
        if is_set_aside(task) {
            listing.left_out.push(LeftOut {
                line: *line,
                count: 1,
                why: Why::SetAside,
            });
        } else {
            listing.tasks.push(listed(task, &chosen.name, *line)?);
        }
    }
    for tag in others {
        let line = tag.tasks.first().map_or(1, |(line, _)| *line);
        listing.left_out.push(LeftOut {
            line,
            count: tag.tasks.len(),
            why: Why::OtherTag {
                tag: tag.name.clone(),
            },
        });
    }
    Ok(listing)
}

/// A file without tags has one with no name.
fn tags(text: &str) -> Result<Vec<Tag>, Unreadable> {
    let whole: &RawValue = serde_json::from_str(text).map_err(|error| Unreadable::NotJson {
        line: error.line(),
        cause: error.to_string(),
    })?;
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let with_line = |task: &RawValue| {
        // A raw value is a slice of the text.
        let offset = task
            .get()
            .as_ptr()
            .addr()
            .saturating_sub(text.as_ptr().addr());
        (
            breaks.partition_point(|at| *at < offset) + 1,
            serde_json::from_str(task.get()).unwrap_or_default(),
        )
    };
    let tag = |(name, holder): (String, &RawValue)| {
        let tasks: Vec<&RawValue> =
            serde_json::from_str(fields(holder).remove("tasks")?.get()).ok()?;
        Some(Tag {
            name,
            tasks: tasks.into_iter().map(with_line).collect(),
        })
    };
    Ok(std::iter::once((String::new(), whole))
        .chain(fields(whole))
        .filter_map(tag)
        .collect())
}

fn fields(object: &RawValue) -> BTreeMap<String, &RawValue> {
    serde_json::from_str(object.get()).unwrap_or_default()
}

fn field<'a>(task: &'a Value, name: &str) -> &'a str {
    task.get(name)
        .and_then(Value::as_str)
        .unwrap_or_default()
        .trim()
}

fn is_done(task: &Value) -> bool {
    matches!(field(task, "status"), "done" | "completed")
}

fn is_set_aside(task: &Value) -> bool {
    matches!(field(task, "status"), "cancelled" | "canceled" | "deferred")
}

fn details(task: &Value) -> impl Iterator<Item = String> {
    let filled = DETAILS
        .into_iter()
        .filter(|(name, _)| !field(task, name).is_empty());
    filled.map(|(name, label)| format!("{label}{}", field(task, name)))
}

/// A task's own status counts, as in Task Master. Its subtasks are details.
fn listed(task: &Value, tag: &str, line: usize) -> Result<Listed, Unreadable> {
    let written = field(task, "title");
    if written.is_empty() {
        return Err(Unreadable::Untitled { line });
    }
    let mut lines = vec![written.to_owned()];
    lines.extend(details(task));
    for subtask in task
        .get("subtasks")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter(|it| !is_set_aside(it))
    {
        let tick = if is_done(subtask) { 'x' } else { ' ' };
        lines.push(format!(
            "- [{tick}] {}",
            subtask.as_str().unwrap_or_else(|| field(subtask, "title"))
        ));
        lines.extend(details(subtask).map(|detail| format!("  {}", detail.replace('\n', "\n  "))));
    }
    let text = lines.join("\n");
    let checkpoint = has_checkpoint(&text);
    Ok(Listed {
        title: title(written),
        text,
        section: tag.to_owned(),
        ticked: is_done(task),
        checkpoint,
        line,
    })
}
