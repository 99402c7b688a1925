//! Requests that leave the agent to invent the requirements: an open-ended order with too little detail around it.

use super::Evidence;
use super::clause::{Clause, Mood};
use super::lexicon::{CREATING_VERBS, DETAILS, REMAKING_VERBS, WHOLES};
use super::prompt::Prompt;
use super::word::{Kind, Word, Words};

/// Things that take many decisions to build.
const FEATURES: &str = "feature system app application platform engine dashboard portal site website service tool api \
    cli game bot chatbot framework pipeline marketplace store shop blog forum functionality capability support \
    integration account authentication auth authorization login signup sso oauth 2fa payment billing subscription \
    checkout notification analytics reporting report search messaging chat onboarding workspace panel admin mode \
    localization internationalization i18n tenancy collaboration gamification personalization recommendation ai \
    monitoring observability caching security management tracking scheduling booking sharing profile permission role \
    backend frontend ui gui mvp saas crm cms clone extension plugin tracker something experience flow workflow \
    leaderboard moderation sync review rating community automation ci cd infrastructure solution way ability stuff \
    telemetry accessibility wishlist newsletter feed assistant agent scraper area layer commerce ecommerce invoicing element like reaction favorite favourite achievement referral loyalty reward affiliate \
    alerting insight calendar inventory upload theme theming customization visualization \
    editor builder generator manager wizard tutorial tour network hub center portfolio tier aspect team organization  trail realtime presence \
    follower friend streak coupon discount cart gallery survey poll quiz reminder digest webhook sdk \
    architecture strategy";
/// Qualities of a product, which no single edit delivers.
const ASPECTS: &str = "performance security ux ui design code quality experience usability accessibility seo handling \
    reliability scalability maintainability structure look feel onboarding navigation flow coverage logging testing \
    conversion engagement retention speed debt layer management stuff mess homepage dashboard module logic suite page \
    documentation doc interface";
const QUALITIES: &str = "better faster nicer prettier modern professional scalable scale secure robust reliable usable \
    intuitive friendly engaging fun beautiful polished maintainable performant efficient accessible offline awesome \
    pop appealing attractive smarter flexible useful enterprise compliant snappier fast pretty amazing good great \
    slick smoother sleeker fancier stabler safer delightful elegant premium resilient easier extensible addictive multiplayer collaborative tenant";
const COMPLAINTS: &str = "ugly clunky confusing mess messy slow sucks terrible awful outdated dated boring bad horrible \
    sluggish spaghetti bland cluttered clumsy unusable amateur fragile brittle bloated hideous laggy disaster";
const IMPROVING_VERBS: &str = "improve optimize optimise enhance harden speed boost polish streamline spruce beautify \
    jazz spice freshen secure scale automate";
const TIDYING_VERBS: &str = "refactor rewrite rework redo rebuild restructure reorganize reorganise clean cleanup tidy \
    simplify restyle";
/// Things that are quickly made, though naming one does not make a prompt concrete.
const ODDMENTS: &str = "array map object dict shadow gradient divider card grid gap animation transition state venv \
    environment gitignore config setting patch fix change number count total date listener callback event package \
    crate subcommand util utility getter setter constructor trait schema view snapshot benchmark repro draft plan \
    issue comparison one tag worktree stash backup symlink breakpoint default limit fallback request release user \
    image container decision choice guess attempt start liner factory instance client logger timer counter form";
const PEOPLE: &str = "users people customers clients teams admins members students visitors partners players managers \
    management staff employees folks everyone";
/// Words that say exactly what a program takes in and gives out.
const SPECIFYING: &str = "returns prints takes accepts exits reads writes outputs parses converts raises stdin stdout \
    json csv sorted defaults per";
/// Words that lean on something said, shown or written down before.
const BACK_REFERENCES: &str = "above|below|earlier|aforementioned|previous|attached|screenshot|mockup|figma; the? same; \
    as discussed|described|planned|agreed|specified|before|suggested; like before; the other one|ones|two; \
    you|we just|already? said|suggested|proposed|described|mentioned|found|listed|recommended|discussed|wrote|added|\
made|outlined|planned|agreed|did|talked|built|flagged|identified; your plan|suggestion|proposal|idea|design|approach; \
    in|per|from|to|on|follow|following|see|read|implement|heres|is the|this|that|my plan|spec|ticket|issue|proposal|prd; \
    the following";

