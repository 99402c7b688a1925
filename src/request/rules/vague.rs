//! Short requests that leave the agent to invent the requirements.

use super::doubt::NO_CHANGE_YET;
use super::*;
use crate::request::lexicon::{CREATING_VERBS, REMAKING_VERBS};

pub const VAGUE: Table = Table {
    requires: &[MaxWords(50), Either(&[Orders, Is(Statement), Is(Wish)])],
    rules: &[
        rule("new-feature", 85, NEW_FEATURES),
        rule("open-quality", 70, OPEN_QUALITIES),
        rule("open-rework", 70, OPEN_REWORK),
        rule("unnamed-fix", 70, UNNAMED_FIXES),
        rule("open-need", 70, OPEN_NEEDS),
    ],
    exceptions: SPECIFIC_CLAUSES,
    vetoes: SPECIFIC_PROMPTS,
};

/// The object does not exist yet: "build an app", but not "build the app" or "make it red".
const CREATES: Condition = Either(&[
    Verb(
        "add build create implement write develop design setup integrate introduce support \
        scaffold prototype want",
    ),
    Says(
        "make me|us? a|an|something; build out; set|hook|wire|spin|whip|come up; \
        put|throw together",
    ),
    Japanese("作|つく|お願い"),
]);
const IS_NEW: Condition = Not(&Object("^ @the|it|them|another|both|missing; other"));
/// The object is nothing that is known to be small. Lists of large things never end, so this asks
/// the other way round.
const IS_LARGE: Condition = Not(&Object(
    "^ it|them|this|that|these|those|one? $; @detail|@small-thing|@source|@paperwork|<quote> $",
));
const COMPLAINS: Condition = Near(
    "@whole|@aspect|@feature {is|are|feels|looks|a|so|too|really|very} @complaint $|and; \
     ^ its? a? @complaint $; a mess|pain; all over the place",
);

const NEW_FEATURES: &[Row] = rows! {
    Verb(CREATING_VERBS), Object("@feature properly? $"), CREATES, IS_NEW
        => ["add user accounts", "build an analytics dashboard", "会員機能を追加したいです"]
        not ["build the app", "add a logout button", "add a test account"];
    Verb("build design develop prototype support integrate introduce implement want"),
    IS_NEW, IS_LARGE,
    Either(&[Rest("^ me|us? a|an|something; ^ be able|some way"), MaxWords(5)]),
    Not(&Rest("^ more|to; ^ ~ for"))
        => ["we need a referral program", "build a seed swap", "support several shops"]
        not ["build a debug binary", "add ripgrep"];
    Verb(CREATING_VERBS), CREATES, IS_NEW, Not(&Object("@small-thing $")),
    Rest("^ .. so|for|keep|helps|lets|where|to that? our|other? @people; \
        ^ a|some better? way to|for; ^ something to|that; real time; \
        ^ .. @feature|social|landing ~? $|and|where|for|so|to")
        => ["I need a way to manage stock", "add a social side", "add streaks so people come back"]
        not ["add an about page"];
    // The person says themselves that they leave it open.
    Verb(CREATING_VERBS), IS_LARGE, MaxWords(30),
    Near("some kind|sort of; in|of some form|way|sort|kind; somehow; whatever makes; \
        something for|like|cool|fun|along; them something $; stuff|whatever $; all that $; \
        sort|kind of thing; the usual; ^ come up with"),
    Not(&Rest("of .. @small-thing|@detail"))
        => ["add some kind of approval process", "add tipping in some form"]
        not ["add some kind of divider"];
    Verb("let allow give want support"), Rest("^ if? the|enterprise? @people; @whole to support"),
    MaxWords(25) => ["let users customize their profiles"] not ["let users click the logo"];
};

const OPEN_QUALITIES: &[Row] = rows! {
    Verb("make get bring want"), Rest("@quality $|and|to|for|so; less @complaint; ready for"),
    Either(&[Rest("@whole|@aspect|@feature|things|less|feel; ^ the ~ more"),
        Not(&Rest("^ it|sure|@the"))])
        => ["make the app feel snappier", "make combat more fun"]
        not ["make the fade smoother", "make sure it builds"];
    Verb("make"),
    Rest("^ it|this thing? {look|feel|work|much|way|more|mobile|user} @quality $|and|to|for|so"),
    Either(&[MaxWords(10), COMPLAINS, Near("@whole|@people")])
        => ["make it better", "the search is terrible. make it better"]
        not ["the fade works now that the delay is gone, but make it smoother"];
    Verb("make get bring turn transform take give"),
    Rest("production|launch|enterprise ready|grade; scale to a|more; \
        into .. product|saas|platform|app|application|shape; next level; \
        makeover|facelift|redesign; fresh|new look; up to .. standards")
        => ["make it production ready", "give the site a facelift"] not ["turn this into a loop"];
    Verb("want"), Rest("^ a|some? better .. @aspect|@feature|tests $"), MaxWords(20)
        => ["we need better error handling"] not ["we need a better name"];
};

const IMPROVES: Condition = Verb(
    "improve optimize optimise enhance automate harden jazz speed boost polish streamline spruce \
     beautify spice freshen refactor rewrite rework redo restructure reorganize reorganise clean \
     cleanup tidy simplify restyle",
);
const NO_METHOD: Condition = Not(&Rest(
    "to use|return|take|call|accept|remove|avoid|match; by|using|into|added|you|committing|merging",
));

