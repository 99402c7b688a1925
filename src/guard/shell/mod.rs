//! Walks a script as a shell would, running nothing and noting what each step would do.

mod environment;
mod expand;
mod paths;
mod simple;
mod touch;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use environment::{Environment, Place};
pub use expand::unescape;
pub use touch::Touch;

use super::findings::Findings;
use super::syntax::{self, Step};
use super::words::UNKNOWN;
use super::{Effect, Reading, Site, Tamper};
use crate::model::risk::Risk;

/// For all parsing in one call. After it the lexer reads on, and the disk is no longer consulted.
const DEADLINE: Duration = Duration::from_millis(250);
const MAX_DEPTH: usize = 12;
const MAX_SUBSHELLS: usize = 64;
const MAX_LOOP_STEPS: usize = 512;
const MAX_OUTPUT_BYTES: usize = 1 << 16;
/// The bytes that variables, braces, loops and pipes may repeat, beyond twice the command's length.
const FUEL: usize = 1 << 20;

pub struct Shell<'a> {
    pub site: &'a Site<'a>,
    pub findings: Findings<'a>,
    pub env: Environment,
    /// The branch that the command has switched to.
    pub branch: Option<String>,
    /// The scripts to read when the one that set them ends.
    pub traps: Vec<String>,
    /// The files that the command has written, with what it put there.
    written: Vec<(PathBuf, String)>,
    deadline: Instant,
    depth: usize,
    fuel: usize,
    /// Whether something reads what the current script prints.
    captured: bool,
}

/// The text that flows between the commands of one script.
#[derive(Default)]
struct Streams {
    /// What the last command piped on.
    pipe: Option<String>,
    /// What has been printed since the last group began.
    printed: String,
}

impl<'a> Shell<'a> {
    pub fn new(site: &'a Site<'a>) -> Self {
        Self {
            site,
            findings: Findings::new(site.root),
            env: Environment::new(site.cwd),
            branch: None,
            traps: Vec::new(),
            written: Vec::new(),
            deadline: Instant::now() + DEADLINE,
            depth: 0,
            fuel: FUEL,
            captured: false,
        }
    }

    pub fn finish(self) -> Reading {
        self.findings.finish()
    }

    /// Notes an effect. Of what happens on another machine, only the dangers are ours to know.
    pub fn add(&mut self, effect: Effect, rule: &'static str) {
        let travels = matches!(effect, Effect::Risk(_) | Effect::ProductionData | Effect::Unknown);
        if travels || self.env.place == Place::Here {
            self.findings.add(effect, rule);
        }
    }

    pub fn risk(&mut self, risk: Risk, rule: &'static str) {
        self.add(Effect::Risk(risk), rule);
    }

    pub fn tamper(&mut self, tamper: Tamper, rule: &'static str) {
        if matches!(self.env.place, Place::Here | Place::Mounted) {
            self.findings.add(Effect::Tamper(tamper), rule);
        }
    }

    pub fn unknown(&mut self) {
        self.add(Effect::Unknown, "unknown");
    }

    /// Reads a whole command.
    pub fn command(&mut self, command: &str) {
        self.fuel += 2 * command.len();
        self.script(command);
    }

    /// Reads a script in the current scope, and returns what it prints.
    ///
    /// At the limit of nesting the script is read once more with its quotes and brackets taken out,
    /// so that whatever they hold counts as run.
    pub fn script(&mut self, script: &str) -> String {
        let flattened;
        let script = if self.depth + 1 < MAX_DEPTH {
            script
        } else {
            self.unknown();
            flattened =
                script.replace("$(", "(").replace(['\'', '"', '\\'], "").replace(['(', ')', '`', '{', '}'], "\n");
            &flattened
        };
        let mut streams = Streams::default();
        self.deeper(|shell| {
            let inherited = shell.traps.len();
            shell.walk(&mut syntax::steps(script, shell.deadline), &mut streams);
            for trap in shell.traps.split_off(inherited) {
                shell.script(&trap);
            }
        });
        streams.printed
    }

    /// Reads something that cannot change the current folder or variables.
    pub fn subshell<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.env.clone();
        let result = read(self);
        self.env = outer;
        result
    }

    /// Reads something nested; none if the limit is reached. All recursion passes through here.
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.unknown();
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        Some(result)
    }

    /// Takes `bytes` from the fuel, if that much is left.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let left = self.fuel.checked_sub(bytes);
        self.fuel = left.unwrap_or(self.fuel);
        left.is_some()
    }

    fn walk<'t>(&mut self, steps: &mut dyn Iterator<Item = Step<'t>>, streams: &mut Streams) {
        let mut outer = Vec::new();
        while let Some(step) = steps.next() {
            match step {
                Step::Run(simple) => self.simple(&simple, streams),
                Step::Enter if outer.len() < MAX_SUBSHELLS => {
                    outer.push(self.env.clone());
                    if !self.captured {
                        streams.printed.clear();
                    }
                }
                Step::Leave => {
                    if let Some(scope) = outer.pop() {
                        self.env = scope;
                    }
                }
                Step::For(name, words) => {
                    let values: Vec<_> = words.iter().flat_map(|word| self.fields(word)).collect();
                    self.env.set(name, UNKNOWN);
                    if self.depth < MAX_DEPTH / 2 {
                        self.repeat(name, &values, &loop_body(steps), streams);
                    }
                }
                Step::Enter | Step::While | Step::Done => {}
            }
        }
    }

    /// Reads a loop's body once for each value; once in all when the fuel runs out.
    fn repeat(&mut self, name: &str, values: &[String], body: &[Step], streams: &mut Streams) {
        let cost: usize = body.iter().map(weight).sum();
        let mut values = values.iter().map(String::as_str);
        let mut value = values.next().unwrap_or(UNKNOWN);
        loop {
            self.env.set(name, value);
            self.deeper(|shell| shell.walk(&mut body.iter().cloned(), streams));
            match values.next() {
                Some(next) if self.spend(cost) => value = next,
                Some(_) => return self.unknown(),
                None => return,
            }
        }
    }
}

fn loop_body<'t>(steps: &mut dyn Iterator<Item = Step<'t>>) -> Vec<Step<'t>> {
    let mut open = 1;
    let inside = |step: &Step| {
        match step {
            Step::For(..) | Step::While => open += 1,
            Step::Done => open -= 1,
            _ => {}
        }
        open > 0
    };
    steps.take(MAX_LOOP_STEPS).take_while(inside).collect()
}

/// What it costs to read a step again.
fn weight(step: &Step) -> usize {
    let length = |words: &[&str]| words.iter().map(|word| word.len() + 1).sum::<usize>();
    64 + match step {
        Step::Run(simple) => {
            let texts = simple.redirects.iter().map(|redirect| match redirect {
                syntax::Redirect::Word { target: text, .. } | syntax::Redirect::Heredoc { body: text, .. } => {
                    text.len()
                }
            });
            length(&simple.words) + texts.sum::<usize>()
        }
        Step::For(_, words) => length(words),
        _ => 0,
    }
}
