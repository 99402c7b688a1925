//! Lists in JSON: Task Master's `tasks.json`, with or without tags, and ralph's `prd.json`.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::order::{self, Stated};
use super::{Form, LeftOut, LeftOutReason, Listed, Listing, Unreadable, has_checkpoint, title};

/// The keys under which a list stands.
const LISTS: [&str; 6] = [
    "tasks",
    "userStories",
    "user_stories",
    "stories",
    "features",
    "items",
];
const CRITERIA: [&str; 3] = ["acceptanceCriteria", "acceptance_criteria", "acceptance"];
const NEEDS: [&str; 3] = ["dependencies", "dependsOn", "depends_on"];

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

impl Tag {
    fn has_open_tasks(&self) -> bool {
        self.tasks
            .iter()
            .any(|(_, task)| !is_done(task) && !is_set_aside(task))
    }

    fn first_line(&self) -> usize {
        self.tasks.first().map_or(1, |(line, _)| *line)
    }
}

/// Of several tags, the first that has open tasks is read, and `master` comes first.
pub fn read(text: &str) -> Result<Listing, Unreadable> {
    let mut tags = tags(text.trim_start_matches('\u{feff}'))?;
    tags.sort_by_key(|tag| {
        (
            !tag.has_open_tasks(),
            tag.name != "master",
            tag.first_line(),
        )
    });
    let (chosen, others) = tags.split_first().ok_or(Unreadable::NoTasks)?;
    let mut listing = Listing {
        tasks: Vec::new(),
        form: Form::Json,
        left_out: Vec::new(),
    };
    let mut tasks = Vec::from_iter(&chosen.tasks);
    // ralph takes the story with the lowest number first.
    if tasks
        .iter()
        .all(|(_, task)| task.get("priority").is_some_and(Value::is_u64))
    {
        tasks.sort_by_key(|(_, task)| task.get("priority").and_then(Value::as_u64));
    }
    for (line, task) in tasks {
        if is_set_aside(task) {
            listing.left_out.push(LeftOut {
                line: *line,
                count: 1,
                why: LeftOutReason::SetAside,
            });
        } else {
            listing.tasks.push(listed(task, &chosen.name, *line)?);
        }
    }
    for tag in others {
        listing.left_out.push(LeftOut {
            line: tag.first_line(),
            count: tag.tasks.len(),
            why: LeftOutReason::OtherTag {
                tag: tag.name.clone(),
            },
        });
    }
    Ok(listing)
}

/// The acceptance criteria of all the stories. None unless the text is JSON.
pub fn criteria(text: &str) -> Option<Vec<String>> {
    let tags = tags(text.trim_start_matches('\u{feff}')).ok()?;
    let tasks = tags
        .iter()
        .flat_map(|tag| &tag.tasks)
        .filter(|(_, task)| !is_set_aside(task));
    Some(
        tasks
            .flat_map(|(_, task)| texts(task, &CRITERIA))
            .map(str::to_owned)
            .collect(),
    )
}

/// The texts of the lists that have these names.
fn texts<'a>(task: &'a Value, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let items = names
        .iter()
        .filter_map(|name| task.get(name)?.as_array())
        .flatten();
    items.filter_map(Value::as_str)
}

/// The tags that have tasks. A file without tags has one with no name.
fn tags(text: &str) -> Result<Vec<Tag>, Unreadable> {
    let whole: &RawValue = serde_json::from_str(text).map_err(|error| Unreadable::NotJson {
        line: error.line(),
        cause: error.to_string(),
    })?;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut tags = Vec::new();
    let mut objects = vec![(String::new(), whole)];
    if raw_tasks(whole).is_none() {
        objects.extend(
            fields(whole)
                .into_iter()
                .filter(|(_, raw)| raw.get().starts_with('{')),
        );
    }
    for (name, object) in objects {
        let mut tasks = Vec::new();
        for raw in raw_tasks(object).unwrap_or_default() {
            // A raw value is a slice of the text.
            let offset = raw
                .get()
                .as_ptr()
                .addr()
                .saturating_sub(text.as_ptr().addr());
            let line = line_ends.partition_point(|end| *end < offset) + 1;
            tasks.push((line, serde_json::from_str(raw.get()).unwrap_or_default()));
        }
        if !tasks.is_empty() {
            tags.push(Tag { name, tasks });
        }
    }
    Ok(tags)
}

fn raw_tasks(object: &RawValue) -> Option<Vec<&RawValue>> {
    let mut fields = fields(object);
    let list = LISTS
        .iter()
        .find_map(|name| fields.remove(*name))
        .unwrap_or(object);
    serde_json::from_str(list.get()).ok()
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
    match task.get("passes").and_then(Value::as_bool) {
        Some(passes) => passes,
        None => matches!(field(task, "status"), "done" | "complete" | "completed"),
    }
}

fn is_set_aside(task: &Value) -> bool {
    matches!(
        field(task, "status"),
        "cancelled" | "canceled" | "deferred" | "skipped"
    )
}

fn details(task: &Value) -> impl Iterator<Item = String> {
    let filled = DETAILS
        .into_iter()
        .filter(|(name, _)| !field(task, name).is_empty());
    filled.map(|(name, label)| format!("{label}{}", field(task, name)))
}

/// A task's own status counts, as in Task Master. Its subtasks are details.
fn listed(task: &Value, tag: &str, line: usize) -> Result<Listed, Unreadable> {
    let mut names = ["title", "name", "description"]
        .into_iter()
        .map(|name| field(task, name));
    let written = names
        .find(|name| !name.is_empty())
        .ok_or(Unreadable::Untitled { line })?;
    let mut lines = vec![written.to_owned()];
    lines.extend(details(task).filter(|detail| detail != written));
    lines.extend(
        texts(task, &["steps"])
            .chain(texts(task, &CRITERIA))
            .map(|item| format!("- {item}")),
    );
    let subtasks = task.get("subtasks").and_then(Value::as_array);
    for subtask in subtasks.into_iter().flatten() {
        if is_set_aside(subtask) {
            continue;
        }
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
        stated: Stated {
            id: task.get("id").map(id),
            needs: NEEDS
                .iter()
                .find_map(|name| task.get(name)?.as_array())
                .map(|needs| needs.iter().map(id).collect()),
        },
        line,
    })
}

/// A subtask's ID stands for its task.
fn id(written: &Value) -> String {
    let written = written.to_string();
    order::id(
        written
            .trim_matches('"')
            .split('.')
            .next()
            .unwrap_or_default(),
    )
}
