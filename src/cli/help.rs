//! The first page of `--help`, with the commands grouped by who uses them.

use clap::CommandFactory;

use super::commands::Cli;

const GROUPS: [(&str, &str); 6] = [
    ("Setting up", "init doctor config trust uninstall"),
    (
        "Your work",
        "start status approve reject decide report run review audit backups",
    ),
    (
        "When it is stuck or in the way",
        "pause resume defer skip allow autonomy park cancel explain",
    ),
    (
        "For the agent",
        "interview tasks question prove verify assume escalate handoff",
    ),
    (
        "For CI, git and your shell",
        "check pre-push statusline completions man",
    ),
    ("Help", "help"),
];

/// The parser of the command line, with the grouped help page.
pub fn command() -> clap::Command {
    let command = Cli::command();
    let mut groups = String::new();
    for (title, names) in GROUPS {
        groups += &format!("{title}:\n");
        for name in names.split(' ') {
            let subcommand = command.find_subcommand(name);
            let about = match subcommand.and_then(clap::Command::get_about) {
                Some(about) => about.to_string(),
                // Clap adds `help` only when it builds the command.
                None => "Show a command's flags, and an example".to_owned(),
            };
            groups += &format!("  {name:12} {about}\n");
        }
        groups.push('\n');
    }
    command.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} \
         {{usage}}\n\n{groups}Options:\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_is_in_one_group() {
        let mut command = Cli::command();
        command.build();
        let mut all: Vec<_> = command
            .get_subcommands()
            .map(clap::Command::get_name)
            .collect();
        let mut grouped: Vec<_> = GROUPS
            .iter()
            .flat_map(|(_, names)| names.split(' '))
            .collect();
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, all);
    }
}
