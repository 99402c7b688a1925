//! Prompts whose author wants to be asked, or has not made up their mind about a change.

use super::*;

/// These call for an interview whether or not a change is ordered.
pub const WANTS_INTERVIEW: Table = Table {
    requires: &[MaxWords(150)],
    rules: &[
        rule("invites-questions", 80, INVITATIONS),
        rule("unsure", 80, OPEN_WISHES),
    ],
    exceptions: rows! {
        Says("if|when|whenever|no|without|stop; dont have|need"), Not(&Says("before|first"))
            => ["ask me questions if you get stuck"]
            not ["ask me questions before you start if anything is unclear"];
    },
    vetoes: &[],
};

const INVITATIONS: &[Row] = rows! {
    // An inquiry is named, and the person is the one to be asked, or it is to come first.
    Not(&Is(Ban)), Not(&Is(Behaviour)), Says("@inquiry"), Not(&Says(OTHER_INQUIRIES)),
    Says("me|us|your|first|before|till|until; @inquiry mode; at a time; ahead of; \
        ^ {@filler} ask away|questions; you do|ask; \
        do|run|start|begin|play|off|use {a|an|the|with|twenty|quick|deep} ~? @inquiry")
        => ["Ask me questions", "A tide app. Grill me on it.", "start with clarifying questions"]
        not ["don't ask me questions", "the bot should ask me questions", "ask me before you push"];
    Not(&Is(Ban)), Either(&[Resembles(Label::Invitation, 4), Says("out of me; pick my brain")])
        => ["get the requirements out of me", "pick my brain first"]
        not ["get the key from memory"];
    Either(&[Is(Order), Is(Wish)]),
    Japanese("質問|ヒアリング|インタビュー を|攻めに? して|しながら|お願い|から; 私に確認; \
        聞いて|訊いて|尋ねて|聞き出して $|くだ|下さ|ほし|欲し|ね|から"),
    Not(&Japanese("ユーザー|ユーザ|利用者|顧客 に"))
        => ["釣りの記録アプリを作ります。不明な点は質問してください。"] not ["質問を一つ削除して"];
    Is(Ban), Says("skip the|this? interview|questions")
        => ["don't skip the interview"] not ["don't skip the tests"];
};
/// The person asks, the program does, or the agent is only to ask for leave or for one choice.
const OTHER_INQUIRIES: &str = "\
    i|we|my|let {have|got|just|can|to|want|me|a|an|one|quick|few} @inquiry; \
    it|its|that|which|bot|app|they|he|she|who|should|keeps|is|are|youre|why {~} ask|asks|asking; \
    ask|asking me? to|for|if|again|permission|what|which !you|whatever|i; ask me before; \
    @inquiry @source|@screen|@data|@feature|table|tests; \
    @change|answer {~} the|this|these|each @inquiry; \
    first|next|last|this|that|open question $|is; question <number>";

const OPEN_WISHES: &[Row] = rows! {
    MaxWords(60),
    Says("sure|know|idea|unsure yet|exactly? what i|we really|actually? need|want \
        $|yet|here|exactly|for|from"),
    Says(NOT_KNOWING)
        => ["I'm not sure what I need"]
        not ["I know what I need", "I'm not sure what I need to run"];
    Japanese("何|なに が|を 必要|欲しい|ほしい|作りたい|作れば いい? の? か わか|分か"), MaxWords(60)
        => ["何が必要かわかりません"] not ["何が原因かわかりません"];
    MaxWords(30), Says("several|multiple|many|few different|possible? ways|approaches"),
    Near("^ {@filler} @change"), Not(&Asks)
        => ["fix the crash in tide.py, there are a few ways to go about it"]
        not ["there are several ways to log in"];
};

/// A change that doubt could be about. `DOUBT` counts only if the prompt has one.
pub const OPEN_CHANGE: Table = Table {
    requires: &[MaxWords(50)],
    rules: &[rule("open-change", 80, CHANGES)],
    exceptions: &[],
    vetoes: rows! {
        NO_CHANGE_YET => ["Add a lock? Not sure. No edits yet."] not ["Add a lock? Not sure."];
        // The order of the work is in doubt, and not the work.
        Either(&[Says("@planning; remaining work|tasks; to plan; next week|step|steps; \
                do|comes next; what order"),
            Japanese("どの順|順番|順位|優先|着手|どれから|どこから|何から|一覧にし|資料|残って")])
            => ["Let's split the rest into phases. What do you suggest?"]
            not ["Let's split the service. What do you suggest?"];
    },
};

