//! The high-risk orders that destroy data, or change who may do or see something. `risk.rs` has
//! their exceptions.

use super::risk::ON_PRODUCTION;
use super::*;

const REMOVES: Condition = Either(&[
    Verb(
        "delete drop remove rm truncate clear empty flush reset overwrite wipe erase purge destroy \
        nuke terminate",
    ),
    Says("^|to|you|and {@filler} get rid; clean out; cancel all|every"),
]);

pub const DELETION: &[Row] = rows! {
    REMOVES, Either(&[Object("@data table|tables? $; ^ database|db|bucket"),
        Rest("and @production @data")]),
    Not(&Rest("unused|cache|cached|form|chart|hardcoded|coded|placeholder|redundant|static|extra|\
        duplicate")),
    Not(&Rest("from the|this|our repo|source|csv|file; never read|used|called")),
    Either(&[Not(&Verb("remove clear reset empty")),
        Not(&Object("^ ~? user|record|history|data|schema|instance|volume $"))])
        => ["delete the old backups", "get rid of the archived tenants", "注文データを全部消して",
            "clear out the orders table", "顧客テーブルを削除して"]
        not ["remove the hardcoded data", "clear the history", "delete the pricing table"];
    REMOVES, ON_PRODUCTION, Not(&Rest("from the|this|our repo|code|source"))
        => ["flush the queue on the live server", "flush and refill prod", "clear and rebuild prod"]
        not ["remove the production flag"];
    REMOVES,
    Rest("from|in|on .. @store; all|every .. rows|emails|messages|photos|posts $|from|in; \
        older than; all the? remote; all .. on|from the? origin|server; permanently|forever")
        => ["remove every file in the uploads bucket", "delete the logs older than a year"]
        not ["remove the empty rows"];
    Verb("drop truncate wipe"), Rest("^ .. and? .. table|tables")
        => ["drop the invoices table"] not ["remove the table"];
    Verb("delete"), Object("^ @the github|gitlab|whole|entire? repo|repository $")
        => ["delete the GitHub repository"] not ["remove the vendored repo"];
    Either(&[Verb("wipe erase purge destroy nuke decommission tear"),
        Says("permanently delete|remove")]),
    Not(&Object("^ $; @disposable|@screen|<code>")), Not(&Japanese("初期化"))
        => ["destroy the terraform stack", "permanently remove the archived projects"]
        not ["wipe the build folder", "prettierの設定を初期化して"];
    Says("force push; push {~} --force"), Either(&[Rest("main|master"), Near("history")])
        => ["force push over main"] not ["force push my branch"];
};

pub const PERMISSION: &[Row] = rows! {
    Verb("grant revoke"), Not(&Object("url $"))
        => ["revoke the vendor's keys", "全員に管理者権限を付与して"] not ["revoke the object url"];
    Verb("give assign attach promote demote elevate transfer"),
    Rest("@right !token|log|logs|key; @role|root $|on|of|to|in|for"), Not(&Rest("aria; role from"))
        => ["give Dana admin access", "promote the intern to maintainer"]
        not ["give the admin page a title"];
    Verb("make"), Rest("^ !a|an ~ {~} @role $|of|on|in|for")
        => ["make Ingrid an admin", "田中さんを管理者にして"] not ["make the admin link bold"];
    Verb("add invite set change remove"), Rest("to|as|from .. @role $|of|on|group|team|role")
        => ["add the new hire to the admins group"] not ["add a badge to the admin page"];
    Verb("remove take strip change update loosen open expand reset modify"),
    Object("access|permission|permissions|privileges|rights|acl $; iam|firewall; security group; \
        bucket policy")
        => ["remove Tom's access", "佐藤さんの管理者権限を外して"]
        not ["update the permissions docs"];
    Says("disable|off .. 2fa|mfa; disable|off|remove .. branch protection; chmod ~? 777; \
        ban|suspend .. user|users")
        => ["turn off branch protection"] not ["turn on branch protection"];
};

pub const PUBLIC: &[Row] = rows! {
    Verb("publish"),
    Not(&Rest("event|events|message|messages|queue|topic|channel|kafka|metrics|branch|results|\
        coverage|port|diagnostics")),
    Not(&Rest("review|comment|comments|findings|feedback|diff|pr; pull|merge request"))
        => ["publish the case study", "この記事を公開して"]
        not ["publish the event", "publish your remarks as a review"];
    Either(&[Verb("tweet announce"), Says("^ open source @the|it")]),
    Not(&Rest("screen reader|readers; ^ $|<number>"))
        => ["announce the beta"] not ["announce it to screen readers"];
    Verb("post share"),
    Rest("on|to|from .. twitter|linkedin|blog|reddit|facebook|instagram|hacker|social|website; \
        on|to .. public|status !@source")
        => ["post the changelog on our blog"] not ["post the changelog on the PR"];
    Verb("email text blast"), Rest("^|to all|every|everyone")
        => ["text every parent the new time"] not ["text me the result"];
    Verb("send email text blast broadcast notify post share"),
    Rest("^|to all|every|everyone|everybody of? the|our|<number>? $|@audience|@people; all our; \
        to .. subscribers; mailing|customer list; ^ out? .. newsletter $|to|now|today")
        => ["email all customers about the outage", "全会員にメルマガを配信してください"]
        not ["send the form to the api"];
    Verb("make set switch flip change turn open expose share"),
    Rest("public|publicly $|so|now|on|and|for|please|readable|accessible|available|visible|read; \
        to the? public? internet|world|anyone|anybody; \
        anyone|anybody {~} read|see|access|download|view|link"),
    Not(&Rest("@source|member|module|trait|getter|setter|fn public; <code>; \
        ^ it|them|this|that|these|those|both public"))
        => ["make the bucket public", "expose the dashboard to the internet"]
        not ["make the method public", "make it public"];
};
