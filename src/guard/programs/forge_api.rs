//! The requests to a forge's API that move a branch.

use crate::guard::words::{HOLE, is_known, word};
use crate::model::ref_update::{Forge, Operation, Word};

/// A request that is no mere reading.
pub struct Request<'a> {
    pub method: &'a str,
    /// The URL or the endpoint, without its query.
    pub path: &'a str,
    /// The command's words and its input, any of which may hold the body.
    pub texts: Vec<&'a str>,
    pub is_github: bool,
}

impl Request<'_> {
    /// How it would move a branch, if it would.
    pub fn operation(&self) -> Option<Operation> {
        let names: Vec<_> = self.path.split('/').collect();
        let (repository, rest) = match names
            .iter()
            .position(|name| is_root(name))
            .and_then(|at| names.get(at..))
        {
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
            _ if !is_known(self.path) => (
                None,
                names.get(names.iter().position(|name| is_resource(name))?..)?,
            ),
            _ => return None,
        };
        let is_named = |name: &String| name.contains('/') && !name.contains([HOLE, '{', ':']);
        let forge = Forge {
            repository: repository.filter(is_named),
            is_github: self.is_github,
        };
        let from = |keys| self.field(keys).unwrap_or(Word::Computed);
        let (branch, from) = match rest {
            ["graphql"] => return self.mutation(forge),
            [
                "pulls" | "merge_requests" | "pullrequests" | "pull-requests",
                number,
                "merge",
            ] => {
                let which = Some(word(number));
                return (self.method != "DELETE")
                    .then_some(Operation::MergeRequest { forge, which });
            }
            ["merges"] => (Some(from("base")), from("head")),
            ["contents", _, ..] | ["repository", "files", ..] | ["repository", "commits"] => {
                (self.field("branch"), Word::Computed)
            }
            ["git", "refs", "heads", branch @ ..] if self.method != "DELETE" => {
                (Some(word(&branch.join("/"))), from("sha"))
            }
            ["git", "refs"] => match from("ref") {
                Word::Known(name) => (Some(word(name.strip_prefix("refs/heads/")?)), from("sha")),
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

    fn mutation(&self, forge: Forge) -> Option<Operation> {
        const MERGES: &str =
            "mergePullRequest enablePullRequestAutoMerge enqueuePullRequest mergeRequestAccept";
        let calls = |names: &str| {
            names
                .split(' ')
                .any(|name| self.texts.iter().any(|text| text.contains(name)))
        };
        if calls(MERGES) {
            Some(Operation::MergeRequest {
                forge,
                which: Some(Word::Computed),
            })
        } else if calls("mergeBranch createCommitOnBranch updateRef commitCreate") {
            let branch = self
                .field("base branchName branch")
                .unwrap_or(Word::Computed);
            let from = self.field("head oid").unwrap_or(Word::Computed);
            Some(Operation::ForgeWrite {
                forge,
                branch: Some(branch),
                from,
            })
        } else {
            None
        }
    }

    /// The value under the first of the `keys` that has one: as a field, in a query, in JSON or in GraphQL.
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
