//! Times whole processes against an empty Rust program, interleaved in one run. `docs/performance.md` has the method.
//!
//! `cargo bench` runs everything; `cargo bench -- hooks` or `-- audit` runs one part.
#![expect(clippy::print_stdout, reason = "the figures are the benchmark's output")]

mod fixture;

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use fixture::{Fixture, program};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 600;
const RECORDS: usize = 1_000_000;
const COMMAND: &str =
    "cd src && cargo test --all 2>&1 | tail -20; git status --short > /dev/null && grep -rn \"total\" .";

struct Case {
    name: &'static str,
    hook: &'static str,
    event: Value,
    /// What its reply must hold; an empty one must be empty.
    reply: &'static str,
}

fn cases() -> Vec<Case> {
    let case = |name, hook, reply, event| Case { name, hook, event, reply };
    let write = json!({"file_path": "ROOT/src/export.rs", "content": "pub fn export() {}\n".repeat(40)});
    let prompt = "rename total to subtotal in src/app.rs and its callers, then run the tests";
    vec![
        case(
            "`pre-tool`, Write",
            "pre-tool",
            "",
            json!({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": write}),
        ),
        case(
            "`pre-tool`, compound Bash",
            "pre-tool",
            "",
            json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": COMMAND}}),
        ),
        case(
            "`post-tool`",
            "post-tool",
            "",
            json!({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": write, "tool_response": write}),
        ),
        case("`user-prompt`", "user-prompt", "", json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt})),
        case(
            "`session-start`",
            "session-start",
            "Task ",
            json!({"hook_event_name": "SessionStart", "source": "compact"}),
        ),
        case(
            "`stop`, advancing",
            "stop",
            "block",
            json!({"hook_event_name": "Stop", "last_assistant_message": "Done. TASK_COMPLETE"}),
        ),
    ]
}

fn main() -> Result<()> {
    let wanted = |part: &str| {
        let mut parts = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).peekable();
        parts.peek().is_none() || parts.any(|given| given == part)
    };
    let scratch = tempfile::tempdir()?;
    let large = Fixture::new(&scratch.path().join("large"), RECORDS, 1000, 100 << 20)?;
    if wanted("hooks") {
        hooks(&build_empty(scratch.path())?, &Fixture::new(&scratch.path().join("small"), 0, 0, 0)?, &large)?;
    }
    if wanted("audit") {
        audit(&Fixture::new(&scratch.path().join("tenth"), RECORDS / 10, 0, 0)?, &large)?;
    }
    Ok(())
}

/// Built by plain `rustc`, so that nothing in this package's build settings slows or speeds it.
fn build_empty(folder: &Path) -> Result<PathBuf> {
    let (source, empty) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/hooks/empty.rs"), folder.join("empty"));
    let built = Command::new("rustc")
        .args(["--edition=2024", "-Copt-level=3", "-Cstrip=symbols", "-o"])
        .args([&empty, &source])
        .status()?;
    if built.success() { Ok(empty) } else { Err("the empty program did not build".into()) }
}

/// From spawn to exit, with the reply.
fn time(mut command: Command, input: &[u8]) -> Result<(Duration, String)> {
    let started = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no stdin")?.write_all(input)?;
    let output = child.wait_with_output()?;
    let elapsed = started.elapsed();
    if output.status.success() {
        Ok((elapsed, String::from_utf8(output.stdout)?))
    } else {
        Err(format!("{command:?} failed").into())
    }
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

/// Peak resident memory in MB, by GNU time where there is one.
fn peak_memory(fixture: &Fixture, program: &Path, arguments: &[&str], input: &[u8]) -> String {
    let report = fixture.root.with_extension("memory");
    let measure = || -> Result<f64> {
        let mut command = fixture.command(Path::new("/usr/bin/time"));
        command.args(["-f", "%M", "-o"]).args([&report, program]).args(arguments);
        time(command, input)?;
        Ok(fs::read_to_string(&report)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    };
    measure().map_or("needs GNU time".into(), |megabytes| format!("{megabytes:.1} MB"))
}

fn hooks(empty: &Path, small: &Fixture, large: &Fixture) -> Result<()> {
    println!(
        "| Case | Median | Against the empty program | With the large history | Peak memory |\n|---|---|---|---|---|"
    );
    for case in cases() {
        let runs = [(small, empty.to_owned()), (small, program(case.hook)), (large, program(case.hook))];
        let mut times = [const { Vec::new() }; 3];
        for round in 0..ROUNDS {
            if round % fixture::TASKS_PER_RUN == 0 {
                [small, large].iter().try_for_each(|fixture| fixture.restart())?;
            }
            // Each takes each place in the order equally often.
            for (index, (fixture, executable)) in runs.iter().enumerate().cycle().skip(round % 3).take(3) {
                let (elapsed, reply) = time(fixture.command(executable), &fixture.payload(&case.event))?;
                if index > 0 && !(reply.contains(case.reply) && reply.is_empty() == case.reply.is_empty()) {
                    return Err(format!("{} answered {reply:?}", case.name).into());
                }
                times.get_mut(index).into_iter().for_each(|times| times.push(elapsed));
            }
        }
        small.restart()?;
        let memory = peak_memory(small, &program(case.hook), &[], &small.payload(&case.event));
        let [empty, small, large] = times.map(median);
        println!(
            "| {} | {small:.2} ms | {:.2}x of {empty:.2} ms | {:.2}x | {memory} |",
            case.name,
            small / empty,
            large / small
        );
    }
    Ok(())
}

fn audit(tenth: &Fixture, large: &Fixture) -> Result<()> {
    let ours = program("ccc-hook");
    let filter = ["audit", "--reason", "forced_approval", "--format", "jsonl"];
    let jq = ["-c", r#"select(.event == "bypass" and .reason == "forced_approval")"#, ".ccc-audit.jsonl"];
    let run = |fixture: &Fixture, executable: &Path, arguments: &[&str]| {
        let mut command = fixture.command(executable);
        command.args(arguments);
        time(command, b"")
    };
    println!(
        "\n| Command, on {RECORDS} records | Median | Against a tenth of the records | Peak memory |\n|---|---|---|---|"
    );
    for arguments in [&filter[..], &["audit"], &["audit", "verify"]] {
        let pairs = (0..5).map(|_| Ok((run(large, &ours, arguments)?.0, run(tenth, &ours, arguments)?.0)));
        let (all, some): (Vec<_>, Vec<_>) = pairs.collect::<Result<_>>()?;
        let (all, memory) = (median(all), peak_memory(large, &ours, arguments, b""));
        println!("| `{}` | {all:.0} ms | {:.1}x | {memory} |", arguments.join(" "), all / median(some));
    }
    let pairs = (0..3).map(|_| {
        let ((theirs, their_lines), (mine, my_lines)) =
            (run(large, Path::new("jq"), &jq)?, run(large, &ours, &filter)?);
        if their_lines == my_lines { Ok((theirs, mine)) } else { Err("the two filters disagree".into()) }
    });
    match pairs.collect::<Result<(Vec<_>, Vec<_>)>>() {
        Ok((theirs, mine)) => println!("\nFiltering is {:.0}x as fast as jq.", median(theirs) / median(mine)),
        Err(error) => println!("\nNot compared with jq: {error}."),
    }
    Ok(())
}