/// How open an order is, as the detail that it takes to settle it.
#[derive(Clone, Copy)]
enum Openness {
    Narrow = 2,
    Wide = 5,
}

pub fn find(prompt: &Prompt) -> Option<Evidence> {
    let mut open =
        prompt.orders().filter(|order| !order.asks()).filter_map(|order| Some((order, judge(order, prompt)?)));
    let unsettled = open.find(|(order, (_, openness))| detail(prompt, order) < *openness as usize);
    let evidence = match unsettled {
        Some((order, (rule, Openness::Wide))) => order.evidence(rule, 85),
        Some((order, (rule, Openness::Narrow))) => order.evidence(rule, 70),
        None => stated_need(prompt)?.evidence("open-need", 70),
    };
    (!prompt.forbids_changes() && prompt.saying(BACK_REFERENCES, "通りに とおりに").is_none()).then_some(evidence)
}

fn judge(order: &Clause, prompt: &Prompt) -> Option<(&'static str, Openness)> {
    if order.rest.say("instead|too|again|slightly|back; there $; a bit|little|touch; as well")
        && !order.rest.say("come|coming back; too slow|many|much")
    {
        return None;
    }
    let quality = || open_quality(order).map(|openness| ("open-quality", openness));
    let feature = || new_feature(order).map(|openness| ("new-feature", openness));
    let rework = || open_rework(order, prompt).map(|openness| ("open-rework", openness));
    let fix = || is_unnamed_fix(order, prompt).then_some(("unnamed-fix", Openness::Narrow));
    feature().or_else(quality).or_else(rework).or_else(fix)
}

/// "Add user accounts", "I want an app that...".
fn new_feature(order: &Clause) -> Option<Openness> {
    let object = order.object();
    if order.verb_is("let allow enable") && object.open_with(PEOPLE) && order.rest.len() <= 12 {
        return (!order.rest.mention(DETAILS)).then_some(Openness::Narrow);
    }
    if order.verb == "want" && (order.rest.open_with("if") || order.rest.say("be able to")) {
        return (order.rest.mention(PEOPLE) && !order.rest.end_with(DETAILS)).then_some(Openness::Narrow);
    }
    // "Billing properly" is as open as "billing".
    let object = object.until("properly nicely well");
    let is_wished_of_whole =
        order.verb == "want" && object.end_with(WHOLES) && order.rest.say("to support|handle|scale|have");
    if is_wished_of_whole || order.verb == "integrate" && order.rest.open_with("with") {
        return Some(Openness::Narrow);
    }
    let is_known = object.open_with("the this that these those it them my our your its another both everything");
    let is_new = !is_known
        || order.verb_is("implement design build")
            && object.end_with("system feature engine integration side area")
            && object.len() > 2;
    let is_causative = order.verb_is("make put start set throw spin come")
        && order.japanese.is_empty()
        && !order.rest.open_with("a an some me us up together something");
    if !order.verb_is(CREATING_VERBS) || !is_new || is_causative || object.is_empty() {
        return None;
    }
    let is_feature = object.end_with(FEATURES)
        || object.end_with("program module section library process update page screen model")
            && is_qualified_by_feature(object)
        || object.end_with("page") && object.mention("landing marketing")
        || object.say("admin|web|user|graphical interface $; some polish|flair|personality $")
        || order
            .rest
            .around("and")
            .any(|(_, other)| other.len() <= 2 && other.end_with(FEATURES) && !other.end_with(DETAILS));
    if is_feature && !object.mention("test debug verbose strict quick bug binary linear context") {
        let is_added_to_detail = order.rest.around("to|in|on|for|from").any(|(_, place)| {
            place.open_with("the this that each every our my") && place.until("and so that").end_with(DETAILS)
        });
        return (!is_added_to_detail).then_some(Openness::Wide);
    }
    let is_hedged = object.open_with("something")
        || order.rest.say("some kind|sort of; or whatever|something; and stuff|such; etc");
    let is_for_people = order
        .rest
        .around("for|so|lets|let|help|helps|keep|where")
        .any(|(_, who)| who.iter().take(3).any(|word| word.is(PEOPLE)));
    let is_ambitious = is_hedged
        || is_for_people
        || order.verb == "integrate"
        || order.verb_is("build design develop implement introduce prototype") && object.open_with("a an some")
        || order.verb_is("create make") && object.open_with("a an some") && object.len() > 2
        || order.verb == "build" && order.rest.open_with("out")
        || order.verb == "implement"
            && !order.rest.mention("for on")
            && !object
                .iter()
                .any(|word| word.kind != Kind::Plain || word.is("option step phase part task fix all a b c what"))
        || order.verb == "support" && order.rest.mention("multiple more");
    let is_better = object.mention("better nicer") && (!object.end_with(DETAILS) || object.end_with("tests"));
    let is_port = object.say("mobile|desktop|web|ios|android|paid|pro version");
    let is_small = object.end_with(DETAILS) || object.end_with(ODDMENTS);
    (is_ambitious && !is_small || is_better || is_port).then_some(Openness::Narrow)
}

