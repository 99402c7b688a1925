//! The words that name what a command acts on: a context, a stage, a host.
//!
//! Any word may show the target to be production, since a mistake there costs only a confirmation.
//! Only these words may show that it is *not*, and never a path or an option's own name.

use super::args::{Args, is_option, is_switch};
use super::simulation::Environment;
use super::words::{mentions, names_non_production, names_production};
use crate::model::text::is_listed;
use crate::shell::substring::up_to;

/// Words in the name of an option, a setting or a variable that selects a target.
const SELECTORS: &str = "env environment profile stage context workspace project namespace target \
    url uri host hostname server endpoint address addr stack app cluster registry repository \
    remote site instance database db dbname group function service limit channel alias pghost \
    pgdatabase pgservice";
/// Words in the name of one that selects something else.
const OTHER_SELECTORS: &str =
    "file dir directory folder path root user password token node virtual";
const SHORT_SELECTORS: &str = "-n -e -s -a -h -H -S -r -t -p -P -g -d";
const FILE_ENDINGS: &str = "yaml yml json toml tfvars tfplan plan env sh sql conf cfg ini tf js ts \
    py rb zip tgz gz jar txt xml csv dump whl";
const MAX_NAME_BYTES: usize = 256;

/// Whether any word of the call, or a variable that the command has set, names production.
pub fn is_production(args: Args, env: &Environment) -> bool {
    let words = args
        .iter()
        .filter(|word| !word.contains(' '))
        .map(|word| up_to(word, MAX_NAME_BYTES));
    words.chain(env.targets()).any(names_production)
}

/// Whether the target is plainly one for trying things out, staging included.
pub fn is_non_production(args: Args, env: &Environment) -> bool {
    !is_production(args, env) && names(args, env).into_iter().any(names_non_production)
}

/// Whether the target is plainly local or for tests. Staging's data is worth keeping.
pub fn is_throwaway(args: Args, env: &Environment) -> bool {
    !is_production(args, env)
        && names(args, env)
            .into_iter()
            .any(|name| names_non_production(name) && !mentions("staging stage stg uat qa", name))
}

/// The names of targets among the arguments, and in the variables that the command has set.
pub fn names<'a>(args: Args<'a>, env: &'a Environment) -> Vec<&'a str> {
    let mut names = in_arguments(args.iter());
    for (variable, value) in env
        .variables()
        .filter(|(variable, _)| selects_target(variable))
    {
        if value.contains(' ') {
            names.extend(in_arguments(up_to(value, 1024).split(' ')));
        } else {
            names.extend(in_value(variable, value));
        }
    }
    names
}

fn in_arguments<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut option = None;
    for word in words {
        let before = option.take();
        let setting = word.split_once('=').filter(|(key, _)| !key.contains(':'));
        match (setting, before) {
            (Some((key, value)), _) => {
                // `-var=stage=dev` sets `stage`.
                let (key, value) = match value.split_once('=') {
                    Some(inner) if !value.contains("://") => inner,
                    _ => (key, value),
                };
                if selects_target(key) {
                    names.extend(in_value(key, value));
                }
            }
            _ if is_option(word) && is_switch(word) => {}
            _ if is_option(word) => option = Some(word),
            (None, Some(option)) if !selects_target(option) && !word.contains("://") => {}
            (None, option) => names.extend(in_value(option.unwrap_or_default(), word)),
        }
    }
    names
}

fn selects_target(key: &str) -> bool {
    is_listed(SHORT_SELECTORS, key) || (mentions(SELECTORS, key) && !mentions(OTHER_SELECTORS, key))
}

/// What a value names: of a URL its host and its database, of a login its host, and of a path
/// nothing.
fn in_value<'a>(key: &str, value: &'a str) -> Vec<&'a str> {
    let value = up_to(value, MAX_NAME_BYTES);
    if let Some((scheme, rest)) = value.split_once("://") {
        let rest = rest.split('?').next().unwrap_or_default();
        let rest = rest.rsplit('@').next().unwrap_or_default();
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        let has_database = mentions("postgres postgresql mysql mariadb mongodb", scheme);
        return if has_database {
            vec![without_top_domain(host), path]
        } else {
            vec![without_top_domain(host)]
        };
    }
    // A context or a stack may have slashes in its name.
    let may_have_slashes =
        mentions("context stack cluster", key) && !value.starts_with(['/', '.', '~']);
    let place = value.split_once(":/").map_or(value, |(host, _path)| host);
    let is_file = place
        .rsplit_once('.')
        .is_some_and(|(_, ending)| is_listed(FILE_ENDINGS, ending));
    if is_file
        || place.starts_with('.')
        || place.contains([' ', '\\'])
        || (place.contains('/') && !may_have_slashes)
    {
        return Vec::new();
    }
    vec![without_top_domain(
        place.rsplit('@').next().unwrap_or_default(),
    )]
}

/// The host without a `.dev` at its end, so that `fly.dev` is not taken for a development target.
pub fn without_top_domain(host: &str) -> &str {
    let name = host.split_once(".dev:").map_or(host, |(name, _port)| name);
    name.strip_suffix(".dev").unwrap_or(name)
}
