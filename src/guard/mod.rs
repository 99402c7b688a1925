//! What a tool call would do. Whether it may is for the hooks to decide.
//!
//! A command is cut into steps (`syntax`), which `shell` walks as a shell would, running nothing.
//! Each simple command is then read by the code for its program (`programs`) or looked up in the
//! tables (`rules`). The disk is seen only through [`Site::disk`].

mod args;
mod findings;
mod mcp;
mod own;
mod programs;
mod reading;
mod rules;
mod settings;
mod shell;
mod syntax;
#[cfg(test)]
mod tests;
mod tools;
mod words;

pub use reading::*;
use serde_json::Value;
use shell::Shell;

use crate::model::text::listed;

/// Reads a call of any tool. A tool that we do not know does nothing.
pub fn read_call(tool: &str, input: &Value, site: &Site) -> Reading {
    match tool {
        "Bash" | "Monitor" => read_command(tools::field(input, "command").unwrap_or_default(), site),
        _ => tools::read(tool, input, site),
    }
}

/// Reads a Bash command, in time proportional to its length.
pub fn read_command(command: &str, site: &Site) -> Reading {
    let mut shell = Shell::new(site);
    shell.command(command);
    programs::gatekeeper::note_bookkeeping(&mut shell, command);
    shell.finish()
}

/// Whether a folder of this name holds only what a build, a test run or an install makes again.
pub fn is_build_folder(name: &str) -> bool {
    const NAMES: &str = "target node_modules dist build out obj _build _site __pycache__ coverage htmlcov venv tmp \
        .venv .tmp .cache .next .nuxt .output .svelte-kit .astro .angular .turbo .vite .parcel-cache .docusaurus .expo \
        .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .nyc_output .ipynb_checkpoints .gradle \
        .build .dart_tool .terraform .serverless .aws-sam .stack-work .zig-cache .pnpm-store .sass-cache zig-out \
        cdk.out dist-newstyle bower_components storybook-static playwright-report test-results DerivedData Pods \
        CMakeFiles .wrangler .benchmarks mutants.out bazel-out bazel-bin TestResults blob-report allure-results";
    const VARIANTS: &str = "debug release dev test tests cov report reports asan tsan ubsan clang gcc arm x wasm \
        electron ssr esm cjs";
    let is_variant = |(stem, variant): (&str, &str)| {
        listed("build dist target coverage venv .venv", stem) && listed(VARIANTS, variant)
    };
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
    listed(NAMES, name)
        || listed("venv .venv build", unnumbered)
        || unnumbered.split_once(['-', '_']).is_some_and(is_variant)
        || (name.starts_with('.') && name.ends_with("cache"))
        || name.ends_with(".egg-info")
        || name.starts_with("cmake-build-")
}
