//! `interview start`: its options, and what the project's files say about the topic.

use std::path::Path;

use clap::Args;

use crate::cli::required;
use crate::disk::files;
use crate::disk::git::Git;
use crate::interview::discovery::{self, Brief};
use crate::interview::rounds::Opening;
use crate::model::{Method, Profile, Result, redact, text};
use crate::{guard, request};

#[derive(Debug, Args)]
pub struct Start {
    /// What the person asked for
    #[arg(required = true)]
    topic: Vec<String>,
    /// How thorough to be [default: by the task's size]
    #[arg(long, value_enum, ignore_case = true)]
    profile: Option<Profile>,
    /// The same as --profile quick
    #[arg(long, conflicts_with_all = ["profile", "deep"])]
    quick: bool,
    /// The same as --profile deep
    #[arg(long, conflicts_with = "profile")]
    deep: bool,
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    method: Method,
    /// The work builds on existing code [default: by what the project holds]
    #[arg(long)]
    brownfield: bool,
    /// The work starts from nothing
    #[arg(long, conflicts_with = "brownfield")]
    greenfield: bool,
    /// Socratic only: once the spec is approved, return to ultrawork without asking for a lane
    #[arg(long)]
    from_ultrawork: bool,
}

impl Start {
    pub fn opening(&self, root: &Path) -> Result<Opening> {
        let topic = redact::for_storage(&text::one_line(&required(&self.topic, "TOPIC")?), 300);
        let related = related_files(root, &topic);
        let mut top_level = files::list(root);
        top_level.retain(|name| !name.starts_with('.') && !guard::is_build_folder(name));

        let has_code = top_level.iter().any(|name| !is_documentation(name));
        let looks_brownfield = !related.is_empty() || (self.method == Method::Socratic && has_code);
        let mut survey = Vec::new();
        for file in related {
            survey.push(format!("Likely touchpoint: {file}"));
        }
        if !top_level.is_empty() {
            let listing = format!("At the top: {}", top_level.join(", "));
            survey.push(redact::for_storage(&listing, 400));
        }
        Ok(Opening {
            slug: discovery::free_slug(&topic, |slug| topic_at(root, self.method, slug)),
            topic,
            method: self.method,
            profile: match self {
                Self { quick: true, .. } => Some(Profile::Quick),
                Self { deep: true, .. } => Some(Profile::Deep),
                _ => self.profile,
            },
            brownfield: self.brownfield || (looks_brownfield && !self.greenfield),
            from_ultrawork: self.from_ultrawork,
            survey,
        })
    }
}

/// The files that the topic names, and a few that mention its symbols or belong to its components.
fn related_files(root: &Path, topic: &str) -> Vec<String> {
    let named = request::read(topic).topic.files.into_iter();
    let mut related: Vec<_> = named.filter(|file| root.join(file).exists()).collect();
    // These are only hints, so a project without git does without them.
    if let Ok(files) = Git::at(root).files_naming(&discovery::symbols(topic)) {
        related.extend(files.into_iter().take(5));
    }
    if let Ok(files) = Git::at(root).run(&["ls-files", "-z"]) {
        let components = discovery::components(topic);
        let of_components = files
            .split_terminator('\0')
            .filter(|path| discovery::is_part_of_any(path, &components));
        related.extend(of_components.take(5).map(str::to_owned));
    }
    related
}

fn is_documentation(name: &str) -> bool {
    name.ends_with(".md") || name.starts_with("LICENSE") || name == "docs"
}

/// The topic of the interview that has this slug, or none if the slug is free. It is empty for a
/// brief that is consumed or invalid, so that no topic reuses that slug.
fn topic_at(root: &Path, method: Method, slug: &str) -> Option<String> {
    let text = files::read_small(&root.join(discovery::brief_path(method, slug)))?;
    match serde_json::from_str::<Brief>(&text) {
        Ok(brief) if !brief.is_consumed() => Some(brief.topic.unwrap_or_default()),
        _ => Some(String::new()),
    }
}
