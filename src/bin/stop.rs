//! The `stop` hook.

fn main() -> std::process::ExitCode {
    ccc_hook::stop()
}
