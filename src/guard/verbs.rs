//! What a tool that no table describes is asked to do, by the words in its subcommands' place.

use super::args::{Args, is_option, is_switch};
use super::words::mentions;
use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// What is costly to lose.
pub const COSTLY_RESOURCES: &str = "repo repository project database db table schema bucket \
    cluster namespace instance volume stack deployment service app site domain zone user account \
    organization org collection index indices dataset secret release backup snapshot worker \
    function resource record data object stream queue topic vault server";
/// What is made again in a moment, or lives only on this machine.
const CHEAP_RESOURCES: &str = "cache label comment reaction tag alias config configuration context \
    profile plugin extension completion hook session task subtask todo note bookmark draft lock \
    log temp tmp dep dependency package toolchain worktree simulator emulator window pane tab \
    cookie breakpoint mcp skill";
/// What says who may do what.
const ACCESS: &str = "firewall acl iam rbac role permission policy policies accesslist allowlist \
    whitelist dbuser member membership collaborator rolebinding admin apikey grant";

const DESTROYS: &str = "delete del destroy purge drop wipe terminate erase truncate nuke teardown \
    undeploy deprovision decommission deregister unregister expunge";
/// These destroy only a costly resource: `indices clear`, but not `screen clear`.
const EMPTIES: &str = "clear reset prune flush empty clean";
const REMOVES: &str = "rm remove";
const GRANTS: &str = "grant revoke authorize authorise invite";
const CHANGES: &str = "add create set update replace patch put attach detach assign allow append \
    edit modify bind write apply open";
/// After one of these, the words are its subject: `search delete`, `help destroy`.
const ONLY_LOOKS: &str = "list ls get show describe view read cat search find query grep help man \
    docs doc explain info status logs history check test lint plan diff validate verify preview \
    inspect why complete say ask type fill press click";

const SCAFFOLDS: &str = "new init scaffold generate gen codegen prebuild eject add create install";
const CODE: &str = "migration migrations component module controller seed seeder";

/// How many words may be subcommands.
const MAX_SUBCOMMANDS: usize = 5;

/// The lower-case words of a call's subcommands: `apps:destroy` and `add-rule` have two each.
pub struct Verbs<'a> {
    words: Vec<String>,
    /// How many of the words the first subcommand has.
    in_first: usize,
    args: Args<'a>,
}

impl<'a> Verbs<'a> {
    /// Reads the subcommands of `args`, which end at the first operand that is no plain word.
    pub fn of(args: Args<'a>) -> Self {
        let mut verbs = Self {
            words: Vec::new(),
            in_first: 0,
            args,
        };

        for subcommand in operands(args)
            .take_while(|word| may_be_subcommand(word))
            .take(MAX_SUBCOMMANDS)
        {
            let subcommand = subcommand.to_ascii_lowercase();
            let words: Vec<_> = subcommand
                .split(['-', '_', ':', '.'])
                .map(str::to_owned)
                .collect();
            // After a verb it is only a name: `bucket delete logs`.
            if words
                .first()
                .is_some_and(|word| is_listed(ONLY_LOOKS, word))
            {
                let changing_verbs = [DESTROYS, REMOVES, EMPTIES, CHANGES, GRANTS, SCAFFOLDS];
                if !changing_verbs.iter().any(|list| verbs.has(list)) {
                    verbs.words.clear();
                }
                break;
            }
            if verbs.words.is_empty() {
                verbs.in_first = words.len();
            }
            verbs.words.extend(words);
        }
        verbs
    }

    /// Counts a verb in the program's own name, as `kafka-delete-records` has.
    pub fn with_program(mut self, program: &str) -> Self {
        if program.contains('-') {
            let verbs = program
                .split(['-', '.'])
                .skip(1)
                .filter(|word| is_listed(DESTROYS, word));
            self.words.extend(verbs.map(str::to_owned));
        }
        self
    }

    /// The risk of doing this to something that is not local. In production even a cheap resource
    /// counts.
    pub fn risk(&self, in_production: bool) -> Option<Risk> {
        if self.changes_access() {
            Some(Risk::Permission)
        } else if self.mirrors()
            || (self.destroys() && (in_production || !self.is_about_cheap_resource()))
        {
            Some(Risk::Delete)
        } else {
            None
        }
    }

