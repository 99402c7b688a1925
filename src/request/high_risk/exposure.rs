//! Orders that change who may do or see something.

use super::SOURCE;
use crate::request::clause::Clause;
use crate::request::word::{Word, Words};

const ROLES: &str = "admin administrator owner ownership superuser root sudo maintainer sudoer superadmin";
const RIGHTS: &str = "access permission privilege right role iam acl administratoraccess";
const AUDIENCES: &str = "subscriber customer user everyone everybody member client public world";

pub fn changes_permissions(order: &Clause) -> bool {
    const AS_ROLE: &str = "to|as an? admin|owner $; \
        as an|a|the? org|repo? admin|admins|owner|owners|administrator|maintainer";
    const ROLE_GROUP: &str = "the? admin|admins|owners|sudoers|sudo|administrators group|team|role";
    let (rest, object) = (order.rest.as_slice(), order.object());
    let names_role = rest.mention(ROLES);
    let names_rights =
        rest.mention(RIGHTS) && !rest.say("the right; right now|side|away|padding|margin; access token|log|logs|key");
    let moves = |direction| rest.around(direction).any(|(_, group)| group.after(ROLE_GROUP).is_some());
    let appoints = |(_, after): (&[Word], &[Word])| after.is_empty() || after.open_with("of on in for");
    match order.verb.as_str() {
        "grant" | "revoke" => !object.end_with("url"),
        "assign" if !rest.mention("to") && !names_role => false,
        "give" | "assign" | "attach" => names_rights || object.end_with(ROLES) && !object.end_with("root"),
        "let" | "allow" => object.mention("all everyone anyone everybody") && rest.mention("access"),
        "ban" | "suspend" | "deactivate" => object.end_with("user account member"),
        "promote" | "demote" | "elevate" | "transfer" => names_role || names_rights,
        "make" | "set" if !rest.open_with("a an") => {
            object.len() > 1 && object.end_with(ROLES)
                || rest.say(AS_ROLE)
                || rest.around("a|an admin|owner|administrator|superuser|maintainer").any(appoints)
        }
        "add" if !order.japanese.is_empty() => object.end_with("permission") && (names_role || rest.mention("to")),
        "add" | "invite" => rest.mention("as") && rest.say(AS_ROLE) || moves("to"),
        "remove" | "take" | "strip" => object.end_with(RIGHTS) && names_rights || moves("from"),
        "change" | "update" | "loosen" | "open" | "expand" | "reset" | "modify" => {
            object.end_with("permission privilege acl")
                || object.mention("iam firewall")
                || object.end_with("role") && names_role
                || rest.say(AS_ROLE)
                || rest.say("security group")
        }
        "disable" | "turn" => {
            (order.verb == "disable" || rest.mention("off")) && rest.say("2fa|mfa; branch protection; level security")
        }
        "chmod" => rest.mention("777"),
        _ => false,
    }
}

pub fn makes_public(order: &Clause) -> bool {
    const MEMBERS: &str = "field constructor member module trait getter setter fn func const everything one";
    const EXPOSED: &str = "repo repository bucket site website page dashboard database db data dataset project gist \
        api server package doc document folder drive report image channel app service s3 visibility board wiki port";
    let rest = order.rest.as_slice();
    let to_audience = rest.around("to").any(|(_, who)| {
        let who = who.until("and when if after that on with about");
        who.mention(AUDIENCES) && (who.mention("all every everyone everybody our entire whole subscriber public"))
            || who.say("mailing list")
    });
    let is_opened = rest.say(
        "public|publicly $; public|publicly so|now|on|and|for|please|readable|accessible|available|visible|read; \
        to the? public internet|world|web; to the? internet|world; world readable; \
        so that? anyone|anybody can read|see|access|download|view; to anyone|anybody",
    );
    match order.verb.as_str() {
        "publish" => {
            !rest.mention("event message queue topic channel kafka metric branch result coverage port diagnostic")
        }
        "tweet" | "announce" => !rest.say("screen reader|readers"),
        "post" | "share" => {
            is_opened
                || rest.mention("twitter linkedin blog reddit facebook instagram hacker social")
                    && rest.mention("on to")
                || to_audience
        }
        "send" | "email" | "blast" | "broadcast" | "notify" => {
            !rest.mention("after if")
                && (to_audience
                    || order.object().mention("all every") && order.object().end_with(AUDIENCES)
                    || order.object().end_with("newsletter")
                    || order.object().say("mailing list $"))
        }
        "make" | "set" | "switch" | "flip" | "change" | "turn" => {
            let is_member = rest.iter().any(Word::is_anchor) || rest.mention(SOURCE) || rest.mention(MEMBERS);
            let is_pronoun = order.object().open_with("it them this that those these both");
            is_opened && (rest.mention(EXPOSED) || !is_member && !is_pronoun)
        }
        "put" => order.object().end_with("announcement article post") && rest.say("on the|our website|site|blog"),
        "open" | "expose" => is_opened || rest.open_with("source"),
        _ => false,
    }
}
