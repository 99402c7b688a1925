//! The word lists that more than one rule needs. Nouns are in the singular.

/// Words that may come before a verb without changing what is asked.
pub const FILLERS: &str = "ok okay k kk so now please pls plz kindly just also then and but or \
    first next finally actually hey hi hello yes yeah yep yup no nope nah sure alright great cool \
    good nice perfect thanks thx hmm hm well oh um ugh lets maybe perhaps probably quickly simply \
    permanently completely totally immediately really basically claude anyway instead again lastly \
    afterwards btw fine somehow fully manually officially urgently seriously honestly dude bro lol \
    possibly definitely hard";

pub const QUESTION_WORDS: &str =
    "what whats why how hows where wheres when which who whos whose wdyt";

pub const ASKING_VERBS: &str = "explain show tell describe list compare review summarize summarise \
    find check look read walk analyze analyse investigate search grep count see know understand \
    clarify inspect audit verify confirm identify locate trace outline suggest recommend propose \
    think consider evaluate assess remind teach explore research estimate brainstorm discuss talk \
    learn figure diagnose elaborate";

/// Orders that leave the project's source as it is.
pub const CHORE_VERBS: &str = "run rerun commit push pull fetch stash rebase checkout open close \
    stop restart test retry try continue resume proceed keep leave wait skip ask go cancel kill \
    tag send email post announce tweet share upload invite notify blast broadcast execute lint \
    compile squash amend stage take bring interview download hold carry pick submit trigger kick \
    shut strip text attach ban suspend deactivate refund charge";

pub const CHANGING_VERBS: &str = "add build create make implement write develop design set setup \
    integrate introduce support scaffold prototype generate put throw whip spin fix correct repair \
    resolve address handle solve debug change update edit modify adjust tweak rename replace swap \
    switch convert turn transform migrate port move extract inline split merge combine remove \
    delete drop wipe erase purge truncate destroy nuke clear empty flush prune reset get improve \
    optimize optimise enhance refactor rewrite rework redo redesign restyle restructure reorganize \
    reorganise rearchitect rebuild rethink revamp overhaul modernize modernise harden polish clean \
    cleanup tidy simplify streamline speed boost gamify monetize monetise scale secure upgrade \
    downgrade bump pin install uninstall format deploy redeploy ship release publish unpublish \
    promote roll rollback launch cut grant revoke give allow let enable disable expose hide use \
    apply do finish complete start revert undo restore insert append wrap return raise increase \
    decrease reduce lower extend expand sort filter document translate localize localise automate \
    cache log print validate parse store save include exclude import export wire hook connect \
    configure center align shorten comment uncomment transfer demote elevate assign tear terminate \
    overwrite force flip point rotate sync tackle flesh spruce beautify jazz spice freshen come work \
    decommission rm hotfix yank chmod capitalize indent declare mark limit prevent ensure display \
    render";

/// Words at which an object ends.
pub const OBJECT_ENDS: &str = "to in on for from with without into onto at by of that which who \
    where so and or but because since if when while as like across under over after before using \
    via than then is are now please pls asap today too again first instead here there up out down \
    back off just called named created comparing showing containing listing about around between \
    per throughout we i you ive weve im entirely completely permanently immediately already \
    somehow overall everywhere older newer except forever";

/// Things small enough that naming one says what to do.
pub const DETAILS: &str = "button label field column row line function method class variable \
    constant parameter param argument arg flag option import comment docstring test assertion type \
    property prop attribute header footer link icon tooltip title heading text string message typo \
    color colour font margin padding border spinner checkbox dropdown input placeholder loop regex \
    query index check case statement helper wrapper file folder directory branch commit pr script \
    alias key value entry log example note sentence paragraph wording name badge tab modal dialog \
    toggle timeout retry delay enum struct interface hook handler endpoint route migration fixture \
    mock stub rule dependency version diff list table section summary copy newline space guard \
    decorator annotation component warning logo image banner snippet target step todo condition \
    call output return template diagram chart ticket parser serializer command box error";

/// The project as a whole.
pub const WHOLES: &str = "app application codebase project product site website system platform \
    everything repo repository architecture backend frontend stack thing game service monolith \
    prototype";

/// Verbs that bring something new into being.
pub const CREATING_VERBS: &str = "add build create make implement write develop design set setup \
    integrate introduce support scaffold prototype want throw whip put spin come enable start hook \
    wire";

/// Verbs that mean a fresh start, whatever they act on.
pub const REMAKING_VERBS: &str = "redesign rearchitect rethink revamp overhaul modernize modernise \
    gamify monetize monetise";

/// Grammar, which says nothing of a request's subject.
pub const FUNCTION_WORDS: &str = "a an the this these those it its them they their my our your me \
    us some any all each every be been was were am has have had does did can could would should \
    will may might must not dont id wed want need like love more very much new other same such own \
    able way what how why also one ahead u";
