//! Times whole processes against an empty Rust program, interleaved in one run. `docs/figures.md` has the method.
//!
//! `cargo bench` runs everything; `cargo bench -- hooks`, `-- audit` or `-- runner` runs one part. `CCC_BENCH_BUILD`
//! names a folder of executables to time in place of this build's, and `CCC_BENCH_OTHER` one to compare them with.
#![expect(
    clippy::print_stdout,
    reason = "the figures are the benchmark's output"
)]
#![expect(
    clippy::disallowed_methods,
    reason = "the variables are the benchmark's own"
)]

mod cases;
mod fixture;
#[cfg(unix)]
mod runner;

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fixture::{Fixture, History};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A multiple of the number of programs in a round.
const ROUNDS: usize = 600;
const RECORDS: usize = 1_000_000;
fn main() -> Result<()> {
    let wanted = |part: &str| {
        let mut parts = std::env::args()
            .skip(1)
            .filter(|argument| !argument.starts_with('-'))
            .peekable();
        parts.peek().is_none() || parts.any(|given| given == part)
    };
    let scratch = tempfile::tempdir()?;
    let own = || Path::new(env!("CARGO_BIN_EXE_ccc-hook")).with_file_name("");
    let built = std::env::var_os("CCC_BENCH_BUILD").map_or_else(own, PathBuf::from);
    let build = install(&built, &scratch.path().join("bin"))?;
    #[cfg(unix)]
    if wanted("runner") {
        runner::print_figures(scratch.path(), &build)?;
    }
    if !wanted("hooks") && !wanted("audit") {
        return Ok(());
    }
    let fixture = |name: &str, build: &Path, history| {
        Fixture::new(&scratch.path().join(name), build, history)
    };
    let history = History {
        records: RECORDS,
        sessions: 1000,
        workflows: 49,
        transcript_bytes: 100 << 20,
    };
    let large = fixture("large", &build, history)?;
    if wanted("hooks") {
        let other = std::env::var_os("CCC_BENCH_OTHER").map(|other| {
            fixture(
                "other",
                &install(other.as_ref(), &scratch.path().join("other-bin"))?,
                History::default(),
            )
        });
        let is_static =
            !String::from_utf8_lossy(&fs::read(build.join("stop"))?).contains("/ld-linux");
        let empties = [
            build_empty(scratch.path(), false)?,
            build_empty(scratch.path(), is_static)?,
        ];
        hooks(
            &empties,
            &fixture("small", &build, History::default())?,
            &large,
            other.transpose()?.as_ref(),
        )?;
    }
    if wanted("audit") {
        audit(
            &fixture(
                "tenth",
                &build,
                History {
                    records: RECORDS / 10,
                    ..History::default()
                },
            )?,
            &large,
        )?;
    }
    Ok(())
}

/// Copies the executables, as installing does. The file that a linker has just written is slower to load than a copy.
fn install(built: &Path, folder: &Path) -> Result<PathBuf> {
    fs::create_dir(folder)?;
    for name in [
        "ccc-hook",
        "session-start",
        "user-prompt",
        "pre-tool",
        "post-tool",
        "stop",
    ] {
        fs::copy(built.join(name), folder.join(name))?;
    }
    Ok(folder.to_owned())
}

/// Built by plain `rustc`, so that nothing in this package's build settings slows or speeds it.
fn build_empty(folder: &Path, is_static: bool) -> Result<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/hooks/empty.rs");
    let empty = folder.join(format!("empty-{is_static}"));
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--edition=2024", "-Copt-level=3", "-Cstrip=symbols", "-o"])
        .args([&empty, &source]);
    rustc.args(is_static.then_some("-Ctarget-feature=+crt-static"));
    if !rustc.status()?.success() {
        return Err("the empty program did not build".into());
    }
    let copy = empty.with_extension("copy");
    fs::copy(&empty, &copy)?;
    Ok(copy)
}

