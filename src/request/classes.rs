//! The classes of words that patterns name with `@`. Nouns are in the singular.

use super::lexicon::{ASKING_VERBS, CHANGING_VERBS, CHORE_VERBS, DETAILS, FILLERS, WHOLES};

/// The words of a class, separated by spaces. A test makes sure that no table names an unknown one.
#[rustfmt::skip]
pub fn named(name: &str) -> &'static str {
    match name {
        "@filler" => FILLERS,
        "@ask" => ASKING_VERBS,
        "@change" => CHANGING_VERBS,
        "@chore" => CHORE_VERBS,
        "@detail" => DETAILS,
        "@whole" => WHOLES,
        "@punctuation" => "comma colon semicolon bracket brace paren parenthesis quote newline \
            import period",
        "@the" => "the this that these those my our your its their",

        "@document" => "checklist runbook steps text draft conversation transcript chat thread \
            email notes log output",

        // Things that take many decisions to build.
        "@feature" => "feature system app application platform engine dashboard portal site \
            website service tool api cli game bot chatbot framework pipeline marketplace store \
            shop blog forum functionality capability support integration account authentication \
            auth authorization login signup sso oauth 2fa payment billing subscription checkout \
            notification analytics reporting search messaging chat onboarding workspace panel \
            admin mode localization internationalization i18n tenancy collaboration gamification \
            personalization recommendation ai monitoring observability caching security management \
            tracking scheduling booking sharing profile permission role backend frontend ui gui \
            mvp saas crm cms clone extension plugin tracker experience flow workflow leaderboard \
            moderation sync rating community automation ci cd infrastructure telemetry \
            accessibility wishlist newsletter feed assistant scraper area commerce ecommerce \
            invoicing favorite favourite achievement referral loyalty reward affiliate alerting \
            calendar inventory theming customization visualization editor builder generator \
            manager wizard tutorial network portfolio tier team organization realtime coupon cart \
            gallery survey quiz sdk architecture strategy multiplayer trail planner storefront \
            helpdesk wiki",
        "@inquiry" => "ask asking question questioning interview interviewing quiz grill \
            interrogate debrief elicit questionnaire q discovery intake socratic askuserquestion",
        "@specific" => "returns prints takes accepts reads writes runs outputs parses shows stdin \
            stdout json csv",
        // What is written about the work, and the chores around it.
        "@paperwork" => "plan pr ticket issue task description document doc note summary checklist \
            changelog commit branch draft spec prompt slide lint linting linter formatting \
            formatter eslint test testing debug bug dummy mock sample sandbox example script \
            skill",
        // Things that are quickly made.
        "@small-thing" => "logic build binary array map object shadow gradient divider card grid \
            animation transition state venv environment config setting patch fix change number \
            count date listener callback event package crate util getter setter constructor trait \
            view snapshot benchmark comparison report one tag worktree backup default limit \
            fallback request release user agent subagent container instance client logger timer counter form copy \
            bar menu indicator",
        "@people" => "users people customers clients teams admins members students visitors \
            partners players managers management staff employees teachers shoppers",
        // Qualities of a product, which no single edit delivers.
        "@aspect" => "performance security ux ui design code quality experience usability \
            accessibility seo handling reliability scalability maintainability structure look feel \
            onboarding navigation coverage engagement retention speed debt homepage page process \
            documentation interface",
        "@quality" => "better faster nice cleaner nicer prettier modern professional scalable \
            secure robust reliable usable intuitive friendly engaging fun beautiful polished \
            maintainable performant efficient accessible offline awesome appealing attractive \
            smarter flexible useful enterprise compliant snappier amazing good great slick \
            compelling exciting smoother sleeker fancier safer delightful elegant premium \
            resilient easier extensible multiplayer collaborative",
        "@complaint" => "ugly clunky confusing mess messy slow sucks terrible awful outdated dated \
            boring bad horrible sluggish spaghetti bland cluttered clumsy unusable fragile brittle \
            bloated painful disaster",

        // What may stand between "I" and a word of doubt, or before that word.
        "@hedge" => "am are is do have a bit little kinda still really totally entirely quite too \
            so even 100 just honestly though although but and hmm actually keep also",
        "@planning" => "backlog roadmap sprint urgent priority prioritise prioritize stages phases \
            batches tickets",
        // After "not sure", these show that it concerns a fact, which is a reason to look and not
        // to interview.
        "@fact" => "why who when happened happening wrong causing cause caused broke broken \
            related relevant matter mean meant refer fail failing failed called already did was \
            were understand today currently current you branch",

        "@production" => "production prod",
        // After "production", these name something other than the running system.
        "@lookalike" => "mode config build bundle file setting dependency branch ready readiness \
            grade quality setup reload preview chat demo update profile only url feed search like \
            checklist workflow view stream editor",
        "@non-production" => "staging stage local locally localhost dev development test testing \
            preview sandbox qa fixture mock dummy fake sample seed temp temporary tmp scratch \
            testpypi draft demo example memory",
        "@program" => "script button command subcommand job function workflow endpoint route \
            action method handler task pipeline hook plan spec",
        "@event" => "load click submit save connect disconnect mount unmount close exit startup \
            login logout signup",
        // Nouns that make an object a piece of source or text: "the delete account *button*".
        "@source" => "command button label function method class variable constant import comment \
            docstring test check line type prop property attribute link icon text string script \
            flag option parameter param argument helper handler component doc documentation \
            section note step logic code reference mention call statement guard middleware modal \
            dialog tab menu struct enum interface model header tooltip mutex lock socket hook validation \
            filter dropdown wording checkbox spinner placeholder decorator fixture mock template \
            guide field constructor functionality",
        // Places in a program where data is shown or held for a moment.
        "@screen" => "page form sidebar navbar ui view screen response payload output query array \
            list map state props chart report config example readme cache code codebase",
        "@data" => "database db data bucket backup snapshot account tenant record customer user \
            volume cluster collection schema upload history subscriber member organization org \
            dataset disk instance infrastructure namespace invoice orders transaction subscription \
            storage contact patient employee archive",
        "@store" => "database db bucket s3 cluster crm",
        "@artifact" => "version package crate gem library lib sdk release wheel app extension \
            plugin build beta update patch hotfix cli module",
        "@registry" => "npm pypi crates.io crates rubygems nuget maven registry dockerhub hub \
            marketplace testflight",
        "@role" => "admin administrator owner ownership superuser sudo maintainer sudoer \
            superadmin",
        "@right" => "access permission privilege rights role iam acl",
        "@audience" => "subscriber customer user everyone everybody member client tenant public world",

        "@pausing" => "stop wait it that there here right a for sec second moment minute work \
            working everything",
        // What may come before a dismissal: "*you can* skip the interview".
        "@subject" => "you we i can may do go ahead",
        "@dismissal" => "skip bypass forget without no zero dont not stop quit enough spare",
        // What may stand between a dismissal and a way of consulting: "no *need to ask me any*
        // questions".
        "@linking" => "the this a an any all your more further clarifying follow up me with of \
            need want have to for be bother ask asking",
        "@consulting" => "interview interviewing interviewed questions clarification",
        // What may follow a skip phrase: "no questions *needed*".
        "@afterthought" => "already i im its we dont use pick needed necessary required asked \
            entirely",
        // Before a skip phrase, these make it a denial, a report, a condition or a name.
        "@distancing" => "not dont never cant cannot wont shouldnt didnt doesnt wouldnt couldnt if \
            when whenever whether said say saying told tell typed type typing wrote asked phrase \
            word called motto slogan usually always sometimes they he she people allow user should \
            must than",
        // Words that point at the work under way, and add nothing to it.
        "@same-work" => "continue resume proceed keep going carry go press on pick back up finish \
            at with from where we you i left off were stopped was the this that it our your work \
            working task what doing plan implementation implementing previous last session \
            yesterday can could rest of there as planned discussed agreed before earlier looks \
            ahead thank 続 続行 再開 継続 進 作業 前回 昨日 途中 引 implement make to",
        "@yes" => "yes y yeah yep yup ok okay k sure alright agreed approved approve correct right \
            lgtm fine perfect proceed go ahead for do it that so please sounds looks good great \
            thanks thank you and lets is to me with just now then make on 進 了解",
        _ => "",
    }
}
