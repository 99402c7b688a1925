//! Walks a script as a shell would, running nothing and noting what each command would do.

mod environment;
mod expand;
mod file_ops;
mod git_steps;
mod losses;
mod paths;
mod simple;
mod walk;

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

pub use environment::{Environment, Machine};
pub use expand::unescape;
pub use file_ops::FileOp;
use git_steps::GitSteps;
pub use losses::Loss;
use walk::Streams;

use super::findings::Findings;
use super::words::TRUNCATED;
use super::{CallAnalysis, CallContext, Effect, Tamper};
use crate::model::risk::Risk;
use crate::shell::parse;

/// For all looking at the disk. It is long, so that a busy machine does not change a verdict.
const DISK_TIME: Duration = Duration::from_secs(10);
const MAX_LOOKUPS: usize = 8192;
const MAX_DEPTH: usize = 12;
/// How many bytes variables, braces, loops and pipes may repeat, beyond twice the command's length.
const BYTE_BUDGET: usize = 1 << 20;

/// The state of a simulated shell, and what has been found so far.
pub struct Shell<'a> {
    pub site: &'a CallContext<'a>,
    pub findings: Findings<'a>,
    pub env: Environment,
    /// The scripts to read when the one that set them ends.
    pub traps: Vec<String>,
    /// Whether the command has added to the stash or taken from it, so that its numbers have
    /// shifted.
    pub has_changed_stash: bool,
    /// The call has run `git add`, after which git throws new files away with the others.
    pub has_staged: bool,
    /// Where the call has moved something, and where that lies now, before the call.
    moves: Vec<(PathBuf, PathBuf)>,
    git: GitSteps,
    /// The files that the command has written, with what it put there.
    written: BTreeMap<PathBuf, Rc<str>>,
    began: Instant,
    lookups: Cell<usize>,
    is_cut_short: Cell<bool>,
    depth: usize,
    byte_budget: usize,
    /// Whether something reads what the current script prints.
    captured: bool,
}

impl<'a> Shell<'a> {
    pub fn new(site: &'a CallContext<'a>) -> Self {
        Self {
            site,
            findings: Findings::new(site.root),
            env: Environment::new(site.cwd, site.host.names().session_variable),
            traps: Vec::new(),
            git: GitSteps::default(),
            has_changed_stash: false,
            has_staged: false,
            moves: Vec::new(),
            written: BTreeMap::new(),
            began: Instant::now(),
            lookups: Cell::new(0),
            is_cut_short: Cell::new(false),
            depth: 0,
            byte_budget: BYTE_BUDGET,
            captured: false,
        }
    }

    pub fn finish(self) -> CallAnalysis {
        self.findings.finish(self.is_cut_short.get())
    }

    /// Notes that a quota or a deadline has kept something from being read. A person is then asked
    /// about the call.
    pub fn cut_short(&self) {
        self.is_cut_short.set(true);
    }

    /// Notes an effect. On another machine only risks, production data and unknown commands count.
    pub fn add(&mut self, effect: Effect, rule: &'static str) {
        let counts_anywhere = matches!(
            effect,
            Effect::Risk(_) | Effect::ProductionData | Effect::Unknown
        );
        if counts_anywhere || self.env.machine == Machine::Local {
            self.findings.add(self.in_this_checkout(effect), rule);
        }
    }

    pub fn risk(&mut self, risk: Risk, rule: &'static str) {
        self.add(Effect::Risk(risk), rule);
    }

    pub fn tamper(&mut self, tamper: Tamper, rule: &'static str) {
        if matches!(self.env.machine, Machine::Local | Machine::Mounted) {
            self.findings.add(Effect::Tamper(tamper), rule);
        }
    }

    pub fn unknown(&mut self) {
        self.add(Effect::Unknown, "unknown");
        if let Some(folder) = &self.env.cwd {
            self.findings.add_unknown_in(folder);
        }
    }

    /// Reads a whole command.
    pub fn command(&mut self, command: &str) {
        self.byte_budget += 2 * command.len();
        self.script(command);
    }

    /// Reads a script in the current environment, and returns what it prints.
    ///
    /// At the limit of nesting the script is read with its quotes and brackets taken out,
    /// so that whatever they hold counts as run.
    pub fn script(&mut self, script: &str) -> String {
        let mut script = Cow::Borrowed(script);
        if script.contains(TRUNCATED) {
            self.cut_short();
        }
        if self.depth + 1 >= MAX_DEPTH {
            self.cut_short();
            let unquoted = script.replace("$(", "(").replace(['\'', '"', '\\'], "");
            script = Cow::Owned(unquoted.replace(['(', ')', '`', '{', '}'], "\n"));
        }
        let mut streams = Streams::default();
        self.deeper(|shell| {
            let inherited = shell.traps.len();
            shell.walk(parse(&script), &mut streams);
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

    /// Reads something nested; none if the limit is reached. All recursion passes through here,
    /// except into blocks, whose depth the parser limits.
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.cut_short();
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        Some(result)
    }

    /// Takes `bytes` from the budget, if that much is left. Otherwise the reading is cut short.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let is_enough = bytes <= self.byte_budget;
        if is_enough {
            self.byte_budget -= bytes;
        } else {
            self.cut_short();
        }
        is_enough
    }
}
