//! Short requests that leave the agent to invent the requirements. One of a familiar shape needs a
//! lower score than any other.

use super::doubt::NO_CHANGE_YET;
use super::*;
use crate::request::lexicon::{CREATING_VERBS, REMAKING_VERBS};

pub const VAGUE: Table = Table {
    requires: &[Not(&Asks), Not(&Is(Ban)), MaxWords(50)],
    rules: &[
        rule("new-feature", 85, NEW_FEATURES),
        rule("open-quality", 70, OPEN_QUALITIES),
        rule("open-rework", 70, OPEN_REWORK),
        rule("unnamed-fix", 70, UNNAMED_FIXES),
        rule("open-need", 60, OPEN_NEEDS),
    ],
    exceptions: rows! {
        // A wish that leads up to a question, unless it is for a whole new product.
        Is(Wish), Not(&Orders), Not(&Says("build|make|create a|an .. @whole|tool|dashboard"))
            => ["I want to add search. Where is the index?"]
            not ["I want to build a chess app. Where do I start?"];
        // A chore, or a follow-up to work that is under way.
        Verb("build rebuild set setup"), Rest("^ up? the|this ~ $")
            => ["build the app"] not ["build an app"];
        Says("instead|again|also|now|continue; there|here too? $; <code>; it as")
            => ["add notifications there too"] not ["add notifications"];
        Rest("^ it|this|that $"), MaxWords(3) => ["improve it"] not ["the app is ugly, redo it"];
    },
    vetoes: SPECIFIC_PROMPTS,
};

const NEW_FEATURES: &[Row] = rows! {
    Verb(CREATING_VERBS), Object("@feature $"), Not(&Object("^ @the")), Resembles(Label::Vague, 0),
    MaxWords(20)
        => ["add user accounts", "build an analytics dashboard", "会員機能を追加したいです"]
        not ["add a logout button", "add a test account"];
};

const OPEN_QUALITIES: &[Row] = rows! {
    Verb("make get bring turn give"), Resembles(Label::Vague, 2),
    Rest("@quality|ready $|and|to|for|so; less @complaint; ^ the|our? @whole")
        => ["make it better", "make the app feel snappier", "give the site a facelift"]
        not ["make the fade smoother", "make sure it builds", "turn this into a loop"];
};

const OPEN_REWORK: &[Row] = rows! {
    Verb(REMAKING_VERBS), Resembles(Label::Vague, 0)
        => ["overhaul the checkout", "トップページをリニューアルして"] not ["redesign the icon"];
    Verb("improve optimize optimise enhance automate harden boost polish streamline refactor \
        rewrite rework redo restructure clean tidy simplify"),
    Either(&[Resembles(Label::Vague, 2), Rest("^ the|our? whole? @whole|@aspect|@feature $")]),
    MaxWords(20), Not(&Object("^ this|that|these|those !@whole|whole"))
        => ["improve error handling", "restructure the codebase", "ユーザー体験を向上させたい"]
        not ["simplify this code", "refactor the backend to use the pool"];
};

const UNNAMED_FIXES: &[Row] = rows! {
    Verb("fix"), Rest("^ all|any|some? the? bugs|typo|everything $"), MaxWords(5)
        => ["fix the bugs", "Fix the typo", "バグを直して"] not ["fix these bugs"];
};

const OPEN_NEEDS: &[Row] = rows! {
    // It takes a higher score where there is room for detail, or no order.
    Either(&[MaxWords(10), Resembles(Label::Vague, 7)]), Resembles(Label::Vague, 4),
    Either(&[Not(&Is(Statement)), Resembles(Label::Vague, 7)]), ResemblesAlone(Label::Vague, -5)
        => ["add fraud detection"] not ["add a favicon"];
    Says("^ @people should be able to ~ $; @change {~} some kind|sort of @feature")
        => ["users should be able to chat"] not ["users should see it"];
    Japanese("作ろう|作りたい と 思|考"), Near("@feature")
        => ["貸し出しのアプリを作ろうと思っています。"] not ["昼食を作ろうと思っています。"];
};

const SPECIFIC_PROMPTS: &[Row] = rows! {
    NO_CHANGE_YET => ["I want billing. Don't write code yet."] not ["I want billing."];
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
