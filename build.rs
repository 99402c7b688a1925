//! Links release executables statically on GNU/Linux, where the C library allows it.
//!
//! A hook runs for about as long as the dynamic loader does, so doing without the loader is the largest saving
//! there is. `-C target-feature=+crt-static` would do it, but a package cannot ask `cargo install` for that.
//! Where a trial program does not link and run this way, the build is left dynamic.
#![expect(clippy::disallowed_methods, reason = "the environment is how Cargo talks to a build script")]

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=CCC_HOOK_DYNAMIC");
    let var = |name| env::var(name).unwrap_or_default();
    let is_native_release = var("PROFILE") == "release" && var("TARGET") == var("HOST");
    if is_native_release && var("TARGET").ends_with("-linux-gnu") && var("CCC_HOOK_DYNAMIC").is_empty() {
        for argument in static_arguments(Path::new(&var("OUT_DIR")), &var("RUSTC")).unwrap_or_default() {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

fn static_arguments(folder: &Path, rustc: &str) -> io::Result<Vec<String>> {
    // rustc asks for shared libraries by name. The linker finds these scripts first, and they name the archives.
    let c_library = "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)";
    for (name, script) in [("c", c_library), ("gcc_s", c_library), ("m", "INPUT(-l:libm.a)")] {
        fs::write(folder.join(format!("lib{name}.so")), script)?;
    }
    let arguments = vec![format!("-L{}", folder.display()), "-no-pie".into(), "-static".into()];

    let (source, trial) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()) }")?;
    let mut compile = Command::new(rustc);
    compile.arg(&source).arg("-o").arg(&trial).args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    compile.args(env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split_terminator('\x1f'));
    let works = compile.output()?.status.success() && Command::new(&trial).output()?.status.success();
    Ok(if works { arguments } else { Vec::new() })
}
