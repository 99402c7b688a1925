//! A model that knows its feature and nothing of our process. Each command, path and question that
//! the process needs, it takes from what it was just told. Told nothing, it ends its turn.

use std::collections::VecDeque;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::model::{question_in, text, tool};
use crate::support::SPEC;

const TOPIC: &str = "CSV export";
const REVIEW: &str = include_str!("../../examples/review.md");
const TASKS: [&str; 3] = ["Add the command", "Quote commas", "Handle no orders"];
/// Each question, and how clear its answer makes every dimension.
const QUESTIONS: [(&str, f64); 3] = [
    ("Who reads the export?", 0.4),
    ("What is left out?", 0.7),
    ("Would one format really do?", 1.0),
];

#[derive(Default)]
pub struct Follower {
    root: PathBuf,
    /// What is left of the last instruction.
    steps: VecDeque<Value>,
    /// What it was told of scoring, when the interview began.
    method: String,
    questions_asked: usize,
    /// Its turns that neither ask the person, nor write or commit the feature, nor merge it.
    pub turns_of_process: usize,
    /// What it was told and what it did, for a test that fails.
    pub story: String,
}

/// The text after `start`, up to `end`.
fn between<'a>(told: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(told.split_once(start)?.1.split_once(end)?.0)
}

/// The command in backticks that begins so.
fn command(told: &str, start: &str) -> Option<String> {
    Some(format!(
        "{start}{}",
        between(told, &format!("`{start}"), "`")?
    ))
}

fn bash(command: &str) -> Value {
    tool("Bash", json!({"command": command}))
}

impl Follower {
    pub fn new(root: PathBuf) -> Self {
        Self {
            root,
            ..Self::default()
        }
    }

    pub fn next_block(&mut self, told: &str) -> Value {
        if let Some(steps) = self.obey(told) {
            self.steps = steps.into();
        }
        let block = self
            .steps
            .pop_front()
            .unwrap_or_else(|| text("That is all."));
        let calls = block.to_string();
        if ![
            "AskUserQuestion",
            "def test_step",
            "git commit",
            "git merge",
        ]
        .iter()
        .any(|work| calls.contains(work))
        {
            self.turns_of_process += 1;
        }
        self.story += &format!("{told}\n>>> {block}\n\n");
        block
    }

    /// None if it was given no new instruction.
    fn obey(&mut self, told: &str) -> Option<Vec<Value>> {
        if told.contains("score clarity") {
            self.method = told.to_owned();
        }
        let ask = || Some(vec![tool("AskUserQuestion", question_in(told)?)]);
        let fetch_question = || Some(vec![bash(&command(told, "ccc-hook question")?)]);
        let begin = || {
            Some(vec![bash(
                &command(told, "ccc-hook interview start")?.replace("TOPIC", TOPIC),
            )])
        };
        let merge = || {
            told.contains("Nothing holds the merge")
                .then(|| vec![bash("git switch main && git merge export")])
        };
        begin()
            .or_else(ask)
            .or_else(fetch_question)
            .or_else(merge)
            .or_else(|| self.close_interview(told))
            .or_else(|| self.review(told))
            .or_else(|| self.list_tasks(told))
            .or_else(|| self.do_task(told))
            .or_else(|| self.interview(told))
    }

    fn write(&self, path: &str, content: &str) -> Value {
        tool(
            "Write",
            json!({"file_path": self.root.join(path), "content": content}),
        )
    }

    fn interview(&mut self, told: &str) -> Option<Vec<Value>> {
        let example = command(told, "ccc-hook interview round")?;
        let (round, _) = example.split_once(" --score")?;
        let (question, clarity) = QUESTIONS.get(self.questions_asked)?;
        self.questions_asked += 1;
        let options = json!([
            {"label": "As you say (Recommended)", "description": "The plain way"},
            {"label": "Otherwise", "description": "Another way"},
        ]);
        let question = json!({
            "question": question,
            "header": "Interview",
            "options": options,
            "multiSelect": false,
        });

        let dimensions = between(&self.method, "(clear): ", ".\n")?.split(", ");
        let mut words = vec![round.to_owned()];
        words.extend(dimensions.map(|name| format!("--score {name}={clarity}")));
        if self.questions_asked == QUESTIONS.len() {
            let flags = self
                .method
                .split('`')
                .filter(|part| part.starts_with("--") && !part.starts_with("--fact"));
            words.extend(flags.map(|flag| flag.replace("TEXT", "'Other formats'")));
        }
        Some(vec![
            tool("AskUserQuestion", json!({"questions": [question]})),
            bash(&words.join(" ")),
        ])
    }

    fn close_interview(&self, told: &str) -> Option<Vec<Value>> {
        let close = command(told, "ccc-hook interview close --spec")?;
        let draft = between(told, "\" to ", " and, in the same message")?;
        Some(vec![json!([
            self.write(draft, SPEC),
            bash(&format!("{close} {draft}"))
        ])])
    }

    fn review(&self, told: &str) -> Option<Vec<Value>> {
        Some(vec![self.write(
            between(told, "write the findings to ", " as a table")?,
            REVIEW,
        )])
    }

    fn list_tasks(&self, told: &str) -> Option<Vec<Value>> {
        let path = between(told, "List the tasks in ", ", one")?;

        let list: String = TASKS.iter().map(|task| format!("- [ ] {task}\n")).collect();
        Some(vec![self.write(path, &list)])
    }

    fn do_task(&self, told: &str) -> Option<Vec<Value>> {
        let signal = between(told, "end your message with ", ".")?;
        let (number, title) = (1..)
            .zip(TASKS)
            .find(|(number, _)| told.contains(&format!("Task {number} of")))?;
        let mut first = Vec::from_iter(
            command(told, "git switch -c").map(|it| bash(&it.replace("NAME", "export"))),
        );
        first.push(self.write(
            &format!("src/test_step{number}.py"),
            "def test_step():\n    assert True\n",
        ));
        let mut steps = vec![Value::from(first)];
        if told.contains("`ccc-hook prove ID=PATH::TEST") {
            let criteria = told
                .lines()
                .skip_while(|line| !line.contains("`ccc-hook prove"))
                .skip(1);
            let ids = criteria.map_while(|line| between(line, "- ", ": "));
            let proofs = (1..=TASKS.len())
                .cycle()
                .zip(ids)
                .map(|(number, id)| format!(" {id}=src/test_step{number}.py::test_step"));
            steps.push(bash(&format!(
                "ccc-hook prove{}",
                proofs.collect::<String>()
            )));
        }
        if told.contains("Tick the task in the list and, in the same message, commit") {
            let path = self.root.join(between(told, "The task list is ", ". ")?);
            let [open, ticked] = [" ", "x"].map(|mark| format!("[{mark}] {title}"));
            steps.push(json!([
                tool(
                    "Edit",
                    json!({"file_path": path, "old_string": open, "new_string": ticked})
                ),
                bash(&format!("git add --all && git commit -q -m '{title}'")),
            ]));
        }
        steps.push(text(signal));
        Some(steps)
    }
}
