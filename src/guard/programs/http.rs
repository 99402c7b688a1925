//! Requests to web APIs, made with `curl`, `gh api` and their like.

use super::forge_api::Request;
use crate::guard::args::Invocation;
use crate::guard::simulation::Shell;
use crate::guard::target::without_top_domain;
use crate::guard::words::{is_known, mentions, names_production, names_rehearsal};
use crate::model::risk::Risk;
use crate::model::text::listed;

const BODY: &str =
    "-d -f -F --data --data-raw --data-binary --json --field --raw-field --input --post-data";
const VALUED: &str =
    "-X -H -d -u -o -F -q --request --method --header --data --data-raw --data-binary --json";
const FORGE_VALUED: &str =
    "-X -H -f -F -q -t --method --header --field --raw-field --input --jq --template";

/// Notes what the call's request would do, if it makes one.
pub fn read(
    shell: &mut Shell,
    Invocation {
        program,
        args,
        input,
        ..
    }: Invocation,
) {
    let on_forge = listed("gh glab hub tea", program) && args.first() == "api";
    if !on_forge && !listed("curl wget http https xh", program) {
        return;
    }
    let spoken = args
        .iter()
        .find(|word| listed("GET POST PUT PATCH DELETE", word));
    let sends = if on_forge {
        args.has(BODY)
    } else {
        args.iter().any(|word| word != "-f" && listed(BODY, word))
    };
    let method = args
        .value("-X --request --method")
        .or(spoken)
        .unwrap_or(if sends { "POST" } else { "GET" });
    let method = method.to_ascii_uppercase();
    if listed("GET HEAD OPTIONS", &method) {
        return;
    }
    let mut operands = args.operands(if on_forge { FORGE_VALUED } else { VALUED });
    operands.extend(args.value("--url"));
    let url = operands
        .iter()
        .find(|word| (word.contains('/') && !word.contains(' ')) || **word == "graphql");
    let Some(url) = url else { return };
    let path = url.split('?').next().unwrap_or(url).trim_end_matches('/');
    let host = path
        .split("://")
        .last()
        .and_then(|rest| rest.split('/').next())
        .unwrap_or_default();
    let machine = without_top_domain(host.rsplit('@').next().unwrap_or_default());
    let says = |text: &str| {
        args.iter().chain([input]).any(|word| {
            word.replace(['"', ' '], "")
                .replace(':', "=")
                .contains(text)
        })
    };
    let under = |names: &str| path.split('/').any(|name| listed(names, name));

    let is_github = listed("gh hub", program) || host == "api.github.com";
    let query_file = args
        .iter()
        .find_map(|word| word.strip_prefix("query=@").or(word.strip_prefix('@')));
    let body = args
        .value("--input")
        .or(query_file)
        .and_then(|file| shell.content(file));
    let texts = args.iter().chain([input]).chain(body.as_deref()).collect();
    let is_forge = on_forge
        || !is_known(host)
        || mentions("api git github gitlab gitea bitbucket codeberg", path);
    let operation = Request {
        method: &method,
        path,
        texts,
        is_github,
    }
    .operation();
    if let Some(operation) = operation.filter(|_| is_forge) {
        if method == "DELETE" {
            shell.risk(Risk::Delete, "api-delete");
        }
        shell.land(operation, "api-merge");
    } else if path.ends_with("graphql") {
        // Its path says nothing of what it does.
    } else if on_forge || host == "api.github.com" {
        let opens = !under("issues pulls")
            && ["visibility=public", "private=false", "public=true"]
                .into_iter()
                .any(says);
        if under("collaborators protection rulesets memberships members keys permissions") {
            shell.risk(Risk::Permission, "api-access");
        } else if opens || (method == "POST" && path.ends_with("/pages")) {
            shell.risk(Risk::Public, "api-public");
        } else if method == "DELETE"
            && !under("comments labels reactions assignees requested_reviewers caches")
        {
            shell.risk(Risk::Delete, "api-delete");
        } else if path.ends_with("/releases") {
            shell.risk(Risk::Release, "api-release");
        }
    } else if names_production(host)
        || (is_known(host)
            && host.contains('.')
            && !names_rehearsal(machine)
            && !host.starts_with("0."))
    {
        if method == "DELETE" || under("_delete_by_query") {
            shell.risk(Risk::Delete, "api-delete");
        } else if mentions("deploy deploys", path) || under("build_hooks") {
            shell.risk(Risk::Deploy, "api-deploy");
        }
    }
}
