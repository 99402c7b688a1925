//! Words about the conversation itself: go on, stop, yes, a change of course, you decide.

use super::*;

pub const CONTINUATION: Table = Table {
    requires: &[
        MaxWords(30),
        Not(&HasPaste),
        Not(&Is(Ban)),
        Not(&Is(Question)),
    ],
    rules: &[rule("continue-phrase", 90, GO_ON)],
    exceptions: &[],
    vetoes: rows! {
        // It adds something new. Next to "as we agreed", naming the work adds nothing.
        Not(&Says("^ {@filler|@same-work} $")),
        Either(&[Not(&Near("as we? discussed|agreed|planned")),
            Not(&Says("^ {@filler|@same-work} with the|our .. $"))])
            => ["continue and add billing", "continue with the billing", "続けて検索も追加して"]
            not ["pick up where we left off", "as we agreed, go on with the tide chart"];
    },
};

const GO_ON: &[Row] = rows! {
    Says("continue|resume|proceed; keep going|working|at; carry|go|press on; pick it? back? up; \
        finish up")
        => ["ok, continue", "go on", "keep going", "resume"]
        not ["ok", "don't continue", "should I continue?"];
    Japanese("続けて|続き|続行|再開|つづけて|つづき|継続|進めて")
        => ["前回の続きからお願いします"] not ["続けないで"];
};

pub const HALT: Table = Table {
    requires: &[MaxWords(40)],
    rules: &[rule("halt", 90, STOP)],
    exceptions: rows! {
        // "Wait" as an interjection.
        Says("wait $|i|we; one sec $"), Not(&MaxWords(4)), Not(&Near("let me; i need|want|have to"))
            => ["wait, why is the total so high?"] not ["wait, let me check something"];
    },
    vetoes: rows! {
        Is(Order), Orders, Not(&STOPS), Not(&Says("let me"))
            => ["stop, use tabs"] not ["stop, explain that first"];
    },
};

const STOPS: Condition = Either(&[
    Says(
        "^ {@filler|can|could|you} stop|wait|pause|halt|abort {@filler|@pausing} $|i|im|we; \
        stop what youre doing; ^ {@filler} hold|hang on|off|up {@pausing} $|@filler|i|im; \
        ^ {@filler|give|me} one|a sec|second|moment|minute $; \
        ^ {@filler|do} dont|not continue|proceed $|yet; ^ {@filler} let me think",
    ),
    Japanese(
        "^|ちょっと|少し|一旦|いったん|作業を|ここで \
        止めて|止まって|待って|まって|やめて|ストップ|中断|中止",
    ),
]);

const STOP: &[Row] = rows! {
    STOPS
        => ["Stop, I need to think about this first.", "hold on", "wait", "pause", "止めて",
            "ちょっと待って"]
        not ["stop the server", "don't stop", "wait for the tests and then go on",
            "サーバーを止めて"];
};

pub const ASSENT: Table = Table {
    requires: &[MaxWords(12), Not(&HasPaste)],
    rules: &[rule("assent", 90, YES)],
    exceptions: &[],
    vetoes: rows! {
        Either(&[Is(Question), Not(&Says("^ {@yes} $")),
            Japanese("いいえ|いや|ないで|やめ|だめ|まって")])
            => ["yes, and add billing", "ok?", "don't do it", "検索の追加をお願いします",
                "はい、やめて"]
            not ["Yes please"];
    },
};

const YES: &[Row] = rows! {
    Says("yes|y|yeah|yep|yup|ok|okay|k|sure|alright|agreed|approved|lgtm|proceed; \
        sounds|looks good|great|right; go ahead|for; do it|that|so; please do")
        => ["yes, go ahead", "ok", "sounds good", "do it"] not ["no", "thanks"];
    Japanese("はい|ええ|うん|お願い|おねがい|どうぞ|了解|いいよ|いいです|オッケー")
        => ["はい", "お願いします", "はい、それで進めてください"] not ["いいえ"];
};

pub const CHANGE_OF_COURSE: Table = Table {
    requires: &[Not(&Is(Question))],
    rules: &[rule("changes-course", 80, CHANGES_OF_COURSE)],
    ..Table::EMPTY
};

const CHANGES_OF_COURSE: &[Row] = rows! {
    Says("^ {@filler} ~? actually") => ["actually, use SSO"] not ["what does it actually do?"];
    Says("but now; scratch|forget that; second thought|thoughts; change of plan|plans; \
        changed my|our mind; new scope|plan|requirement|requirements; \
        scope|requirements has|have? changed; start over; never mind; nevermind; \
        different approach|direction; change|expand|widen the scope")
        => ["but now add teams"] not ["add teams"];
    Japanese("やっぱり|やはり|方針を変|方針変更|仕様変更|気が変わ|前言撤回")
        => ["やっぱりやめて"] not ["やって"];
};

pub const DELEGATION: Table = Table {
    requires: &[
        MaxWords(60),
        Not(&Is(Ban)),
        Not(&Is(Question)),
        Not(&Says("not up|your")),
    ],
    rules: &[rule("delegates", 80, YOU_DECIDE)],
    ..Table::EMPTY
};

const YOU_DECIDE: &[Row] = rows! {
    Says("you decide|choose|pick; up to you; your call|choice; your best? judgment|judgement; \
        surprise me; whatever|whichever $|works|way|is|makes; \
        whatever|whichever|however|as ~? you like|want|prefer|think|see; i dont care|mind; \
        either is|way? fine|works; sensible|reasonable defaults; no preference")
        => ["whatever", "you decide"] not ["how do you decide?", "it's not up to you"];
    Japanese("任せ|まかせ|なんでもいい|何でもいい|どちらでも|どっちでも|よしなに|好きに")
        => ["お任せします"] not ["赤で"];
};
