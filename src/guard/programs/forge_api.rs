//! The requests to a forge's API that move a branch.

use crate::guard::words::{UNKNOWN_MARK, contains_any, is_known, word};
use crate::model::ref_update::{Forge, Operation, Word};

/// A request whose method may change something.
pub struct ForgeRequest<'a> {
    pub method: &'a str,
    /// The URL or the endpoint, without its query.
    pub path: &'a str,
    /// The command's words and its input, any of which may hold the body.
    pub texts: Vec<&'a str>,
    pub is_github: bool,
}

impl ForgeRequest<'_> {
    /// How it would move a branch, if it would.
    pub fn operation(&self) -> Option<Operation> {
        let names: Vec<_> = self.path.split('/').collect();
        let (repository, resource) = self.repository_and_resource(&names)?;
        let forge = Forge {
            repository: repository
                .filter(|name| name.contains('/') && !name.contains([UNKNOWN_MARK, '{', ':'])),
            is_github: self.is_github,
        };
        let (branch, from) = match resource {
            ["graphql"] => return self.mutation(forge),
            [
                "pulls" | "merge_requests" | "pullrequests" | "pull-requests",
                number,
                "merge",
            ] if self.method != "DELETE" => {
                let which = Some(word(number));
                return Some(Operation::MergeRequest { forge, which });
            }
            ["merges"] => (
                Some(self.field_or_computed("base")),
                self.field_or_computed("head"),
            ),
            ["contents", _, ..] | ["repository", "files", ..] | ["repository", "commits"] => {
                (self.field("branch"), Word::Computed)
            }
            ["git", "refs", "heads", branch @ ..] if self.method != "DELETE" => {
                (Some(word(&branch.join("/"))), self.field_or_computed("sha"))
            }
            ["git", "refs"] => match self.field_or_computed("ref") {
                Word::Known(name) => (
                    Some(word(name.strip_prefix("refs/heads/")?)),
                    self.field_or_computed("sha"),
                ),
                Word::Computed => return None,
            },
            _ => return None,
        };
        Some(Operation::ForgeWrite {
            forge,
            branch,
            from,
        })
    }

    /// Splits the names in the path into the repository, if they give it, and what follows it.
    fn repository_and_resource<'n>(
        &self,
        names: &'n [&'n str],
    ) -> Option<(Option<String>, &'n [&'n str])> {
        let root = names.iter().position(|name| is_root(name));
        Some(match root.and_then(|at| names.get(at..)) {
            Some(["projects", _, "repos", _, rest @ ..]) => (None, rest),
            Some(["projects", id, rest @ ..]) => {
                (Some(id.replace("%2F", "/").replace("%2f", "/")), rest)
            }
            // One computed word may stand for both the owner and the name.
            Some([_, both, rest @ ..])
                if !is_known(both) && rest.first().is_some_and(|name| is_resource(name)) =>
            {
                (None, rest)
            }
            Some([_, owner, name, rest @ ..]) => (Some(format!("{owner}/{name}")), rest),
            _ if self.path.ends_with("graphql") => (None, ["graphql"].as_slice()),
            // A computed start may hide the repository.
            _ if !is_known(self.path) => {
                let resource = names.iter().position(|name| is_resource(name))?;
                (None, names.get(resource..)?)
            }
            _ => return None,
        })
    }

    fn mutation(&self, forge: Forge) -> Option<Operation> {
        const MERGES: &str =
            "mergePullRequest enablePullRequestAutoMerge enqueuePullRequest mergeRequestAccept";

        if self.contains_any(MERGES) {
            Some(Operation::MergeRequest {
                forge,
                which: Some(Word::Computed),
            })
        } else if self.contains_any("mergeBranch createCommitOnBranch updateRef commitCreate") {
            let branch = self.field_or_computed("base branchName branch");
            let from = self.field_or_computed("head oid");
            Some(Operation::ForgeWrite {
                forge,
                branch: Some(branch),
                from,
            })
        } else {
            None
        }
    }

    fn contains_any(&self, pieces: &str) -> bool {
        self.texts.iter().any(|text| contains_any(text, pieces))
    }

    fn field_or_computed(&self, keys: &str) -> Word {
        self.field(keys).unwrap_or(Word::Computed)
    }

    /// The value under the first of the `keys` that has one: as a field, in a query, in JSON or in
    /// GraphQL.
    fn field(&self, keys: &str) -> Option<Word> {
        let value = keys
            .split(' ')
            .find_map(|key| self.texts.iter().find_map(|text| value_in(text, key)))?;
        Some(if value.starts_with(['$', '@', '{']) {
            Word::Computed
        } else {
            word(value)
        })
    }
}

fn is_root(name: &str) -> bool {
    matches!(name, "repos" | "repositories" | "projects")
}

fn is_resource(name: &str) -> bool {
    matches!(
        name,
        "pulls" | "merge_requests" | "pullrequests" | "merges" | "contents" | "git"
    )
}

fn value_in<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.match_indices(key).find_map(|(at, _)| {
        let before = text.get(..at)?.trim_end();
        let after = text
            .get(at + key.len()..)?
            .trim_start_matches('"')
            .trim_start();
        let value = after
            .strip_prefix(['=', ':'])?
            .trim_start_matches(['"', ' ']);
        let begins_a_field = before.is_empty() || before.ends_with(['"', '?', '&', '{', ',', '=']);
        let value = value.split(['"', '&', ',', ' ', '}', '\n']).next()?;
        (begins_a_field && !value.is_empty()).then_some(value)
    })
}
