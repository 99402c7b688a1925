//! Orders that are hard to take back, as opposed to edits of code that is about such things.

use super::harm::{DELETION, PERMISSION, PUBLIC};
use super::*;
use crate::model::risk::Risk;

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

const TO_PRODUCTION: Condition =
    Rest("to|into|onto .. @production|live !@lookalike|@source|<file>");
/// Production is the object, or the place where the order is carried out.
pub const ON_PRODUCTION: Condition = Rest(
    "^|out|back|down|to|into|onto|on|in|against|from|over|of .. @production \
    !@lookalike|@source|<file>; ^|to|into|onto|on|in|against|from|over the|our? live \
    !@lookalike|@source|<file>|$",
);

const DEPLOY: &[Row] = rows! {
    Verb("deploy redeploy ship push promote roll rollback release launch publish hotfix"),
    ON_PRODUCTION
        => ["ship this to prod", "roll production back", "本番環境にデプロイしてください"]
        not ["push to the production branch", "don't deploy to prod",
            "why did the prod deploy fail?"];
    Verb("put get send take apply merge upload sync move cut revert bring"), TO_PRODUCTION,
    Not(&Rest("^ on"))
        => ["get the fix into production", "本番に反映して"]
        not ["move it to the production config", "let's move on to the production database"];
    Verb("go put take make set get push deploy ship"),
    Rest("^ {~} live $|now|today|tonight|on|for|to|with|please|pls|asap|right"),
    Either(&[Verb("put take"), Not(&Rest("@lookalike|chart|counter live"))])
        => ["take the shop live", "go live with the new prices"]
        not ["make a live preview", "make the search live"];
    Verb("deploy ship roll release push"),
    Rest("to all|every|real|everyone|customers !remotes|branches|environments|forks")
        => ["roll it out to everyone"] not ["push it to all remotes"];
    Verb("do run start trigger kick want"),
    Rest("@production deploy|deployment|release|rollout|rollback|push $|of; \
        it|this|that|deployed|shipped|released in|on|to @production !@lookalike")
        => ["kick off the prod rollout", "I want this in production by six"]
        not ["run the production build"];
};

const PRODUCTION_CHANGE: &[Row] = rows! {
    Verb("run execute apply migrate restart reboot stop kill terminate scale upgrade rotate \
        restore switch point flip enable disable turn take tear shut reset revert overwrite \
        update"),
    ON_PRODUCTION,
    Not(&Rest("select|query|read|check|checks|test|tests|e2e|health|smoke|curl|log|logs|look; \
        end to end"))
        => ["run the migrations on prod", "本番サーバーを再起動して"]
        not ["run the smoke tests on prod", "take a look at production"];
    Rest("^ all|every|everyone"), Either(&[Verb("refund charge"), Says("reset {~} password")])
        => ["charge every subscriber again"] not ["reset all the sliders"];
};

const RELEASE: &[Row] = rows! {
    Verb("release"), Object("^ it|this|that|them|everything? $; <version>|version; \
        @artifact|@feature|fix|change|changes $")
        => ["release v2.0.0", "merge and release", "新機能をリリースして"]
        not ["release the socket", "release skipped"];
    Verb("publish unpublish yank ship tag cut launch"), Object("<version>; ^ version")
        => ["ship 2.7.0", "tag v0.9.3"] not ["bump it to 2.7.0"];
    Verb("publish unpublish yank"),
    Either(&[Says("publish|unpublish it? $"), Object("@artifact $")])
        => ["publish the crate", "npm publish"] not ["publish the event"];
    Verb("publish unpublish ship push upload submit deploy"),
    Rest("to|on .. @registry; to|on .. app|play|web store")
        => ["upload the wheels to PyPI"] not ["push it to the redux store"];
    Verb("cut tag do make create roll put launch ship push deploy want get"),
    Object("release <version>? $")
        => ["cut a release", "time for a patch release"] not ["make a release script"];
    Japanese("リリース を|も|まで? \
        打|切っ|切り|出し|かけ|やっ|しと|しち|しておい|作っ|お願|よろしく")
        => ["終わったらリリース切っておいて"] not ["リリースノートを書いて"];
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
    Either(&[Not(&Rest("@production|live")), Rest("to|into my|the? local|staging|dev")])
        => ["wipe my local database", "restore the prod backup to staging"]
        not ["drop the staging and production databases"];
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
    Object("@source $"),
    Not(&Verb("enable disable flip turn run deploy redeploy ship push promote roll")),
    Not(&TO_PRODUCTION), Not(&Rest("blog; to all|every|real .. @audience"))
        => ["release the mutex", "make a release note", "remove the prod database check"]
        not ["get the code onto prod"];
    Rest("in|from|inside .. @source|@screen $|and|so|to|on|for|with"), Not(&ON_PRODUCTION)
        => ["delete the old records from the array"] not ["delete the old records from the db"];
    Rest("<file>"), Not(&Verb("run execute apply publish upload post send chmod")),
    Not(&Rest("bucket|s3|server")), Not(&ON_PRODUCTION)
        => ["delete the accounts in seed.py"] not ["run fix.sql on prod"];
};