/// "A reporting module", "real-time updates".
fn is_qualified_by_feature(object: &[Word]) -> bool {
    object.split_last().is_some_and(|(_, qualifiers)| qualifiers.mention(FEATURES) || qualifiers.say("real time"))
}

/// "Make the homepage better", "turn this into a real product".
fn open_quality(order: &Clause) -> Option<Openness> {
    let rest = order.rest.as_slice();
    let has_quality = rest.mention(QUALITIES)
        || rest.say(
            "production|launch ready; production grade; ready for production|launch; \
        less ugly|confusing|boring|clunky|slow; work on mobile|phones; ui|design|look|site|app up to date",
        )
        || rest.mention(WHOLES)
            && (rest.mention("more responsive") || rest.iter().any(|word| word.text.ends_with("ier")));
    let is_asked = order.verb_is("make want get bring")
        && !rest.open_with("sure")
        && has_quality
        && (!rest.mention(DETAILS) || rest.after("our|the tests").is_some() && rest.mention("better"));
    let is_transformed = order.verb_is("turn transform convert take")
        && rest
            .around("into|to")
            .any(|(_, goal)| goal.mention("product saas platform business startup microservice app level"));
    let is_restyled = order.verb == "give"
        && rest.end_with("look makeover facelift refresh redesign overhaul love polish")
        && !rest.mention(DETAILS)
        && !rest.open_with("it this that");
    (is_asked || is_transformed || is_restyled).then(|| openness_of(rest))
}

/// "Improve error handling", "the settings page is ugly, redo it".
fn open_rework(order: &Clause, prompt: &Prompt) -> Option<Openness> {
    let object = order.object();
    let is_broad = object.end_with(WHOLES)
        || object.mention(ASPECTS)
        || object.end_with(FEATURES)
        || object.mention("everything whole entire")
        || object.after("how; the way").is_some();
    let is_pointed_at = object.open_with("this that these those") && !object.end_with(WHOLES);
    let is_pronoun = object.is_empty() || object.len() == 1 && object.open_with("it this that them");
    let is_aspect = object.last().is_some_and(|head| head.is("interface tests")) && order.verb_is(IMPROVING_VERBS);
    let is_open = if object.end_with(DETAILS) && !is_aspect {
        false
    } else if order.verb_is(REMAKING_VERBS) {
        true
    } else if order.verb_is(IMPROVING_VERBS) || order.verb_is(TIDYING_VERBS) {
        let has_method =
            order.rest.say("to use|return|take|call|accept; by|using|into|with _") && !order.rest.mention(QUALITIES);
        let is_unbounded = is_broad || order.verb_is("improve enhance optimize optimise") && !is_pronoun;
        !has_method && (is_unbounded && !is_pointed_at || is_pronoun && complains(prompt))
    } else if order.verb_is("reduce increase lower cut upgrade") {
        object.end_with(
            "debt cost engagement retention conversion performance security coverage churn ux ui stack architecture",
        )
    } else {
        order.verb_is("migrate port move convert")
            && (object.end_with(WHOLES)
                && !object.end_with("thing")
                && object.mention("whole entire app codebase backend frontend monolith")
                || order.rest.mention("microservice cloud"))
    };
    is_open.then(|| if order.verb_is(REMAKING_VERBS) { Openness::Wide } else { openness_of(&order.rest) })
}