const CHANGES: &[Row] = rows! {
    Either(&[Changes, Orders]), Either(&[Changes, Resembles(Label::Doubt, 7)])
        => ["add a cache, not sure which"] not ["run it, not sure which"];
    // It is only being thought of.
    Says("we|i|might|to {should|could|ought} @change; of|about|on|between|whether <changing>"),
    Not(&Says("how to")), Near(IN_TWO_MINDS)
        => ["I'm not sure if we should add caching", "I'm on the fence about adding tags"]
        not ["should we add caching?", "I'm not sure how to add a remote"];
    Japanese("べきか|いいのか|かどうか"), Japanese("迷って|悩んで")
        => ["分けるべきか迷っています"] not ["分けるべきか教えて"];
};

pub const NO_CHANGE_YET: Condition = Either(&[
    Says(
        "dont|not change|edit|modify|touch|write|implement|do|build any? anything|code|files yet? \
        $",
    ),
    Says("no code? edits|changes yet? $; only|just explain|curious|wondering"),
    Japanese("説明だけ; 実装 は? しないで"),
]);

pub const DOUBT: Table = Table {
    requires: &[Resembles(Label::Doubt, -3)],
    rules: &[
        rule("asks-for-options", 80, OPTIONS),
        rule("unsure", 80, UNSURE),
    ],
    ..Table::EMPTY
};

const NOT_KNOWING: &str = "\
    ^|i|im|we|were {@hedge} not {@hedge} sure|certain|convinced|confident; \
    ^|i|im|we|were {@hedge} unsure|uncertain|idk|dunno; ^|i|we {@hedge} no idea|clue; \
    ^|i|we {@hedge} dont|not {@hedge} know";

const IN_TWO_MINDS: &str = "\
    ^|i|im|we|were {@hedge} torn|undecided|hesitant|conflicted|debating|doubtful|uneasy; \
    ^|i|im {@hedge} on the fence; cant|cannot|havent|not really? decide|decided|choose|pick; \
    up my mind; my|have doubts; mixed feelings; second thoughts about; in|of two minds; \
    i|im|we|were {@hedge} go|going back and forth; ^ {@hedge} dunno|idk|unsure $; \
    sure|unsure|tell|wonder|know|convinced if|whether? we|i should|ought; could|might be wrong; \
    unsure|sure whether|about|which to|way|<changing>";

const UNSURE: &[Row] = rows! {
    Either(&[Says(IN_TWO_MINDS), Says(NOT_KNOWING),
        Japanese("迷って|悩んで|決められ|かわかり")]),
    Not(&Says("sure|know|idea|clue {~} @fact"))
        => ["add a queue, I'm torn", "add caching, redis maybe? not sure"]
        not ["add a torn edge to the card", "add a guard, not sure why it should be null"];
    Resembles(Label::Doubt, 3), Not(&Near(NOT_KNOWING)), Not(&Near(IN_TWO_MINDS)),
    Not(&Near("@dismissal {@linking} @consulting"))
        => ["add a lock. a mutex or a queue? hard to say", "表か図か迷っていますが、集計を追加して"]
        not ["add a lock", "色を変更して。やり方がわからないので"];
};

const OPTIONS: &[Row] = rows! {
    Asks, Not(&Says("to @chore|@ask")),
    Either(&[Says("my|our|the|any options|alternatives|ideas; recommend|suggest|better|best; \
        ^ should i|we; good idea"),
        Japanese("どちらが|どっちが|どれが|べき|どう思|おすすめ")])
        => ["replace the ORM. what are my options?", "ORMを導入して。どれがいいでしょうか"]
        not ["add the options to the menu", "add a route. what's the best way to test it?"];
};

pub const WEIGHS_OPTIONS: Table = Table {
    requires: &[MaxWords(150)],
    rules: &[rule("weighs-options", 80, COMPARISONS)],
    ..Table::EMPTY
};

const COMPARISONS: &[Row] = rows! {
    Says("or|between"),
    Either(&[Says("should i|we; better|best|decide|torn"), Says(NOT_KNOWING)])
        => ["should we use redis or a map?"] not ["use redis or a map"];
    Either(&[Says("vs|versus; pros and cons; my|our|few|some options|alternatives; \
            or would|should|maybe; several ways"),
        Japanese("どちらが|どっちが|それとも")])
        => ["REST vs gRPC", "どちらがいいですか"] not ["add the options"];
};
