//! CI files. Versions, platforms, caches and added steps change all the time, and leave the checks
//! as they were.

use std::collections::HashSet;

use super::parts::code_lines;
use crate::model::patterns::wildcard;
use crate::model::text::is_listed;

const FILES: &str = ".github/workflows/*.y*ml .gitlab-ci.yml .circleci/config.yml .travis.yml \
    azure-pipelines.y*ml *appveyor.yml Jenkinsfile bitbucket-pipelines.yml .buildkite/*.yml \
    .drone.yml .woodpecker*.y*ml";
/// In the name of a workflow that does something other than check.
const CHORES: &str = "release publish deploy stale label lock pages docs dependabot issue triage";
/// Words that show a command to be a check.
const CHECKS: &str = "test tests check checks lint verify pytest unittest tox nox mypy ruff flake8 \
    jest vitest mocha eslint tsc clippy nextest vet rspec rake rubocop make just mvn mvnw gradle \
    gradlew";
/// Words that show a command to prepare for one.
const PREPARATIONS: &str = "install add get echo export upload rustup curl wget";
/// The keys whose value is a command.
const COMMAND_KEYS: &str = "run script command commands cmd ps sh bash pwsh args";
/// What lets a check fail unnoticed or not run, written without spaces.
const BYPASSES: &[&str] = &[
    "continue-on-error:true",
    "allow_failure:true",
    "if:false",
    "if:${{false}}",
    "when:never",
    "when:manual",
    "paths-ignore:",
    "PYTEST_ADDOPTS",
];

pub fn is_ci(path: &str) -> bool {
    let name = super::split(path).1;
    let is_chore =
        CHORES.split_whitespace().any(|chore| name.contains(chore)) && !name.contains("test");
    FILES.split_whitespace().any(|file| wildcard(file, path)) && !is_chore
}

/// Whether a command that checks is no longer among those `kept`, or a bypass was added.
pub fn changes_checks(
    before: &str,
    after: &str,
    commands: &[String],
    kept: &HashSet<String>,
) -> bool {
    let had = checks(before, commands);
    let adds_bypass = BYPASSES
        .iter()
        .any(|bypass| count(after, bypass) > count(before, bypass));
    let drops_trigger =
        !after.is_empty() && count(before, "pull_request") > 0 && count(after, "pull_request") == 0;
    !had.is_subset(kept) || (!had.is_empty() && (drops_trigger || adds_bypass))
}

fn count(text: &str, wanted: &str) -> usize {
    code_lines(text)
        .filter(|line| line.replace(' ', "").contains(wanted))
        .count()
}

/// The commands that check, without their spaces and quotes.
pub fn checks(text: &str, commands: &[String]) -> HashSet<String> {
    code_lines(text)
        .filter_map(command)
        .flat_map(|line| line.split("&&"))
        .filter(|line| is_check(line, commands))
        .map(|line| line.replace([' ', '"', '\''], ""))
        .collect()
}

fn is_check(line: &str, commands: &[String]) -> bool {
    let is_verify_command = commands
        .iter()
        .any(|command| line.contains(command.as_str()));
    (is_verify_command || has_word(line, CHECKS)) && !has_word(line, PREPARATIONS)
}

fn has_word(line: &str, list: &str) -> bool {
    line.split(|c: char| !c.is_alphanumeric())
        .any(|word| is_listed(list, word))
}

/// None for a line that is some other setting.
fn command(line: &str) -> Option<&str> {
    let line = line.trim().trim_start_matches("- ");
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    match first.strip_suffix(':') {
        Some(key) => is_listed(COMMAND_KEYS, key).then_some(rest),
        None => (!line.starts_with(['{', '$', '"', '\''])).then_some(line),
    }
}
