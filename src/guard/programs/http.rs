//! Requests to web APIs, made with `curl`, `gh api` and their like.

use super::forge_api::ForgeRequest;
use crate::guard::Effect;
use crate::guard::args::{Args, Invocation};
use crate::guard::simulation::Shell;
use crate::guard::target::without_top_domain;
use crate::guard::words::{
    contains_any, is_known, mentions, names_non_production, names_production,
};
use crate::model::ref_update::Operation;
use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// What a request says to have a forge merge once the checks pass.
const MERGES_LATER: &str = "enablePullRequestAutoMerge auto_merge merge_when_pipeline_succeeds";

const BODY: &str =
    "-d -f -F --data --data-raw --data-binary --json --field --raw-field --input --post-data";
const VALUED: &str =
    "-X -H -d -u -o -F -q --request --method --header --data --data-raw --data-binary --json";
const FORGE_VALUED: &str =
    "-X -H -f -F -q -t --method --header --field --raw-field --input --jq --template";

/// Notes what the call's request would do, if it makes one.
pub fn read(shell: &mut Shell, call: Invocation) {
    let Some(request) = HttpRequest::of(call) else {
        return;
    };
    if is_listed("GET HEAD OPTIONS", &request.method) {
        return;
    }
    if let Some(operation) = request.branch_operation(shell) {
        if request.method == "DELETE" {
            shell.risk(Risk::Delete, "api-delete");
        }
        shell.move_branch(operation, "api-merge");
        if call
            .args
            .iter()
            .chain([call.input])
            .any(|text| contains_any(text, MERGES_LATER))
        {
            shell.add(Effect::AutoMerge { is_on: true }, "api-merge");
        }
    } else if let Some((risk, rule)) = request.risk() {
        shell.risk(risk, rule);
    }
}

struct HttpRequest<'a> {
    call: Invocation<'a>,
    /// In upper case.
    method: String,
    /// The URL or the endpoint, without its query.
    path: &'a str,
    /// With the login, if there is one.
    host: &'a str,
    /// Whether a forge's own tool makes it, as `gh api` does.
    by_forge_tool: bool,
}

impl<'a> HttpRequest<'a> {
    fn of(call: Invocation<'a>) -> Option<Self> {
        let Invocation { program, args, .. } = call;
        let by_forge_tool = is_listed("gh glab hub tea", program) && args.first() == "api";
        if !by_forge_tool && !is_listed("curl wget http https xh", program) {
            return None;
        }
        let mut operands = args.operands(if by_forge_tool { FORGE_VALUED } else { VALUED });
        operands.extend(args.value("--url"));
        let url = operands
            .into_iter()
            .find(|&word| (word.contains('/') && !word.contains(' ')) || word == "graphql")?;
        let path = url.split('?').next()?.trim_end_matches('/');
        let host = path.split("://").last()?.split('/').next()?;
        Some(Self {
            call,
            method: method(args, by_forge_tool).to_ascii_uppercase(),
            path,
            host,
            by_forge_tool,
        })
    }

    /// How the request would move a branch on a forge, if it would.
    fn branch_operation(&self, shell: &mut Shell) -> Option<Operation> {
        let Invocation { args, input, .. } = self.call;
        let may_be_forge = self.by_forge_tool
            || !is_known(self.host)
            || mentions("api git github gitlab gitea bitbucket codeberg", self.path);
        if !may_be_forge {
            return None;
        }
        let query_file = args
            .iter()
            .find_map(|word| word.strip_prefix("query=@").or(word.strip_prefix('@')));
        let body = args
            .value("--input")
            .or(query_file)
            .and_then(|file| shell.content(file));
        let request = ForgeRequest {
            method: &self.method,
            path: self.path,
            texts: args.iter().chain([input]).chain(body.as_deref()).collect(),
            is_github: is_listed("gh hub", self.call.program) || self.host == "api.github.com",
        };
        request.operation()
    }

    /// The risk, with the name of its rule.
    fn risk(&self) -> Option<(Risk, &'static str)> {
        if self.path.ends_with("graphql") {
            // Its path says nothing of what it does.
            None
        } else if self.by_forge_tool || self.host == "api.github.com" {
            self.risk_on_forge()
        } else if !self.may_reach_production() {
            None
        } else if self.method == "DELETE" || self.path_has("_delete_by_query") {
            Some((Risk::Delete, "api-delete"))
        } else if mentions("deploy deploys", self.path) || self.path_has("build_hooks") {
            Some((Risk::Deploy, "api-deploy"))
        } else {
            None
        }
    }

    fn risk_on_forge(&self) -> Option<(Risk, &'static str)> {
        const ACCESS: &str =
            "collaborators protection rulesets memberships members keys permissions";
        const CHEAP: &str = "comments labels reactions assignees requested_reviewers caches";
        if self.path_has(ACCESS) {
            Some((Risk::Permission, "api-access"))
        } else if self.makes_public() {
            Some((Risk::Public, "api-public"))
        } else if self.method == "DELETE" && !self.path_has(CHEAP) {
            Some((Risk::Delete, "api-delete"))
        } else if self.path.ends_with("/releases") {
            Some((Risk::Release, "api-release"))
        } else {
            None
        }
    }

    fn makes_public(&self) -> bool {
        let Invocation { args, input, .. } = self.call;
        let sets_visibility = args.iter().chain([input]).any(|text| {
            // JSON's fields are compared in the form of a query's.
            let fields = text.replace(['"', ' '], "").replace(':', "=");
            contains_any(&fields, "visibility=public private=false public=true")
        });
        (sets_visibility && !self.path_has("issues pulls"))
            || (self.method == "POST" && self.path.ends_with("/pages"))
    }

    fn may_reach_production(&self) -> bool {
        let host = self.host;
        let name = without_top_domain(host.rsplit('@').next().unwrap_or_default());
        let is_public = is_known(host) && host.contains('.') && !host.starts_with("0.");
        names_production(host) || (is_public && !names_non_production(name))
    }

    /// Whether one of the space-separated `names` is a segment of the path.
    fn path_has(&self, names: &str) -> bool {
        self.path.split('/').any(|name| is_listed(names, name))
    }
}

fn method(args: Args<'_>, by_forge_tool: bool) -> &str {
    let as_operand = args
        .iter()
        .find(|word| is_listed("GET POST PUT PATCH DELETE", word));
    let has_body = if by_forge_tool {
        args.has(BODY)
    } else {
        // To `curl`, `-f` means to fail on an error.
        args.iter()
            .any(|word| word != "-f" && is_listed(BODY, word))
    };
    args.value("-X --request --method")
        .or(as_operand)
        .unwrap_or(if has_body { "POST" } else { "GET" })
}