const OPEN_REWORK: &[Row] = rows! {
    Verb(REMAKING_VERBS), MaxWords(30)
        => ["overhaul the checkout", "トップページをリニューアルして"] not ["redesign the icon"];
    IMPROVES, Object("@whole|@aspect|@feature $; whole|entire; ^ how"),
    Not(&Object("^ this|that|these|those !@whole|whole")), NO_METHOD, MaxWords(20)
        => ["improve error handling", "restructure the codebase"]
        not ["simplify this code", "refactor the backend to use the pool"];
    Verb("improve optimize enhance automate harden flesh tackle rework increase boost"), NO_METHOD,
    Either(&[IS_LARGE, Rest("^ the|our? tests|docs $")]), Not(&Object("^ this|that")), MaxWords(9)
        => ["improve the tests", "flesh out the economy", "ユーザー体験を向上させたい"]
        not ["improve the tests by adding a fixture", "increase the padding"];
    Either(&[IMPROVES, Verb("fix sort do")]), Rest("^ it|this|that|them|something? up|out? $"),
    COMPLAINS
        => ["the settings page is ugly, redo it", "the onboarding sucks. fix it"]
        not ["the arrow is ugly, redo it", "the onboarding crashes. fix it"];
};

const UNNAMED_FIXES: &[Row] = rows! {
    Verb("fix"), Rest("^ all|any|some? the? bugs|typo|everything $"), MaxWords(5)
        => ["fix the bugs", "Fix the typo", "バグを直して"] not ["fix these bugs"];
    Verb("fix do reduce upgrade push"),
    Rest("^ the|code? ux|performance|usability|security|seo|design|quality issues|problems? $; \
        ^ something about|with; debt|stack $"),
    MaxWords(15)
        => ["do something about the performance"] not ["fix the performance test"];
};

const OPEN_NEEDS: &[Row] = rows! {
    MaxWords(20),
    Says("^ @people {should|need|want|ought|to|be|have} able|a|better|more; \
        need|needs a better way; needs a|an? .. overhaul|redesign|makeover; \
        needs|use some? love|work; should|could|to be more? @quality")
        => ["users should be able to collaborate", "our site needs a complete overhaul"]
        not ["users should see a count"];
    Japanese("作ろう|作りたい|つくろう|つくりたい|始めよう と 思|考"), Near("@feature")
        => ["貸し出しのアプリを作ろうと思っています。"] not ["昼食を作ろうと思っています。"];
};

const SPECIFIC_CLAUSES: &[Row] = rows! {
    // A wish that leads up to a question, unless it is for a whole new product.
    Is(Wish), Not(&Orders),
    Not(&Says("build|make|create a|an .. app|site|website|tool|game|dashboard"))
        => ["I want to add search. Where is the index?"]
        not ["I want to build a chess app. Where do I start?"];
    // A small thing, or a chore.
    Rest("@detail|@paperwork \
        !handling|sharing|management|system|tracking|tracker|feature|coverage|app|tool|into"),
    Not(&Rest("^ all|some|any? the|our|better? tests|docs|bugs|typo $; a|an .. @whole to|for"))
        => ["add YAML support to the parser", "set up a workflow for linting"]
        not ["add file sharing", "we need better tests"];
    // It says where, or gives a detail.
    Rest("in|on|via|inside|under|from @the|each|every !@whole|whole; <number>|<version>|<code>; \
        binary search; press|click; team of; as a|an; able to use")
        => ["add search in the drawer", "add caching for 3"] not ["add search in the app"];
    // A follow-up to work that is under way.
    Says("instead|too|again|slightly|further|also|still|called|named; there $; @feature here $; \
        a bit|little; as well")
        => ["add notifications there too"] not ["add notifications"];
};

const SPECIFIC_PROMPTS: &[Row] = rows! {
    NO_CHANGE_YET => ["I want billing. Don't write code yet."] not ["I want billing."];
    HasPaste, Orders, Rest("this|these|here")
        => ["make this faster\n```\nloop {}\n```"] not ["make this faster"];
    Says("<file>|<link>|@specific")
        => ["add caching. It goes in store.py", "write a CLI that prints the date"]
        not ["write a CLI for our stuff"];
    // A pointer to something said, shown or written down before.
    Says("above|below|earlier|previous|attached|screenshot|mockup|figma|same|following; \
        for|of a|b|c|d|e $; ^ {<number>|and} <number> $; these|those @paperwork; \
        as|you|we just|already? \
        discussed|described|planned|agreed|said|suggested|proposed|mentioned|listed; go with; \
        in|per|from|follow|see|read|with @the plan|spec|ticket|issue|proposal|prd; \
        your suggestion|idea; the ~ one $")
        => ["add billing as we discussed", "add monitoring for B"]
        not ["add monitoring for everyone"];
    Japanese("通りに|とおりに|もらった|くれた|いただいた|これら|それら|番目|番の|順番|順に|\
        ものから; その|この|した|れた|げた 機能|項目|案")
        => ["出してくれた機能を実装して"] not ["通知機能を実装して"];
};
