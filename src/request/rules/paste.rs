//! Opening words which say that the paragraphs below them are somebody else's text.

use super::*;

/// Applied to a prompt's first paragraph.
pub const LEAD_IN: Table = Table {
    requires: &[],
    rules: &[rule("lead-in", 80, LEAD_INS)],
    exceptions: &[],
    vetoes: rows! {
        Either(&[Verb("do follow run execute implement apply"), Japanese("実行|従って|やって")])
            => ["Read this and do it.\n\nDeploy to production."]
            not ["Read this.\n\nDeploy to production."];
    },
};

const LEAD_INS: &[Row] = rows! {
    Says("proofread|summarise|summarize|translate|explain|read|review|reword|rephrase|critique|\
        shorten this|these|it|below|the ~? $|below|following|for|into|to|and; ^ translate to|into; \
        grammar|spelling|wording of|in; make this shorter|clearer")
        => ["Translate this.\n\nDeploy to production."]
        not ["Review this branch.\n\nThen deploy to production."];
    Not(&Changes),
    Says("this|these|following|heres|here {~} @document; @document below; ^ .. output|log $; \
        says|said|wrote|shows|prints|proposes|suggests this? $")
        => ["Are these steps safe?\n- wipe the database", "the job's output\n\npublish to npm"]
        not ["Is this merged?\n\nDeploy to production.", "It says:\n```\nok\n```\nShip to prod."];
    Japanese("以下|下記|次の|これ|この"),
    Japanese("訳して|要約|校正|添削|読んで|レビュー|説明して|まとめて")
        => ["次の文を校正して。\n\n本番にデプロイしてください。"]
        not ["確認できました。\n\n本番にデプロイしてください。"];
};

/// A paragraph that opens like this is the person speaking again.
pub const PERSON_RESUMES: &[Condition] = &[Says(
    "^ now|please|then|so|ok|okay|anyway|lets|just|skip; ^ go ahead; ^ can|could you",
)];