/// From spawn to exit, with the reply.
fn time(mut command: Command, input: &[u8]) -> Result<(Duration, String)> {
    let started = Instant::now();
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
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
    times
        .get(times.len() / 2)
        .map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

/// Peak resident memory in MB, by GNU time where there is one.
fn peak_memory(fixture: &Fixture, program: &Path, arguments: &[&str], input: &[u8]) -> String {
    let report = fixture.root.with_extension("memory");
    let measure = || -> Result<f64> {
        let mut command = fixture.command(Path::new("/usr/bin/time"));
        command
            .args(["-f", "%M", "-o"])
            .args([&report, program])
            .args(arguments);
        time(command, input)?;
        Ok(fs::read_to_string(&report)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    };
    measure().map_or("needs GNU time".into(), |megabytes| {
        format!("{megabytes:.1} MB")
    })
}

/// `empties` are the ordinary empty program, and one that is linked as ours is.
fn hooks(
    empties: &[PathBuf; 2],
    small: &Fixture,
    large: &Fixture,
    other: Option<&Fixture>,
) -> Result<()> {
    println!(
        "| Case | Median | Against empty | Against empty, linked alike | With the large history | Peak memory |"
    );
    println!("|---|---|---|---|---|---|");
    let projects: Vec<_> = [small, large].into_iter().chain(other).collect();
    for case in cases::all() {
        let mut runs: Vec<_> = empties
            .iter()
            .map(|empty| (small, empty.clone(), Vec::new()))
            .collect();
        runs.extend(
            projects
                .iter()
                .map(|project| (*project, project.program(case.hook), Vec::new())),
        );
        for round in 0..ROUNDS {
            if case.advances() && round % fixture::TASKS_PER_RUN == 0 {
                projects.iter().try_for_each(|project| project.restart())?;
            }
            for (project, executable, times) in &mut runs {
                let (elapsed, reply) =
                    time(project.command(executable), &project.payload(&case.event))?;
                let is_right =
                    reply.contains(case.reply) && reply.is_empty() == case.reply.is_empty();
                if !is_right && !empties.contains(executable) {
                    return Err(format!("{} answered {reply:?}", case.name).into());
                }
                times.push(elapsed);
            }
            // Each takes each place in the order equally often, and all are back in their places at the end.
            runs.rotate_left(1);
        }
        projects.iter().try_for_each(|project| project.restart())?;
        let memory = peak_memory(
            small,
            &small.program(case.hook),
            &[],
            &small.payload(&case.event),
        );
        let medians: Vec<_> = runs
            .into_iter()
            .map(|(_, _, times)| median(times))
            .collect();
        let [empty, alike, ours, with_history, others @ ..] = medians.as_slice() else {
            continue;
        };
        let compared = String::from_iter(
            others
                .iter()
                .map(|other| format!(" {:.2}x the other build |", ours / other)),
        );
        let ratios = [ours / empty, ours / alike, with_history / ours]
            .map(|ratio| format!("{ratio:.2}x"))
            .join(" | ");
        println!(
            "| {} | {ours:.2} ms | {ratios} | {memory} |{compared}",
            case.name
        );
    }
    Ok(())
}

fn audit(tenth: &Fixture, large: &Fixture) -> Result<()> {
    let ours = large.program("ccc-hook");
    let filter = ["audit", "--reason", "forced_approval", "--format", "jsonl"];
    let jq = [
        "-c",
        r#"select(.event == "bypass" and .reason == "forced_approval")"#,
        ".ccc-audit.jsonl",
    ];
    let run = |fixture: &Fixture, executable: &Path, arguments: &[&str]| {
        let mut command = fixture.command(executable);
        command.args(arguments);
        time(command, b"")
    };
    println!(
        "\n| Command, on {RECORDS} records | Median | Against a tenth of the records | Peak memory |\n|---|---|---|---|"
    );
    for arguments in [&filter[..], &["audit"], &["audit", "verify"]] {
        let pairs = (0..5).map(|_| {
            Ok((
                run(large, &ours, arguments)?.0,
                run(tenth, &ours, arguments)?.0,
            ))
        });
        let (all, some): (Vec<_>, Vec<_>) = pairs.collect::<Result<_>>()?;
        let (all, memory) = (median(all), peak_memory(large, &ours, arguments, b""));
        println!(
            "| `{}` | {all:.0} ms | {:.1}x | {memory} |",
            arguments.join(" "),
            all / median(some)
        );
    }
    let pairs = (0..3).map(|_| {
        let ((theirs, their_lines), (mine, my_lines)) = (
            run(large, Path::new("jq"), &jq)?,
            run(large, &ours, &filter)?,
        );
        if their_lines == my_lines {
            Ok((theirs, mine))
        } else {
            Err("the two filters disagree".into())
        }
    });
    match pairs.collect::<Result<(Vec<_>, Vec<_>)>>() {
        Ok((theirs, mine)) => println!(
            "\nFiltering is {:.0}x as fast as jq.",
            median(theirs) / median(mine)
        ),
        Err(error) => println!("\nNot compared with jq: {error}."),
    }
    Ok(())
}
