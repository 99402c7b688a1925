//! The `session-start` hook.

fn main() -> std::process::ExitCode {
    ccc_hook::session_start()
}
