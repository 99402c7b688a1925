//! Stands in for Git for Windows under wine. Copied to `git.exe`, it runs the `git` of the Linux around it, and so on.
//!
//! Wine can start a Linux program, but can neither wait for it nor give it a pipe. So all goes through files.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> io::Result<()> {
    let folder = env::temp_dir().join(format!("from-linux-{}", process::id()));
    // A process of the same number may have been killed before it could tidy up.
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder)?;
    io::copy(&mut io::stdin(), &mut File::create(folder.join("in"))?)?;
    let code = run(&folder)?;
    let (out, err) = (fs::read(folder.join("out"))?, fs::read(folder.join("err"))?);
    fs::remove_dir_all(&folder)?;
    io::copy(&mut &out[..], &mut io::stdout())?;
    io::copy(&mut &err[..], &mut io::stderr())?;
    process::exit(code)
}

fn run(folder: &Path) -> io::Result<i32> {
    let script = folder.join("run");
    fs::write(&script, script_for(folder)?)?;
    let mut shell = Command::new(r"Z:\bin\sh");
    shell.arg(for_linux(&script.to_string_lossy())).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.spawn()?;

    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Ok(Ok(code)) = fs::read_to_string(folder.join("code")).map(|code| code.trim().parse()) {
            return Ok(code);
        }
        thread::sleep(Duration::from_millis(3));
    }
    Err(io::ErrorKind::TimedOut.into())
}

fn script_for(folder: &Path) -> io::Result<String> {
    let is_passed_on = |name: &str| name.starts_with("GIT_") || name == "HOME" || name == "EMAIL";
    let variables = env::vars().filter(|(name, _)| is_passed_on(name));
    let variables: Vec<_> = variables.map(|(name, value)| format!("{name}={}", word(&value))).collect();
    let arguments: Vec<_> = env::args().skip(1).map(|argument| word(&argument)).collect();
    Ok(format!(
        "cd {}\n(cd {} && env -i PATH=/usr/local/bin:/usr/bin:/bin {} {} {}) <in >out 2>err\necho $? >part\nmv part code\n",
        word(&folder.to_string_lossy()),
        word(&env::current_dir()?.to_string_lossy()),
        variables.join(" "),
        word(&env::current_exe()?.file_stem().unwrap_or_default().to_string_lossy()),
        arguments.join(" "),
    ))
}

fn word(text: &str) -> String {
    format!("'{}'", for_linux(text).replace('\'', r"'\''"))
}

/// Wine's drive Z: is the root of Linux.
fn for_linux(text: &str) -> String {
    match text.split_once(r"Z:\") {
        Some((before, path)) => format!("{before}/{}", path.replace('\\', "/")),
        None => text.to_owned(),
    }
}
