//! The command line.

fn main() -> std::process::ExitCode {
    ccc_hook::command_line()
}
