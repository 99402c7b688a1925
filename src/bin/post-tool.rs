//! The `post-tool` hook.

fn main() -> std::process::ExitCode {
    ccc_hook::post_tool()
}
