//! `ccc-hook run`, with a stand-in client that takes a set time over each task.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::{Result, time};

const TASKS: usize = 12;
const SECONDS_PER_TASK: u32 = 5;

pub fn print_figures(scratch: &Path, build: &Path) -> Result<()> {
    let client = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/runner/claude.sh");
    symlink(client, build.join("claude"))?;
    let night = |files, jobs, delay| {
        let root = scratch.join(format!("night-{files}-{jobs}-{delay}"));
        Night { root: &root, build }.run(files, jobs, delay)
    };
    let alone = night(100, 1, SECONDS_PER_TASK)?.total;
    let together = night(100, 4, SECONDS_PER_TASK)?.total;
    println!(
        "\n{TASKS} tasks of {SECONDS_PER_TASK} s take {alone:.1} s with one job, and {:.2} of that with four.",
        together / alone
    );
    let small = night(5_000, 1, 0)?.between_tasks;
    let large = night(50_000, 1, 0)?.between_tasks;
    println!(
        "Between tasks, 50,000 files take {large:.2} s, which is {:.1}x what 5,000 take.",
        large / small
    );
    Ok(())
}

/// In seconds.
struct Times {
    total: f64,
    /// The median from one prompt to the next.
    between_tasks: f64,
}

struct Night<'a> {
    root: &'a Path,
    build: &'a Path,
}

impl Night<'_> {
    fn run(&self, files: usize, jobs: u32, delay: u32) -> Result<Times> {
        let home = self.root.with_extension("home");
        fs::create_dir(&home)?;
        fs::write(home.join("script"), "")?;
        fs::write(
            home.join("usually"),
            format!("date +%s.%N >> ~/times; sleep {delay}; finish"),
        )?;
        for number in 0..files {
            let folder = self.root.join(format!("src/part{}", number / 100));
            fs::create_dir_all(&folder)?;
            fs::write(
                folder.join(format!("{number}.py")),
                format!("x = {number}\n"),
            )?;
        }
        let tasks = String::from_iter((1..=TASKS).map(|number| format!("- [ ] Step {number}\n")));
        fs::write(self.root.join("tasks.md"), format!("## Wave 1\n\n{tasks}"))?;
        let prepare = "git init -q -b main && git config user.name Dev && git config user.email dev@example.com
            ccc-hook init && git add . && git commit -q -m begin && git checkout -q -b feature
            ccc-hook start Steps --quick && ccc-hook tasks tasks.md";
        time(self.shell(prepare), b"")?;
        let (total, _) = time(self.shell(&format!("ccc-hook run --jobs {jobs}")), b"")?;

        let times = fs::read_to_string(home.join("times"))?;
        let times: Vec<f64> = times.lines().filter_map(|line| line.parse().ok()).collect();
        if times.len() != TASKS {
            return Err(format!("{} prompts for {TASKS} tasks", times.len()).into());
        }
        let mut gaps: Vec<_> = times
            .iter()
            .zip(times.iter().skip(1))
            .map(|(one, next)| next - one)
            .collect();
        gaps.sort_by(f64::total_cmp);
        Ok(Times {
            total: total.as_secs_f64(),
            between_tasks: gaps.get(gaps.len() / 2).copied().unwrap_or(f64::NAN),
        })
    }

    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command
            .args(["-ec", script])
            .current_dir(self.root)
            .env_clear();
        command.env("HOME", self.root.with_extension("home"));
        command.env(
            "PATH",
            format!("{}:/usr/local/bin:/usr/bin:/bin", self.build.display()),
        );
        command
    }
}
