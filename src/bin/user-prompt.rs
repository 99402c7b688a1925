//! The `user-prompt` hook.

fn main() -> std::process::ExitCode {
    ccc_hook::user_prompt()
}