    /// Whether it makes or installs files, as `new site` and `migration:create` do.
    pub fn scaffolds(&self) -> bool {
        let first = self.words.get(..self.in_first).unwrap_or_default();
        let leads = match first {
            // Alone, `install` sets up the tool itself.
            [verb] if verb == "install" => operands(self.args).count() > 1,
            words => words.iter().any(|word| is_listed(SCAFFOLDS, word)),
        };
        // A sentence is the title of a ticket or a note.
        let has_sentence = self.args.iter().any(|word| word.contains(' '));
        let sets_up_a_shell = self
            .args
            .iter()
            .any(|word| is_listed("bash zsh fish nushell powershell", word));
        let is_elsewhere = sets_up_a_shell
            || self.args.has("-g --global --check --list")
            || self.args.iter().any(is_url);
        (leads || (self.has(SCAFFOLDS) && self.has(CODE))) && !has_sentence && !is_elsewhere
    }

    fn destroys(&self) -> bool {
        // With nothing before it, `remove` is a package manager's.
        let removes_a_kind = self
            .words
            .iter()
            .skip(1)
            .any(|word| is_listed(REMOVES, word));
        let is_forced =
            self.args.has("--force --confirm --yes --recursive") || self.args.iter().any(is_url);
        let is_costly = self.names(COSTLY_RESOURCES);
        self.has(DESTROYS)
            || self.words.iter().any(|word| is_destroying_compound(word))
            || (self.words.is_empty()
                && operands(self.args).next().is_none()
                && self.args.has("--delete --destroy"))
            || (self.has(REMOVES) && (removes_a_kind || is_costly || is_forced))
            || (self.has(EMPTIES) && is_costly)
    }

    /// Whether the word beside the verb names a cheap resource. A later one is only a name:
    /// `bucket delete logs`.
    fn is_about_cheap_resource(&self) -> bool {
        let object = match self.words.iter().position(|word| is_removing_verb(word)) {
            Some(0) => self.words.get(1),
            Some(at) => self.words.get(at - 1),
            None => None,
        };
        object.is_some_and(|object| is_among(CHEAP_RESOURCES, object))
    }

    /// Whether it copies a folder and removes what the source lacks.
    fn mirrors(&self) -> bool {
        self.has("sync mirror rsync") && self.args.iter().any(is_delete_option)
    }

    fn changes_access(&self) -> bool {
        let opens_to_all = self
            .args
            .iter()
            .any(|word| word.contains("0.0.0.0/0") || word.contains("::/0"));
        let gives_a_role = self
            .args
            .values("--role --roles")
            .any(|role| mentions("admin administrator owner", role));
        self.has(GRANTS)
            || (self.has(CHANGES) && (self.names(ACCESS) || opens_to_all || gives_a_role))
    }

    fn has(&self, verbs: &str) -> bool {
        self.words.iter().any(|word| is_listed(verbs, word))
    }

    fn names(&self, nouns: &str) -> bool {
        self.words.iter().any(|word| is_among(nouns, word))
    }
}

/// Whether the word, or its singular, is one of the nouns.
pub fn is_among(nouns: &str, word: &str) -> bool {
    is_listed(nouns, word)
        || word
            .strip_suffix('s')
            .is_some_and(|singular| is_listed(nouns, singular))
}

fn may_be_subcommand(word: &str) -> bool {
    word.len() <= 48
        && (word.starts_with(|c: char| c.is_ascii_lowercase()) || word.starts_with("Delete"))
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte))
        && (!word.contains('.')
            || word
                .split('.')
                .skip(1)
                .any(|part| is_listed(SCAFFOLDS, part)))
}

fn is_removing_verb(word: &str) -> bool {
    is_listed(DESTROYS, word) || is_listed(REMOVES, word) || is_listed(EMPTIES, word)
}

/// Whether the word joins a destroying verb to its object, as `deletebucket` and `dropdb` do.
fn is_destroying_compound(word: &str) -> bool {
    after_verb("delete destroy truncate", word)
        .is_some_and(|object| object.len() > 2 && object != "ing")
        || after_verb("drop purge", word).is_some_and(|object| is_among(COSTLY_RESOURCES, object))
}

fn after_verb<'a>(verbs: &str, word: &'a str) -> Option<&'a str> {
    verbs.split(' ').find_map(|verb| word.strip_prefix(verb))
}

fn is_delete_option(word: &str) -> bool {
    (word.starts_with("--delete") || is_listed("--del --remove --prune --purge", word))
        && !word.ends_with("=false")
}

fn is_url(word: &str) -> bool {
    word.contains("://")
}

/// The words before `--` that are neither options nor could be an option's value.
fn operands(args: Args<'_>) -> impl Iterator<Item = &str> {
    let mut may_be_a_value = false;
    args.iter()
        .take_while(|word| *word != "--")
        .filter(move |word| {
            let is_operand = !is_option(word) && !may_be_a_value;
            may_be_a_value = is_option(word) && !word.contains('=') && !is_switch(word);
            is_operand
        })
}
