//! The names of our own files, executables and commands.

pub const STATE_FILE: &str = ".ccc-state.json";
pub const LOG_FILE: &str = ".ccc-audit.jsonl";
pub const LOCK_FILE: &str = ".ccc-state.lock";
pub const PREFERENCES_FILE: &str = ".ccc-preferences.yaml";

/// The agent's notes from one task to the next.
pub const PROGRESS_FILE: &str = ".ccc-progress.md";
/// Who may approve, in OpenSSH's format for allowed signers. It lies at the top of the repository.
pub const SIGNERS_FILE: &str = ".ccc-signers";

/// The key that signs a user's approvals, and its folder among the data that we keep for them.
pub const KEY_FILE: &str = "ccc-receipt-key";
pub const KEY_FOLDER: &str = "keys";

/// The four files that we keep in a project's root.
pub const FILES: [&str; 4] = [STATE_FILE, LOG_FILE, LOCK_FILE, PREFERENCES_FILE];

/// The command line's executable, which is also the plugin's name.
pub const PROGRAM: &str = "ccc-hook";

/// The skill through which a person gives our commands in a session.
pub const COMMAND_SKILL: &str = "ccc";

/// The argument with which the prompt hook hands a typed `/ccc` to the command line's executable.
pub const SLASH_COMMAND: &str = "slash-command";

/// The variable that tells our executables which project they serve.
pub const ROOT_VARIABLE: &str = "CCC_PROJECT_ROOT";

/// The commands that refuse the agent, each by its leading words.
pub const PEOPLE_ONLY: &[&[&str]] = &[
    &["allow"],
    &["approve"],
    &["autonomy", "on"],
    &["cancel"],
    &["config", "set"],
    &["decide"],
    &["defer"],
    &["park"],
    &["reject"],
    &["resume"],
    &["run"],
    &["review"],
    &["skip"],
    &[SLASH_COMMAND],
    &["trust"],
    &["uninstall"],
];

/// The commands that only report or update our own records, and so need no permission prompt. Each
/// is given by its leading words.
pub const BOOKKEEPING: &[&[&str]] = &[
    &["assume"],
    &["audit"],
    &["autonomy", "off"],
    &["autonomy", "status"],
    &["check"],
    &["config", "schema"],
    &["config", "show"],
    &["doctor"],
    &["escalate"],
    &["explain"],
    &["handoff"],
    &["help"],
    &["interview"],
    &["pause"],
    &["prove"],
    &["question"],
    &["report"],
    &["start"],
    &["status"],
    &["statusline"],
    &["tasks"],
];

/// Adds the missing ones of our patterns, and `more`, to the text of an ignore file. The `*` covers
/// the files that are set aside next to the state and the log.
pub fn with_ignores(mut ignored: String, more: Option<String>) -> String {
    let mut wanted = vec![
        format!("{STATE_FILE}*"),
        format!("{LOG_FILE}*"),
        LOCK_FILE.to_owned(),
        PROGRESS_FILE.to_owned(),
    ];

    wanted.extend(more);
    wanted.retain(|pattern| !ignored.lines().any(|line| line.trim() == pattern));
    if !wanted.is_empty() {
        let gap = match ignored.chars().last() {
            None => "",
            Some('\n') => "\n",
            Some(_) => "\n\n",
        };
        ignored += &format!("{gap}# {PROGRAM}\n{}\n", wanted.join("\n"));
    }
    ignored
}

/// Whether the word is `/ccc`, or a plugin's `/NAME:ccc`.
pub fn is_slash_command(word: &str) -> bool {
    word.strip_prefix('/')
        .is_some_and(|command| command.rsplit(':').next() == Some(COMMAND_SKILL))
}

/// One of the five executables that the host runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    SessionStart,
    UserPrompt,
    PreTool,
    PostTool,
    Stop,
}

impl Hook {
    pub const ALL: [Self; 5] = [
        Self::SessionStart,
        Self::UserPrompt,
        Self::PreTool,
        Self::PostTool,
        Self::Stop,
    ];

    /// The executable's name, without `.exe`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::SessionStart => "session-start",
            Self::UserPrompt => "user-prompt",
            Self::PreTool => "pre-tool",
            Self::PostTool => "post-tool",
            Self::Stop => "stop",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|hook| hook.name() == name)
    }
}

/// Whether a file of this name is the state, the log, the lock or the agent's notes.
pub fn is_working_file(name: &str) -> bool {
    [STATE_FILE, LOG_FILE, LOCK_FILE, PROGRESS_FILE]
        .iter()
        .any(|ours| name.starts_with(ours))
}

/// [`is_working_file`], for a path that is written with `/`.
pub fn is_working_path(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(is_working_file)
}

/// What brings a backup back, from any folder.
pub fn restore_command(id: &str) -> String {
    format!("{PROGRAM} backups restore {id}")
}

/// Where the two methods of interviewing keep their documents.
pub const INTERVIEW_FOLDERS: [&str; 2] = [".oh-my-pi", ".oh-no"];

/// `path` is from the project's folder.
pub fn is_in_interview_folder(path: &str) -> bool {
    path.split('/')
        .next()
        .is_some_and(|top| INTERVIEW_FOLDERS.contains(&top))
}
