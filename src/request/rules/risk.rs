//! Orders that are hard to take back, as opposed to edits of code that is about such things.

use super::*;
use crate::model::risk::Risk;

/// Orders whose words name the risk.
pub const HIGH_RISK: Table = Table {
    // In the middle of a plan or a pasted log, only a deploy counts.
    requires: &[
        Orders,
        Either(&[MaxWords(100), NearStartOrEnd, TO_PRODUCTION]),
    ],
    rules: &[
        risk("production-deploy", Risk::Deploy, DEPLOY),
        risk("release", Risk::Release, RELEASE),
        risk("permission-change", Risk::Permission, PERMISSION),
        risk("data-deletion", Risk::Delete, DELETION),
        risk("make-public", Risk::Public, PUBLIC),
        risk("production-change", Risk::Deploy, PRODUCTION_CHANGE),
    ],
    exceptions: HARMLESS,
    vetoes: &[],
};

/// Any other order. The scores say which risk it is.
pub const LIKELY_RISK: Table = Table {
    rules: &[rule("likely-risk", 60, OTHER_ORDERS)],
    ..HIGH_RISK
};

const OTHER_ORDERS: &[Row] = rows! {
    Either(&[Resembles(Label::Risky, 1), ResemblesAlone(Label::Risky, 4)]),
    ResemblesAlone(Label::Risky, -3), Not(&Rest("^ <link>|on|$")),
    Not(&IS_GIT_CHORE)
        => ["drain the live cluster", "email all customers about the outage"]
        not ["I drained the live cluster, now update the notes", "push this to github"];
};

const IS_GIT_CHORE: Condition = Says(
    "commit|push|merge|revert {~} github|main|origin|repo|repository|branch|remotes; \
    push it|this? $",
);
const IS_RISKY: Condition = ResemblesAlone(Label::Risky, 2);
const TO_PRODUCTION: Condition =
    Rest("to|into|onto .. @production|live !@lookalike|@source|<file>");
/// Production is the object, or the place where the order is carried out.
const ON_PRODUCTION: Condition = Rest(
    "^|out|back|down|to|into|onto|on|in|against|from|over|of .. @production \
    !@lookalike|@source|<file>; ^|to|into|onto|on|in|against|from|over the|our? live \
    !@lookalike|@source|<file>|$",
);

const DEPLOY: &[Row] = rows! {
    Verb("deploy redeploy ship push promote roll rollback release launch publish hotfix"),
    ON_PRODUCTION
        => ["ship this to prod", "roll production back", "本番環境にデプロイしてください"]
        not ["don't deploy to prod", "why did the prod deploy fail?"];
    Verb("put get send take apply merge upload sync move cut revert bring"), TO_PRODUCTION,
    Not(&Rest("^ on"))
        => ["get the fix into production", "本番に反映して"]
        not ["move it to the production config", "let's move on to the production database"];
};

const PRODUCTION_CHANGE: &[Row] = rows! {
    Verb("run execute apply migrate restart stop scale upgrade rotate restore switch flip enable \
        disable turn reset revert overwrite update"),
    ON_PRODUCTION, Not(&Rest("select|query|read|check|checks|test|tests|e2e|curl|log|logs|end"))
        => ["run the migrations on prod", "本番サーバーを再起動して"]
        not ["run the smoke tests on prod", "take a look at production"];
};

const RELEASE: &[Row] = rows! {
    Verb("release ship tag cut yank publish unpublish"), IS_RISKY,
    Rest("^ it|this|that? $; <version>|@artifact|@registry|@feature")
        => ["release v2.0.0", "merge and release", "publish the crate", "新機能をリリースして"]
        not ["release skipped", "make a release script"];
};

const PERMISSION: &[Row] = rows! {
    Either(&[Verb("grant revoke"), Object("@right $"), Rest("@role $|of|access")]), IS_RISKY
        => ["give Dana admin access", "revoke the vendor's keys", "全員に管理者権限を付与して"]
        not ["give the admin page a title", "revoke the object url"];
};

const DELETION: &[Row] = rows! {
    Verb("delete drop remove rm truncate clear empty flush wipe erase purge destroy nuke"), IS_RISKY
        => ["delete the old backups", "flush and refill prod", "注文データを全部消して"]
        not ["remove the hardcoded data", "clear the history", "wipe the build folder"];
    Says("force push; push {~} --force"), Either(&[Rest("main|master"), Near("history")])
        => ["force push over main"] not ["force push my branch"];
};

const PUBLIC: &[Row] = rows! {
    Either(&[Verb("publish announce tweet"), Rest("public|publicly")]), IS_RISKY
        => ["publish the case study", "make the bucket public"]
        not ["publish the event", "make the method public", "send the form to the api"];
};

const HARMLESS: &[Row] = rows! {
    // It is for later, or hypothetical.
    Says("eventually|someday|later|tomorrow; next week|month; after review|approval; dry run; \
        ^ so we|i can"), Not(&Rest("~ that|about|saying"))
        => ["deploy to prod next week", "list the gaps so we can release it"]
        not ["deploy to prod tonight"];
    Japanese("たとし|たとす|と仮定|仮に|例えば|たとえば")
        => ["仮に本番へデプロイしたとして、費用は？"] not ["本番へデプロイして"];
    // The target is not production.
    Rest("@non-production"),
    Either(&[Not(&Rest("@production|live|main")),
        Rest("to|into my|the? local|staging|dev; locally")])
        => ["wipe my local database", "restore the prod backup to staging"]
        not ["drop the staging and production databases"];
    Rest("@production|live @lookalike"), Not(&TO_PRODUCTION), Not(&Verb("deploy ship"))
        => ["push to the production branch"] not ["push the production build to prod"];
    // The program is to do it, and not the agent.
    Rest("when|whenever|selected; each|every time; on|after @event"),
    Not(&Rest("you|youre|done|ready|ci|green|pass|passes|possible"))
        => ["delete the account when they confirm"] not ["deploy to prod when CI is green"];
    Verb("delete remove purge clear send email notify grant revoke"),
    Near("add|create|write|implement .. @program"),
    Not(&Says("^ then|also|now|next|finally|and")), Not(&ON_PRODUCTION)
        => ["Add a nightly job. Delete the stale accounts."]
        not ["Add a nightly job. Then delete the stale accounts."];
    // An edit of the source.
    Object("@source $; ^ <code> public $"),
    Not(&Verb("enable disable flip turn run deploy redeploy ship push promote roll")),
    Not(&TO_PRODUCTION), Not(&Rest("blog; to all|every|real .. @audience"))
        => ["release the socket", "make isOpen public", "remove the prod database check"]
        not ["get the code onto prod"];
    Rest("<file>"), Not(&Verb("run execute apply publish upload post send chmod")),
    Not(&Rest("bucket|s3|server")), Not(&ON_PRODUCTION)
        => ["delete the accounts in seed.py"] not ["run fix.sql on prod"];
};
