//! The `pre-tool` hook.

fn main() -> std::process::ExitCode {
    ccc_hook::pre_tool()
}
