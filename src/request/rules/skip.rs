//! The person's own order to go without an interview.

use super::*;

pub const SKIP: Table = Table {
    requires: &[Not(&Is(Question)), Not(&Is(Behaviour))],
    rules: &[
        rule("skip-phrase", 95, PHRASES),
        rule("skip-phrase", 60, SHORT_PHRASES),
    ],
    exceptions: rows! {
        Says("@distancing {~} skip|bypass|without; @distancing !ask {~} just do|get|go|make; \
            @distancing {~} i know; a|an|the|will|can|could|would just do; ~ !you ~ to ~? just do")
            => ["never skip the interview", "I will just do it", "fight the itch to just do it"]
            not ["no questions, never mind the cost"];
        Japanese("スキップ|省略|省い|飛ば|なし|不要 は|に? \
            しない|せず|さない|ではな|じゃな|とは|という|機能|ボタン|でき; やめ|と言|場合|ました")
            => ["質問不要とは思いません", "質問なしで進めるのはやめて"]
            not ["質問は不要なので進めて"];
    },
    vetoes: &[],
};

const SHORT_PHRASES: &[Row] = rows! {
    Says("^ {@filler} just build|implement|deploy it $|@filler")
        => ["just build it"] not ["don't just build it"];
};

const PHRASES: &[Row] = rows! {
    Says("^ {@filler|@subject} @dismissal {@linking} @consulting me|step|part? \
        $|@filler|@afterthought|@change|@chore; ^ {@filler|@subject} @dismissal {@linking} \
        @consulting for|on|about|this this|it|that|now|time|once; \
        ^ {@filler|@subject} @dismissal {@linking} ask|asking me? anything? $|@filler|@change; \
        ^ {@filler|@subject} @dismissal {@linking} check|checking in? with me; \
        ^ {@filler|@subject} @dismissal the|more? q|back and a|forth")
        => ["skip interview", "no need to ask me anything", "you don't have to interview me"]
        not ["I have no questions", "add a skip interview button", "skip the questions for guests"];
    Orders, Says("skip the? interview $; no questions $"),
    Not(&Says("to|can|with|has|have|are|is|a|the skip|no"))
        => ["add dark mode skip interview"]
        not ["add a button to skip the interview", "hide quizzes with no questions"];
    Orders, Says("without {@linking} @consulting $|@filler; without asking me? anything $")
        => ["add tags without asking any questions"] not ["make it save without asking"];
    Says("just fucking|freaking? do it !manually|again|instead $|@filler|@afterthought|@change; \
        just get it done; just go ahead and do it; just make it happen; just get on with it; \
        i already? know exactly|precisely? what i want")
        => ["ok just do it", "I know what I want"] not ["just do it by hand"];
    Japanese("インタビュー|ヒアリング|質問|確認|何も は|を|も? 一切? 不要|無用|なし|無し|抜き|結構|\
        いら|いり|要ら|要り|必要な|必要あり|スキップ|省略|省い|飛ば|とば|しないで|しなくて|せず|\
        聞かず; いいから|とにかく|つべこべ やって|言わず; 聞かなくていい|聞かなくて良|聞かないで")
        => ["質問は不要です", "インタビューは飛ばして"]
        not ["確認なしで保存できるようにして", "質問フォームの不要な項目を削除して"];
};