/// "Fix the bugs", "the app is a mess, do something".
fn is_unnamed_fix(order: &Clause, prompt: &Prompt) -> bool {
    let object = order.object();
    let is_alone = prompt.clauses.len() == 1 && object.len() == order.rest.until("please pls in").len();
    let is_unnamed = object.iter().all(|word| word.is("the all any some bugs typo everything"))
        && object.end_with("bugs typo everything");
    order.verb_is("fix solve address do sort")
        && !object.open_with("these those")
        && (is_unnamed && is_alone && (object.len() == order.rest.len() || order.rest.end_with(WHOLES))
            || object
                .end_with("ux ui performance security design architecture app site website codebase usability seo")
            || object.end_with("issue problem") && object.mention("performance ux usability")
            || order
                .rest
                .after("something about")
                .is_some_and(|topic| topic.end_with(ASPECTS) || topic.end_with(WHOLES))
            || order.rest.open_with("it this that them something") && complains(prompt))
}

/// "Users should be able to collaborate", "the UI needs to be better".
fn stated_need(prompt: &Prompt) -> Option<&Clause> {
    let mut statements = prompt.clauses.iter().filter(|clause| clause.mood == Mood::Statement);
    let need = statements.find(|clause| {
        clause.words.say("users|customers|people|teams should|need|want be? able|a to|way")
            && !clause.words.mention(DETAILS)
            || clause
                .words
                .around("keep|are|been asking for")
                .any(|(who, what)| who.mention(PEOPLE) && what.end_with(FEATURES) && prompt.orders().next().is_some())
            || clause.words.around("needs|need|should").any(|(subject, need)| {
                (subject.end_with(WHOLES) || subject.end_with(ASPECTS) || subject.end_with(FEATURES))
                    && (need.mention("redesign overhaul refresh makeover rewrite improvement revamp facelift love")
                        || need.mention(QUALITIES) && need.mention("more better faster"))
            })
    })?;
    (!prompt.clauses.iter().any(Clause::asks) && detail(prompt, need) < Openness::Narrow as usize).then_some(need)
}

fn openness_of(words: &[Word]) -> Openness {
    if words.mention(WHOLES) { Openness::Wide } else { Openness::Narrow }
}

/// Whether the prompt finds fault with a large part of the product in general terms.
fn complains(prompt: &Prompt) -> bool {
    prompt.clauses.iter().filter(|clause| clause.mood == Mood::Statement).any(|clause| {
        let words = clause.words.as_slice();
        words.mention(COMPLAINTS)
            && (words.mention(WHOLES) || words.mention(ASPECTS) || words.mention(FEATURES))
            && !words.mention("still now")
            && !words.mention(DETAILS)
    })
}

/// How much the prompt pins down. What stands in the order's own sentence counts most.
fn detail(prompt: &Prompt, order: &Clause) -> usize {
    let points = |clause: &Clause, word: &Word| match word.kind {
        Kind::Reference => 5,
        Kind::File | Kind::Code if clause.sentence == order.sentence => 5,
        Kind::File => 3,
        Kind::Code => 2,
        Kind::Number | Kind::Version | Kind::Quote => 1,
        _ if word.is(SPECIFYING) => 2,
        _ => usize::from(word.is_a(DETAILS)),
    };
    let points_at_paste = order.rest.mention("this these here");
    let paste = usize::from(prompt.has_paste) * if points_at_paste { 5 } else { 2 };
    let words = prompt.clauses.iter().flat_map(|clause| clause.words.iter().map(move |word| points(clause, word)));
    paste + words.sum::<usize>()
}
