//! The versions of a project that lie between a change and its base, on which the experiments run.

use std::collections::{BTreeMap, HashSet};

use super::frameworks::Language;
use super::test_code::{Split, is_test_file};
use super::tokens::{self, TokenKind};
use super::{FileChange, is_code};
use crate::model::text::is_listed;

/// They say what is installed, and a copy has what the change installed.
const MANIFESTS: &str = "Cargo.toml Cargo.lock go.mod go.sum package.json package-lock.json \
    pnpm-lock.yaml yarn.lock uv.lock poetry.lock Gemfile Gemfile.lock";

/// No language reads this as code.
pub const NONSENSE: &str = ")]} this file is broken on purpose '\"\n";

/// How a file differs from what the change made of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Version {
    /// As the base has it, or absent if the base lacks it.
    OfBase,
    Text(String),
}

/// By the files' paths. If it is empty, it is the change itself.
pub type Variant = BTreeMap<String, Version>;

#[derive(Debug, Default)]
pub struct Variants {
    /// The change's tests and settings, on the base's source.
    pub old_source: Variant,
    /// The base's tests and settings, on the change's source.
    pub old_tests: Variant,
    /// The changed source cannot be read. If no test minds, the copy's source is not what runs.
    pub broken: Variant,
    /// What the change's source declares, and the base's does not.
    pub new_names: HashSet<String>,
}

impl Variants {
    /// `settings` are the files that change how the checks run. `proofs` hold named tests.
    pub fn of(files: &[FileChange], settings: &[&str], proofs: &[&str]) -> Self {
        let mut variants = Self::default();
        let mut old_names = HashSet::new();
        for file in files {
            let path = file.path.as_str();

            let holds_proof = proofs.contains(&path) && !path.ends_with(".rs");
            if is_test_file(path) || holds_proof || settings.contains(&path) {
                variants.old_tests.insert(path.into(), Version::OfBase);
            } else if !is_manifest(path) {
                let before = Split::of(path, file.before.as_deref().unwrap_or_default());
                let after = Split::of(path, file.after.as_deref().unwrap_or_default());
                old_names.extend(declared_names(path, &before.source));
                variants
                    .new_names
                    .extend(declared_names(path, &after.source));
                variants.add_source(file, &before, &after);
            }
        }
        variants.new_names.retain(|name| !old_names.contains(name));
        variants
    }

    fn add_source(&mut self, file: &FileChange, before: &Split, after: &Split) {
        let path = &file.path;
        let is_on_both_sides = file.before.is_some() && file.after.is_some();
        if !is_on_both_sides || before.tests == after.tests {
            self.old_source.insert(path.clone(), Version::OfBase);
        } else {
            self.old_tests.insert(path.clone(), joined(after, before));
            if before.has_source_of(after) {
                return;
            }
            self.old_source.insert(path.clone(), joined(before, after));
        }
        if is_code(path) && file.after.is_some() {
            self.broken
                .insert(path.clone(), Version::Text(NONSENSE.into()));
        }
    }
}

/// Whether the file says which packages are to be installed.
pub fn is_manifest(path: &str) -> bool {
    is_listed(MANIFESTS, path.rsplit('/').next().unwrap_or(path))
}

fn joined(source: &Split, tests: &Split) -> Version {
    Version::Text(format!("{}\n{}", source.source, tests.tests))
}

/// The functions, types and constants that the text declares. Local variables are left out.
pub(super) fn declared_names(path: &str, text: &str) -> HashSet<String> {
    const ANYWHERE: &str = "def class fn struct enum trait func function fun interface record";
    const AT_TOP_LEVEL: &str = "const static let var type mod";
    let Some(language) = Language::by_extension(path) else {
        return HashSet::new();
    };
    let tokens = tokens::read(text, language.syntax);
    let mut names: HashSet<_> = language
        .functions(&tokens)
        .map(|name| name.text.to_owned())
        .collect();
    for [first, second] in tokens.array_windows() {
        let is_top_level = first.indent == 0;
        if is_listed(ANYWHERE, first.text) || (is_top_level && is_listed(AT_TOP_LEVEL, first.text))
        {
            if second.kind == TokenKind::Word {
                names.insert(second.text.to_owned());
            }
        } else if is_top_level && first.starts_line && second.is(&["="]) {
            names.insert(first.text.to_owned());
        }
    }
    names
}
