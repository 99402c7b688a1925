//! Everything that a person is told, in English. Each line makes a function that returns a
//! [`Message`].
//!
//! `{name}` is an argument. `{/resume}` is a command of ours, spelled `/ccc resume` or `ccc-hook
//! resume` to suit the reader. A new phrase needs its line in each file of `translations`; a test
//! names those that lack it.

use crate::model::Message;

phrases! {
    // Gates, tasks and spans of time
    gate_1() = "Gate 1 (spec)";
    gate_2() = "Gate 2 (review)";
    gate_3() = "Gate 3 (merge)";
    the_checkpoint() = "The checkpoint";
    task_of(number, total, title) = "task {number} of {total}{title}";
    branch(name) = "branch {name}";
    the_work() = "the work";
    under_a_minute() = "under a minute";
    one_minute() = "1 minute";
    minutes(minutes) = "{minutes} minutes";
    hours(hours) = "{hours} hours";
    days(days) = "{days} days";
    full_stop() = ".";
    and_more(more) = "… and {more} more";
    the_choices(all) = "The choices: {all}.";
    did_you_mean(near, all) = "Did you mean `{near}`? The choices: {all}.";

    // Beginning and ending a workflow
    started(title) = "Started \"{title}\".";
    still_running(title) = "The workflow \"{title}\" is still running.";
    finish_or_cancel() = "Finish it, or have a person end it with {/cancel}.";
    own_work_unfinished(title, branch) =
        "This session's workflow \"{title}\" (branch {branch}) has not reached Gate 3.";
    person_starts() = "Finish it first, or have a person begin the other with {/start TITLE}.";
    no_such_base(branch) = "There is no branch `{branch}`, here or on a remote.";
    name_a_base() = "Name the branch that the work is to land on; `git branch --all` lists them.";
    base_needs_git() = "--base names a branch, and this project is in no git repository.";
    leave_out_base() = "Leave it out, or run `git init`.";
    workflow_moved(title, branch) = "\"{title}\" now goes on in branch {branch}.";
    source_is_no_document(path) = "{path} is source, so it cannot be one of the workflow's documents.";
    name_markdown() = "Name a Markdown file.";
    not_a_project_file(path) = "{path} is not a file inside the project.";
    name_one_under(root) = "Name one under {root}.";
    gate_stays(gate, key) = "{gate} stays, since `{key}` is true.";
    parked(title) = "\"{title}\" is parked: its gates are lifted until {/resume}.";
    still_parked(title) = "\"{title}\" is parked, and its gates are lifted until {/resume}.";
    another_sessions(title, phase) =
        "\"{title}\" (phase {phase}) belongs to another session. Its gates hold here too; {/resume} hands it over.";
    owner_has_ended(title, phase) =
        "\"{title}\" (phase {phase}) has lost its session. Its gates hold here; say \"continue\" to go on with it.";
    taken_over(title) = "This session goes on with \"{title}\".";
    workflow_is_parked() = "The workflow is parked.";
    person_resumes() = "A person brings it back with {/resume}.";
    resumed(title) = "Resumed \"{title}\".";
    cancelled(title) = "Cancelled \"{title}\". Its documents are kept.";
    nothing_to_cancel() = "There was nothing to cancel.";
    merged(title) = "\"{title}\" is merged, and its workflow has ended.";
    merged_outside(title, base) =
        "\"{title}\" has landed on {base} without Gate 3. That is logged, and its workflow has ended.";
    ended_on_base(title, branch) = "\"{title}\" was done on {branch} itself, so its workflow has ended.";
    no_workflow() = "No workflow is running.";
    no_workflow_here() = "This branch has no workflow.";
    no_workflow_on(branch) = "No workflow runs on branch `{branch}`.";
    name_a_workflow(branches) = "Name one with `--workflow BRANCH`. These have one: {branches}.";
    begin_with_start() = "Begin one with `ccc-hook start TITLE`.";

    // What a gate lacks
    does_not_exist(path) = "{path} does not exist.";
    no_criteria(path) =
        "{path} has no acceptance criteria. List them under \"## Acceptance criteria\", or name your own heading in \
         `gates.criteria_headings`.";
    criteria_unfilled(path, line, heading) =
        "{path}:{line}: \"{heading}\" has nothing but placeholders. Write each criterion as \"- what must be true\".";
    never_closed(path, line) = "{path}:{line}: a code fence or a comment opens here and hides the rest. Close it.";
    no_review_table(path) =
        "{path} has no findings that can be read. Write them as `| ID | Severity | Finding | \
         Decision | Response |`, or that header alone if there are none.";
    tasks_not_done(done, total) = "The tasks are not done: {done} of {total}.";
    commit_first(files) =
        "The tasks changed source that is not committed: {files}. Commit first; what is no part of the work, remove \
         or ignore.";
    document_needed_back(path, gate) = "{path} is not there as {gate} approved it. Bring it back.";
    checks_need_checkout(branch) =
        "`verify.commands` have not passed on this change, and no checkout has branch {branch}. Check it out.";
    branch_is_gone(branch) = "Branch {branch} is gone. Restore it, or end its workflow with {/cancel}.";
    change_unreadable(branch, base) =
        "Git cannot compare {branch} with {base}. See what `git diff {base}...{branch}` says; a shallow clone needs \
         `git fetch --unshallow`.";
    checks_untrusted() = "`verify.commands` cannot run until the preferences are valid and a person has run {/trust}";
    command_fails(command, how) = "`{command}` fails: {how}";
    command_fails_in(command, tests) = "`{command}` fails in {tests}";
    edits_not_checked(cause) = "the work could not be checked ({cause})";
    left_faulty(faults) = "As this turn ends: {faults}.";
    faulty_push(faults) = "This pushes to a protected branch, but {faults}.";
    commit_is_unlike_checkout(files) =
        "that is on the commit, which differs from the checkout in {files}";
    fewer_tests_since(count, file) = "{count} fewer tests run since {file} was edited";
    push_on_its_own() =
        "The checks must first run on what is pushed, and that is not known until the rest of \
         this call has run. Run the rest, and then push, by the branch's name, in a call of its \
         own.";
    plan_can_be_gated() =
        "To hold the agent to this plan, and its merge for your approval, type {/start}.";
    plan_has_changed(path) = "{path} has changed since you accepted it.";
    start_with_title() = "Accept it again, or begin without it: {/start TITLE}.";
    plan_would_replace(path) = "The plan would replace {path}.";
    name_other_paths() = "Name other files with {/start --spec PATH --tasks PATH}.";
    waits_on_branch(title, branch, words) = "\"{title}\", on {branch}: {words}";
    stuck_elsewhere(why, resume) = "{why} Go on with {resume}.";
    line_elsewhere(count) = "{count} waiting elsewhere";
    verdict_no_workflow() = "Work without a workflow";
    files_are(names) = "Files: {names}";
    report_has_all() = "{/report} shows it all.";
    heading_review() = "Review (a model's opinion)";
    review_is_outdated() = "The change has been altered since this review.";
    no_review(why) = "No review: {why}";
    no_findings() = "The reviewer found nothing.";
    review_unreadable() = "twice, the reply had no table of findings";
    too_large_to_review(size, most) = "it has {size} kB, and a reviewer can take {most} kB";
    reviewing_spec() = "Reviewing the spec";
    reviewing_change() = "Reviewing the change";
    nothing_to_review() =
        "There is nothing to review: no spec before Gate 2, or no commit after it.";
    review_needs_checkout(branch) = "The reviewer reads the files, so check {branch} out first.";
    finding_was_altered(row) =
        "A reviewer's finding is missing from the review, or was altered. Put it back: {row}";
    checks_need_sandbox(cause) =
        "`verify.commands` were not run: the agent's shell is sandboxed, and they cannot be \
         ({cause}).";
    no_sandbox_program() = "PATH finds neither `srt` nor `bwrap`";
    install_sandbox() =
        "Install `srt` with `npm install -g @anthropic-ai/sandbox-runtime`, or on Linux \
         bubblewrap. To run them outside, a person uses {/config set verify.unsandboxed=true}.";
    check_fails(command, output) = "`{command}` fails:\n{output}";
    work_kept_changing() = "The work kept changing while `verify.commands` ran.";
    try_again() = "Try again.";
    gate_not_ready(gate, owed) = "{gate} is not ready: {owed}";

    // Approving and rejecting
    see_status() = "See `ccc-hook status`.";
    already_passed(gate) = "{gate} is already passed.";
    not_due(wanted, open) = "{wanted} is not due. {open} is next.";
    all_passed() = "Every gate is passed.";
    have_agent_mend() = "Have the agent mend that";
    decide_them(decide) = "Decide them with {decide}";
    cannot_pass(gate, missing) = "{gate} cannot pass yet:\n{missing}";
    or_force(next_step, force) = "{next_step}, or pass it anyway with {force}.";
    gate_forced(gate) = "{gate} was passed by force, without checking its evidence.";
    gate_approved(gate) = "{gate} is approved.";
    gate_waived(gate, by) = "{gate} was waived by {by}.";
    approved_elsewhere(gate, issue) = "{gate} was passed on your word that {issue} holds its approval.";
    checkpoint_approved(task) = "The checkpoint after {task} is approved.";
    nothing_to_reject() = "No gate awaits an answer.";
    just_tell_the_agent() = "To steer a running task, just tell the agent.";
    rejected(barrier, reason) = "{barrier} is rejected, and the agent is sent back: {reason}";
    changes_wanted() = "Changes are wanted; ask which.";
    gate_reopened(gate, what, approve) =
        "{gate} needs approving again: {what} changed after it was approved. Approve with {approve}.";
    approval_reinstated(gate) = "The approved content is back, so {gate} is passed again.";
    changed_since_approval(lines) = "Changed since the last approval:\n{lines}";
    more_lines(more) = "… and {more} more lines";
    change_is_hidden() =
        "It has changed since the last approval, in a part that the log does not keep: a secret, or the end of a very \
         long text.";
    change_has_moved() =
        "Since the last approval, an edit has moved to another place that looks the same.";
    you_sent_it_back(reason) = "You sent the work back: {reason}";
    people_only(words) = "`{words}` is for people only, and this is the agent's shell.";
    ask_the_person(inside, words) = "Ask the person, who {inside}runs `ccc-hook {words}` in their own terminal.";
    or_types_slash(words) = "types `/ccc {words}`, or ";

    // The question at a gate
    question_title(barrier, title, fingerprint) = "{barrier} of \"{title}\" [{fingerprint}]";
    gate_header(number) = "Gate {number}";
    checkpoint_header() = "Checkpoint";
    agent_has_finished(task) = "The agent has finished {task}.";
    spec_is(path, criteria) = "The spec is {path}. Its criteria:\n{criteria}";
    review_is(path, all, needed) = "The review is {path}; findings: {all}, of which {needed} need a decision.";
    findings_from_prose() =
        " Some were read from its headings and lists; look there for any that are missing here.";
    not_read_as_findings(headings) = " Not counted: some or all of what is under {headings}.";
    left_to_agents_list(list, count) =
        " Its table \"{list}\" stands for all that its text does not rate serious, where we had \
         read {count}.";
    left_to_you(questions) =
        "The review leaves these to you. Have the spec settle them, or the agent will have to \
         stop and ask:\n{questions}";
    spec_was_amended(path) = "This also approves the spec, {path}, as amended.";
    uncommitted(files) = "Not committed, so checked but not part of the approval: {files}";
    documents_uncommitted(paths) = "Not committed yet: {paths}. Commit them with the work; that keeps the approvals, and `ccc-hook check` needs them.";
    acting_on(title, branch) = "This is for \"{title}\", on branch {branch}.";
    run_on_base(branch) = "The commits go to {branch} itself. For a pull request, stop and run `git switch -c NAME` first.";
    not_by_decide() = " [not entered with `decide`]";
    finding_gone(id) = "{id}: removed or played down since you decided it";
    to_decide() = "To decide:";
    already_decided(rows) = "Already decided:\n{rows}";
    was_left_to_you(questions) =
        "The review left these to you. See how they were settled:\n{questions}";
    no_longer_raised(points) =
        "Raised before, and since removed, reworded or played down:\n{points}";
    do_you_approve() = "Do you approve?";
    lines_left_out(count) =
        "(Lines left out: {count}. Read the document named above, or `/ccc report`.)";
    what_do_you_decide(id) =
        "Or type your own, such as \"override {id}: why, agree the rest\". What do you decide?";
    approve() = "Approve";
    spec_effect() = "The agent goes on to review the spec";
    review_effect() = "The agent may change source";
    merge_effect() = "The agent may merge this change";
    checkpoint_effect() = "The agent goes on";
    agree_with_some_effect() = "Agrees with the findings listed; the rest come next";
    agree_effect() = "Agrees with the findings listed; the agent may change source";
    request_changes() = "Request changes";
    request_changes_effect() = "The agent asks what to change";
    not_now() = "Not now";
    not_now_effect() = "Nothing is approved yet";
    recommended(label) = "{label} (Recommended)";
    nothing_awaits() = "Nothing awaits the person's approval.";
    answer_approved_nothing() =
        "That answer approved nothing: the question was not ours as it stands, or its subject has changed.";

    // Deciding on a review
    needs_response(decision) = "`{decision}` needs a response";
    needs_issue() = "`deferred` needs an issue, such as ABC-12 or #12";
    no_decision() = "no decision";
    unknown_decision(word) = "`{word}` is none of agreed, override, rejected, deferred";
    decide_example(example) = "Nothing was changed. For example: \"{example}\".";
    not_a_decision(word, choices) = "`{word}` is no decision. {choices}";
    no_such_row(word, ids) = "The table has no `{word}`. Its rows: {ids}.";
    decided_twice(word) = "`{word}` is decided twice.";
    no_row_named() = "no row is named";
    decides_no_row() = "That decides no row.";
    cells_unclear(id, line) = "Line {line}: the cells of {id} are unclear. Give it one cell for each column, as in `| C1 | High | text | agreed | |`, and put a backslash before a pipe in its text.";
    no_review_record() = "There is no Review Decision Record to fill in.";
    status_says_where() = "`ccc-hook status` says where it belongs.";
    decided(path, rows) = "Decided in {path}: {rows}.";

    // The loop
    tasks_to_do(count) = "Tasks to do: {count}.";
    tasks_too_early(barrier) = "{barrier} is not passed, so tasks cannot be listed.";
    open_tasks(path, count) = "{path} has {count} open tasks.";
    list_between(most) =
        "List from 1 to {most} open tasks, each as `- [ ] What to do` or under a heading such as `## Task 1: What to \
         do`.";
    no_tasks_in(path) = "{path} has no tasks that can be read.";
    not_a_list(path, line, cause) =
        "{path}:{line}: this cannot be read as a list of tasks ({cause}).";
    check_the_reading() =
        "This reading is not certain. Unless it has all of the work and nothing else, first \
         write a plain list of `- [ ] task` lines, and run `ccc-hook tasks` on that.";
    taken_from_line(line, title) = "Line {line}: {title}";
    tasks_uncertain(path) =
        "It is not clear what the tasks in {path} are, so none was started. The likeliest \
         reading:";
    task_untitled() = "a task has no title";
    tasks_were_read(count, path, form) = "Tasks in {path}, read as {form}: {count}.";
    form_boxes() = "boxes";
    form_headings() = "headings";
    form_steps() = "a plan's steps";
    form_elements() = "`<task>` elements";
    left_out(count, line, why) = "Left out, from line {line}: {count} {why}.";
    why_grouping() = "that only group other tasks";
    why_section(heading) = "section with no step in it (\"{heading}\")";
    why_in_code() = "in code";
    why_in_comment() = "in a comment";
    why_in_quotation() = "in a quotation";
    why_other_checklist(heading) = "in a checklist of another kind (\"{heading}\")";
    why_other_form() = "written in another form than the tasks";
    why_set_aside() = "cancelled or deferred";
    why_other_tag(tag) = "under the tag `{tag}`";
    tasks_dropped(titles) = "The new list lacks these open tasks, which the report will show as dropped:\n{titles}";
    ticks_ignored(titles) = "Ticking a box doesn't finish a task, so these stay open:\n{titles}";
    cap_grown(cap, tasks) = "The loop's cap has grown to {cap} iterations, to fit {tasks} tasks.";
    cap_too_small(cap, tasks) =
        "`execution.max_global_iterations` is {cap}, so the loop will halt before it has done {tasks} tasks.";
    fails_already(command) = "`{command}` fails before any task has begun. It must pass for a task to count.";
    no_task_in_hand() = "No task is in hand.";
    task_deferred(task) = "Put off {task}. The report will show that.";
    waiting_for_background() = "Something still runs in the background; the loop waits for it.";
    signal_ignored(why) = "The agent's signal did not count. {why}";
    barrier_comes_first(barrier) = "{barrier} comes first.";
    list_comes_first() = "The tasks must be listed first.";
    not_the_owner(title) = "\"{title}\" is not this session's; {/resume} hands it over.";
    loop_paused_on_request(reason) = "The loop is paused: {reason}. Say \"continue\", or use {/resume}.";
    or_defer() = " {/defer} puts the task off.";
    you_said_to_stop() = "you said to stop";
    someone_paused_it() = "someone ran `pause`";
    work_was_stopped() = "the person chose \"Stop work\"";
    no_loop_to_pause() = "No task is open, so there is no loop to pause.";
    loop_stalled(age, cause) = "The loop has not moved for {age}. {cause}";
    turn_failed(kind, message) =
        "The API failed ({kind}: {message}). Tell the agent \"continue\", or use `ccc-hook run`, which waits such \
         faults out.";
    session_ended() = "Its session ended with tasks open. Say \"continue\" in a new one, or use `ccc-hook run`.";
    still_waiting() =
        "The agent still waits for something in the background. See whether that will ever end, and tell it \
         \"continue\".";
    notify_failed(error) = "`notify.command` could not be run: {error}.";
    checkpoint_moved() = "The new list dropped a checkpoint, so its first open task is one.";
    task_not_done(command, output) = "The task is not done: `{command}` fails.\n{output}";
    task_finished(task) = "Finished {task}.";
    loop_paused(reason) = "The loop is paused: {reason}. Go on with {/resume}.";
    loop_paused_for_trust(reason) = "The loop is paused: {reason}.";
    loop_halted(reason) = "The loop has halted: {reason}. {/resume} grants a fresh budget.";
    loop_unpaused() = "The loop is no longer paused.";
    untouched_for_a_day() = "it was untouched for 24 hours";
    state_is_tracked() = "its state file is tracked by git, so it may be someone else's";
    agent_blocked(reason) = "the agent is blocked: {reason}";
    iterations_used(most) = "it has used its {most} iterations";
    too_many_replans(most) = "the agent asked for more replans than the {most} allowed";
    attempts_failed(task, attempts) = "{task} failed {attempts} attempts";
    keeps_failing(summary, count, error) = "`{summary}` failed {count} times in the same way ({error})";
    aborted(unknown) = "the work is aborted, and best handled by hand; unresolved: {unknown}";

    // What comes next
    next(step) = "Next: {step}";
    next_label() = "Next:";
    barrier_not_ready(barrier, owed, approve) = "{barrier} is not ready: {owed} Once it is, approve with {approve}.";
    barrier_awaits(barrier, what, approve, reject) = "{barrier} awaits you. Check {what}, then {approve} or {reject}.";
    barrier_awaits_decisions(barrier, what, decide, approve) =
        "{barrier} awaits your decisions on {what}: for example {decide}, then {approve}.";
    lane_awaits() =
        "The interview is over, and the work awaits your go-ahead: {/approve interview} takes the recommended way.";
    interview_awaits(spec) = "The interview awaits you. Check {spec}, then {/approve interview}.";
    begin_a_workflow() = "Begin a workflow with {/start TITLE}.";
    bring_it_back() = "Bring it back with {/resume}.";
    merge_or_begin() = "Merge, or begin the next workflow with {/start TITLE}.";
    agent_has(task) = "The agent has {task}. If it is idle, tell it \"continue\", or type `ccc-hook run` in a terminal.";
    agent_lists_tasks() = "The agent lists the tasks with `ccc-hook tasks PATH`. If it is idle, tell it \"continue\".";

    // Denials and confirmations
    source_closed(path, next) =
        "Source is closed, so {path} cannot be changed, by any tool. {next} `ccc-hook status` has the next step.";
    project_files() = "the project's files";
    merge_held(next) = "Merging waits for Gate 3; opening a pull request does not. {next}";
    another_change(branch) =
        "Gate 3 was approved for the change of branch {branch}, and this would land another. \
         Land that branch alone, and push it first if its pull request is behind. Anything else, \
         a resolved conflict too, goes on that branch, for the person to approve again.";
    drops_commits() =
        "This would take commits off a branch that Gate 3 holds. Fetch it, and rebase the work \
         on it first.";
    auto_merge_is_on() =
        " Auto-merge is on, so this push would land. To push without landing, first run `gh pr \
         merge --disable-auto`.";
    work_is_elsewhere(branch, other) = "The workflow's branch, {branch}, has no change, and this checkout is on {other}. If the work is there, run `git switch {branch} && git merge {other}`.";
    base_guessed(branch) = "No default branch was found, so the work is taken to land on {branch} itself. If it is for another branch, cancel and start again with `--base BRANCH`.";
    cannot_tell_what_lands(branch) =
        "Gate 3 was approved for the change of branch {branch}, and git cannot tell beforehand whether this would \
         land another. Commit first, then land that branch by name, in a command of its own.";
    name_the_branch() =
        "Where this would land cannot be told, and Gate 3 holds some branches. Please name the branch in the command \
         itself.";
    unknown_pull_request(branch) =
        "`gh` did not say which branch this pull request is from, and branch {branch} has not passed Gate 3.";
    out_of_scope(path, allowed) = "{path} is outside the allowed paths ({allowed}).";
    stay_in_scope() = "Stay inside them, or ask the person to widen them.";
    high_risk(risk, part) = "High risk ({risk}): `{part}`.";
    too_long_to_read() = "This call is too long to be checked to its end.";
    work_saved(what, restore) =
        "Backed up first, since git could not bring it back: {what}. To have it back: {restore}";
    work_unsaved(cause) = "This call throws away work that could not be saved: {cause}.";
    no_backups() = "This project has no backups.";
    no_such_backup(id) = "There is no backup `{id}`.";
    see_backups() = "`ccc-hook backups` lists them.";
    restored(what) = "Brought back: {what}.";
    not_restored(what, cause) = "The {what} was not brought back, as {cause}.";
    move_files_away() = "Move those files away, and try again.";
    skips_git_hooks(part) = "`{part}` gets round this repository's git hooks.";
    stages_secret(path) = "This stages {path}, which git ignores and which seems to hold secrets.";
    uses_production_data(part) = "`{part}` is this session's first use of production data.";
    settings_kept(file) = "A change to {file} would switch the gates off, so this session keeps its settings. If you meant it, start a new session; if not, undo it.";
    risk_deploy() = "production deploy";
    risk_release() = "release";
    risk_delete() = "loss of data or history";
    risk_permission() = "permission change";
    risk_public() = "making something public";
    risk_custom() = "your own pattern";
    interactive_confirms(path) = "INTERACTIVE mode confirms each change: {path}.";
    was_declined(trigger, evidence) =
        "You chose the safe option at {trigger}, and this call goes against it: {evidence}.";
    interactive_confirms_step(command) = "INTERACTIVE mode confirms each step, here `{command}`.";
    kickoff_confirms(path) = "KICKOFF mode confirms the first change: {path}.";
    not_trivial(path, lines) =
        "The request was for a trivial fix, and this change to {path} goes past {lines} lines or one file.";
    needs_a_person(inside, code) =
        " It needs a person. Do not work round it: ask them for {inside}`ccc-hook allow {code}`, then repeat the \
         exact call.";
    or_slash_allow(code) = "`/ccc allow {code}` or ";
    allow_for_good(rules) = " To allow this kind for good, a person adds {rules} to `guard.allow`.";
    remove_own_pattern() = " To allow it for good, a person takes it out of `guard.high_risk`.";
    hidden_session() =
        "Without the session's environment, `ccc-hook` would take this shell for a person's. Run it as it is.";
    scheduled_skip() =
        "A scheduled prompt looks like a person's, and this one would skip a gate. Ask the person instead.";
    only_we_write_state() =
        "Only ccc-hook writes .ccc-state.json. Use `ccc-hook start TITLE` to begin, `ccc-hook tasks PATH` to enter \
         execution, `ccc-hook question` to ask for an approval, and `ccc-hook status` to see what is next. A person \
         begins work that a tracker has approved with {/start TITLE --issue ID --approved}, and ends a workflow with \
         {/cancel}.";
    preferences_are_persons() =
        "The preferences are the person's. Ask them to edit the file, or to use {/config set KEY=VALUE}.";
    only_we_change(name) = "Only ccc-hook changes {name}. Leave it out of the command; `ccc-hook audit` reads the log.";
    tampers_with_hooks() =
        "This could change, disable or impersonate the hooks. Change other settings with the Edit tool; a person \
         removes the hooks with `ccc-hook uninstall`.";
    nested_client() =
        "This starts a client without the hooks, or as this session. Use a subagent, or ask the person to run it.";
    breach(command, files) =
        "Source changed under a closed gate while `{command}` ran: {files}. This is logged; `git diff` shows it.";
    source_not_compared(command) =
        "Git failed, so whether `{command}` changed source under a closed gate is not known.";
    landing_breach(command, branch) =
        "`{command}` put commits on {branch} that Gate 3 has not approved. This is logged; `git log {branch}` shows \
         them.";
    no_such_code(code) = "No call has the code `{code}`.";
    code_comes_with_denial() = "The agent gets a code when it tries the call.";
    calls_waiting(waiting) = "These are waiting:\n{waiting}";
    calls_need_you(calls) = "These calls were denied until you allow them:\n{calls}";
    allowed_once(summary) = "Allowed once, within the hour: {summary}";

    // Autonomy
    autonomy_on(whose, left, required) =
        "Autonomy is on{whose} for {left}: gates and interviews are waived, and each is logged. These still need you: \
         {required}checkpoints and high-risk actions. End it with {/autonomy off}.";
    in_next_session() = " in the next session";
    required_gate(gate, key) = "{gate} (`{key}: true`), ";
    autonomy_off() = "Autonomy is off.";
    autonomy_expired() = "Autonomy has expired; the gates hold again.";
    autonomy_offer() =
        "Permission prompts are off, and the workflow's gates still hold. To waive them for this session: {/autonomy \
         on}.";

    // The interview gate
    because_high_risk(risk) = "the request is high-risk ({risk})";
    because_doubt() = "the request voices doubt";
    because_vague() = "the request is vague or broad";
    because_first_request() = "it is the session's first change request";
    because_started() = "one has begun and is not closed";
    questions_first(why, way_out) = "A few questions come first: {why}. {way_out}";
    interview_due(why, step, way_out) =
        "An interview is due before any change: {why}. The agent goes on with `ccc-hook interview {step}`. {way_out}";
    interview_before_call(why, step, way_out) = "An interview comes before this call: {why}. The agent goes on with `ccc-hook interview {step}`. {way_out}";
    risky_call_waits() = "A high-risk call waits for a few questions. To go without, use {/skip --reason TEXT}.";
    interview_header() = "Interview";
    questions_or_not(request, why) = "Before I start on \"{request}\": {why}. Shall I ask you a few questions first?";
    ask_me() = "Ask me";
    ask_me_effect() = "A short interview, and then a spec for you to approve";
    go_ahead() = "Go ahead";
    go_ahead_effect() = "The agent states its assumptions, and builds on those";
    go_ahead_but_for_risk() = "The agent changes source on its own assumptions. The high-risk action still waits";
    person_can_skip(skip) = "A person can skip it with {skip}.";
    person_can_say_skip() = "The person can say \"skip interview\" instead.";
    say_skip() = "To go without, say \"skip interview\".";
    interview_skipped() = "Interview skipped at your request; going on with assumptions.";
    high_risk_skipped() =
        "Warning: the interview for a high-risk action was skipped; going on with assumptions. The action itself is \
         still confirmed.";
    trivial_fix() = "Trivial fix: no interview needed.";
    already_interviewed(age, spec) = "Using the interview of {age} ago: {spec}.";
    continuing(spec) = "Continuing work that has had its interview: {spec}.";
    interview_waived() = "The interview was waived by autonomy.";
    no_interview_due() = "No interview is due.";
    status_shows_hold() = "`ccc-hook status` shows what is holding the work.";
    skip_needs_reason() = "Skipping a high-risk interview needs a reason.";
    use_command(command) = "Use {command}.";
    assuming(assumption) = "Assuming: {assumption}";
    interview_cancelled(request) = "Cancelled the interview about: {request}";

    // Holding an interview
    no_interview() = "This session has no interview.";
    begin_or_take_over() =
        "Begin one with `ccc-hook interview start TOPIC`, or take over another session's with `ccc-hook interview \
         resume`.";
    interview_started(slug, method, profile, field) = "Interview `{slug}`: {method}, {profile}, {field}.";
    round_standing(round, cap, measure, focus) = "Round {round} of at most {cap}: {measure}; weakest: {focus}.";
    ambiguity(score, threshold) = "ambiguity {score} (target {threshold})";
    worst_score(worst, stage) = "worst score {worst} of 5{stage}";
    risks_label() = "Risks";
    missing_label() = "Missing";
    ambiguity_over(ambiguity, threshold) = "ambiguity {ambiguity} is over {threshold}";
    lacks_non_goal() = "no non-goal is explicit (--non-goal)";
    lacks_boundary() = "no decision boundary is explicit (--boundary)";
    lacks_pressure() = "no earlier answer was tested (--pressure)";
    still_blocking(names) = "still scored 4 or 5: {names}";
    nothing_asked() = "the person has not been asked anything";
    lacks_fact() = "no fact from the code is recorded with its path (--fact)";
    decision_unconfirmed() = "a captured decision awaits the person's confirmation";
    not_ready_long_enough(streak, needed) =
        "`ready` (value, constraints and acceptance at most 2) has held for {streak} of {needed} rounds";
    taken_from_code(fact) = "Taken from the code; say so if it is wrong: {fact}";
    interview_paused(until) = "The interview is paused: {until}. Your next answer resumes it.";
    person_away() = "the person is away";
    question_unanswered() = "a question went unanswered";
    spec_awaits_approval() = "the spec awaits your approval";
    lane_awaits_choice() = "the next step awaits your choice";

    // Closing an interview
    interview_is_closed() = "The interview is closed.";
    spec_written(spec) = "Wrote {spec}. The interview is not closed until the person agrees.";
    interview_closed(spec, risks) = "The interview is closed; its spec is {spec}.{risks}";
    with_risks(risks) = " Risks: {risks}.";
    no_such_lane(lane) = "`{lane}` is no lane for this spec; `ralph` needs one sized LIGHT.";
    spec_changed(spec) = "{spec} has changed since it was checked.";
    close_again(spec) = "Run `ccc-hook interview close --spec {spec}` again.";
    interview_spec_is(topic, spec, mark) = "The spec for \"{topic}\" is {spec} [{mark}]";
    spec_review_header() = "Spec review";
    note_that(why) = "Note that {why}.";
    the_goal(goal) = "The goal: {goal}";
    you_decided() = "You decided:";
    you_also_typed(words) = "\nYou also typed this. Only a criterion will need a proof:\n{words}";
    its_criteria(criteria) = "\nIts criteria:\n{criteria}";
    would_assume() = "The agent would assume:";
    residual_risk() = "Residual risk:";
    questions_end() = "The questions end here";
    lane_header() = "Next step";
    which_approach() = "Which approach?";
    approve_and_which_approach() = "Do you approve it, and how should the work go on?";
    lane_ralplan_label() = "Approve, review next";
    lane_ralph_label() = "Approve, skip the review";
    lane_team_label() = "Approve, use parallel agents";
    lane_ultrawork_label() = "Approve, plan and validate";
    lane_refine_label() = "Ask me more";
    lane_ralplan() = "The agent reviews the spec, and you decide on its findings";
    lane_ralph() = "Straight to the tasks; the review is waived";
    lane_team() = "A review, then the tasks with parallel subagents";
    lane_ultrawork() = "A review, then a plan, the tasks and their validation";
    lane_refine() = "Answer more questions first";
    no_interview_awaits() = "No interview awaits your approval.";
    to_go_without() = "To go without one, use {/skip}.";
    refine_further() = "Refine it further.";
    missing_further_round() = "one more round, as you asked";
    interview_spec_approved() = "The interview's spec is approved.";
    lane_is(what) = "Chosen: {what}.";
    interview_goes_on(reason) = "The interview goes on: {reason}";

    // Modes and escalation
    falls_back(indicator) = "AUTORUN falls back to GUIDED: the work is COMPLEX ({indicator}).";
    complex_steps() = "three or more steps";
    complex_files() = "four or more files";
    complex_security() = "security";
    complex_infrastructure() = "infrastructure";
    complex_ambiguity() = "open questions";
    complex_breaking() = "a breaking change";
    complex_api() = "an external API";
    paused_until_answer(unknown) = "The work is paused until you answer: {unknown}";
    escalation_4(reason) = "Escalation level 4: {reason}";
    waits_for_answer(unknown) = "The work waits for the person, whose next answer or prompt lets it go on: {unknown}";

    // The format of the agent's questions
    mend_question(faults) = "Mend the question and ask again: {faults}.";
    format_count() = "ask 1 to 4 questions";
    format_one_a_round() = "in an interview, ask one question at a time";
    format_question_mark() = "end the question with \"?\"";
    format_header(header, most) = "keep the header \"{header}\" to 1-{most} characters";
    format_options() = "give 2 to 4 options";
    format_labels(most) = "keep each label to 1-{most} words";
    format_descriptions() = "say in each description what the option leads to";
    format_other() = "leave out \"Other\", which is added for you";
    format_recommended() = "put the recommended option first";
    format_language() = "write it in English";

    // The standard triggers
    data_header() = "Data Access";
    data_question() = "This work calls for production data. How should it go on?";
    data_mock() = "Use mock data";
    data_mock_effect() = "No real data is touched";
    data_access() = "Access production data";
    data_access_effect() = "Real data is read, with care";
    data_skip() = "Skip this task";
    data_skip_effect() = "The work moves on without it";
    security_header() = "Security";
    security_question() = "The work has run into a security risk. What should be done?";
    security_audit() = "Audit it first";
    security_audit_effect() = "A security review comes before more work";
    security_proceed() = "Proceed with awareness";
    security_proceed_effect() = "You accept the risk";
    security_stop() = "Stop work";
    security_stop_effect() = "Nothing more is changed";
    breaking_header() = "Breaking";
    breaking_question() = "This would break existing callers. Should it go ahead?";
    breaking_review() = "Review impact first";
    breaking_review_effect() = "You see the affected code first";
    breaking_execute() = "Execute change";
    breaking_execute_effect() = "The break is made";
    breaking_avoid() = "Maintain compatibility";
    breaking_avoid_effect() = "A way without the break is sought";
    approach_header() = "Approach";
    approach_question() = "There is more than one way to build this. Which do you want?";
    approach_simple() = "The simplest one";
    approach_simple_effect() = "The smallest change that works";
    approach_flexible() = "The most flexible";
    approach_flexible_effect() = "More work now, easier to extend";
    approach_compare() = "Compare them first";
    approach_compare_effect() = "You see the trade-offs first";

    // `status` and the status line
    status_approved() = "approved";
    status_forced() = "forced, without its evidence";
    status_waived() = "waived";
    status_adopted() = "adopted as passed";
    status_reopened() = "reopened: its content changed";
    status_lifted() = "lifted while parked";
    status_to_be_waived() = "to be waived";
    status_awaiting() = "awaits you";
    status_due() = "awaits its evidence";
    status_ahead() = "ahead";
    tasks_label() = "Tasks";
    tasks_done(done, total, put_off, mode, current) = "{done} of {total} done{put_off}, in {mode} mode{current}";
    of_which_put_off(count) = " ({count} put off)";
    at_attempt(attempt, most) = "; attempt {attempt} of {most} at the next";
    parked_label() = "Parked";
    other_workflows(branches) = "Also running, on: {branches}. {/status --all} lists them.";
    column_branch() = "Branch";
    column_base() = "Base";
    column_title() = "Title";
    column_position() = "Position";
    status_interview(topic, standing) = "Interview \"{topic}\". {standing}";
    observing() = "`enforcement: observe` is set: nothing is blocked.";
    state_unwritable() = "The state cannot be written now; see `ccc-hook doctor`.";
    hooks_are_disabled() =
        "Warning: `disableAllHooks` is set, so no gate holds in a new session. `ccc-hook doctor` \
         names the file.";
    line_fault() = "fault; run ccc-hook doctor";
    line_task(number, total) = "task {number} of {total}";
    line_parked() = "parked";
    line_halted() = "halted";
    line_paused() = "paused";
    line_idle() = "idle";
    line_gate(number) = "Gate {number} waits";
    line_checkpoint() = "checkpoint waits";
    line_interview() = "interview due";
    line_autonomy(left) = "autonomy {left}";
    line_observing() = "observing";

    // `audit`
    column_event() = "Event";
    column_reason() = "Reason";
    column_when() = "When (UTC)";
    column_request() = "Request";
    column_session() = "Session";
    column_channel() = "Channel";
    audit_gate(gate) = "Gate {gate}";
    audit_assuming(detail, assumptions) = "{detail} (assuming: {assumptions})";
    chain_intact(count) = "The chain is intact. Records: {count}.";
    unreadable_lines(damaged) = "Lines that could not be read: {damaged}. See `ccc-hook audit verify`.";
    no_record_matches() = "No record matches. Try a wider --since, or no filter.";
    log_empty() = "The log is empty. It begins with the first workflow, bypass or denial.";
    no_bypasses() = "No bypasses: nothing was skipped. `ccc-hook audit --all` shows every record.";
    by_reason(total) = "Bypasses by reason ({total} in all)";
    by_day(which) = "\nBy day ({which})";
    latest_days(days) = "UTC; the latest {days}";

    // Preferences
    awaiting_trust(keys) =
        "These preferences loosen or run something, and have no effect until you run {/trust}: {keys}.";
    value_awaits_trust(value) = "; {value} awaits trust";
    trusted(values) = "Trusted, until they change:\n{values}";
    nothing_needs_trust() = "Nothing in .ccc-preferences.yaml needs trust.";
    nothing_trusted() = "Nothing was trusted.";
    preferences_ignored(cause) = ".ccc-preferences.yaml cannot be read: {cause}. The defaults apply until you mend it.";
    preferences_misnamed(name) = "{name} is not read. Rename it to .ccc-preferences.yaml.";
    preferences_unreadable(cause) = ".ccc-preferences.yaml cannot be read: {cause}.";
    layout_not_editable() = "The layout of .ccc-preferences.yaml is beyond this command.";
    edit_by_hand() = "Edit the file by hand; nothing was changed.";
    set_twice(name) = "`{name}` is set twice. Keep one.";
    mode_bypass_does_nothing() = "`mode.bypass` does nothing. To waive gates, set `gates.preset`.";
    unknown_key_near(name, near) = "Unknown key `{name}`. Did you mean `{near}`?";
    unknown_key(name) = "Unknown key `{name}`. `ccc-hook config show` lists the keys.";
    wrong_value(name, word, want) = "`{name}` cannot be `{word}`. {want}";
    want_flag() = "Use true or false.";
    want_text() = "Use one text, in quotes if it has a colon.";
    want_number(least, most) = "Use a whole number from {least} to {most}.";
    want_list() = "Use a list of texts, and quote any that has a colon.";
    setting_has_no_value(setting) = "`{setting}` has no value.";
    write_key_value() = "Write it as KEY=VALUE.";
    write_list() = "Write a list as [\"a\", \"b\"].";

    // The state and the log
    lock_held(path) = "Another process holds the lock {path}.";
    end_that_process() = "Try again, or end that process.";
    torn_line(name) = "The audit log ended in a torn line, which was set aside as {name}.";
    log_altered() = "Records of the audit log were lost or changed. See `ccc-hook audit verify`.";
    state_restored(what) = ".ccc-state.json {what}, so it was restored from the log.";
    deleting_ends_nothing() = " Deleting it ends no workflow; {/cancel} does.";
    state_lost(what) =
        ".ccc-state.json {what}, and the log knows of no workflow, so no gate holds. If the file had one, mend it and \
         move it back.";
    state_missing() = "was missing";
    state_behind() = "was older than the audit log";
    state_edited() = "was edited";
    state_damaged(why) = "could not be read ({why})";
    kept_as(name) = " The file is kept as {name}.";
    adopted(title, phase) =
        "Adopted the workflow \"{title}\" from .ccc-state.json, in phase {phase}. The gates before it count as \
         passed.";
    adopted_paused(reason) = " It is paused until `ccc-hook resume`: {reason}.";
    permissions_not_copied() = "The state was copied from another folder, so its autonomy and grants were dropped.";
    cannot_rebuild(error) = "The state cannot be rebuilt from .ccc-audit.jsonl: {error}.";
    move_log_away() = "Move the log away to begin a new one.";
    newer_format(file, found, known) =
        "{file} has format version {found}, and this ccc-hook knows only {known}. It was left untouched.";
    upgrade() = "Please upgrade ccc-hook.";
    log_broken(line, why) = ".ccc-audit.jsonl is broken at line {line}: {why}.";
    restore_log() = "Restore it from a backup, or move it and .ccc-state.json away to begin a new log.";
    broken_record() = "it is not a whole record";
    broken_sequence(due, found) = "record {due} is due, not {found}";
    broken_link(last_line) = "its `prev` does not match line {last_line}, so one of the two was changed";
    broken_earlier() = "records before it were lost or changed";
    broken_head() = "it is not the record that the state knows";
    broken_end(found, known) = "the log ends after {found} records, and the state knows of {known}";

    // Faults
    cannot_use(path, error) = "Cannot use {path}: {error}.";
    free_space() = "Free some disk space and try again.";
    check_path() = "Check the path and the file.";
    git_not_run(error) = "git could not be run: {error}";
    git_timed_out() = "git took too long";
    git_failed(said) = "git failed: {said}";
    cannot_ask_git(cause) = "The repository cannot be read, as {cause}.";
    check_git() = "See that `git status` works here, and try again.";
    git_is_too_old() =
        "Only git 2.38 or later can tell what a change becomes on a base that has moved.";
    merge_base_in_first() =
        "Upgrade git, or merge the base into the branch and have that approved.";
    worktree_imported(folder) =
        "The state and the log that {folder} had of its own are now part of the project's.";
    executable_missing(name) = "The `{name}` executable is not beside the others.";
    install_again() = "Install the package again.";
    not_unicode(path) = "{path} is not UTF-8 text.";
    save_as_utf_8() = "Save it as UTF-8, and try again.";
    check_permissions() = "Check the permissions of the file and its folder.";
    cannot_write_output(error) = "Cannot write the output: {error}.";
    settings_invalid(path, cause) = "{path} is not valid: {cause}.";
    mend_settings() = "Mend it and try again; nothing was changed.";
    internal_error(cause) = "Internal error: {cause}.";
    please_report() = "Please report it; `ccc-hook uninstall` removes the hooks meanwhile.";
    nothing_checked(fault) = "Nothing was checked or recorded. {fault}";
    call_not_checked(command, fault) = "What `{command}` did could not be checked. {fault}";
    cannot_check(fault) = "This cannot be checked, so it is denied. {fault} [fault]";
    hooks_missing(losses) =
        "These hooks are not registered, so their jobs are lost: {losses}. `ccc-hook init` adds them.";
    ran_in_sandbox() = "This command ran in Claude Code's sandbox. Run `ccc-hook` by itself, with no pipe or script; if you did, a person runs `ccc-hook init --sandbox`.";
    lost_user_prompt() = "user-prompt (interviews and the slash command)";
    lost_post_tool() = "post-tool (approval by click, and noticing breaches)";
    lost_pre_tool() = "pre-tool (closed gates and the guard)";
    lost_stop() = "stop (the task loop)";
    slash_unattended() = "`/ccc` counts only in an attended session.";
    event_is_forged() = "This event came from the agent's shell, and not from Claude Code.";
    needs_a_terminal(words) = "Run `ccc-hook {words}` in a terminal of your own.";
    use_terminal() = "Run `ccc-hook` in a terminal instead.";
    is_blank(what) = "{what} is blank.";
    give_words() = "Give it a few words.";

    // Proofs and checks
    nothing_to_prove() = "The workflow has no spec with acceptance criteria, so there is nothing to prove.";
    no_such_criterion(id) = "No criterion or agreed finding has the ID `{id}`.";
    the_criteria(criteria) = "There are these:\n{criteria}";
    all_proven() = "Every criterion has its proof named. They are tried before Gate 3.";
    still_unproven(criteria) = "Noted. These still have no proof:\n{criteria}";
    not_a_claim(claim) = "`{claim}` names no proof.";
    write_claims() = "Write ID=PATH, ID=PATH::TEST or \"ID=manual:TEXT\".";
    no_such_test(path, name) = "{path} has no `{name}`.";
    has_no_tests(file) = "{file} has no tests.";
    name_a_test() = "Name the test as the file spells it. Nothing was recorded.";
    no_checks_set() = "No checks are set, so nothing verifies a task.";
    set_checks(command) = "Set one with `ccc-hook config set verify.commands=\"{command}\"`.";

    // The report
    verdict_held(barrier) = "Held at {barrier}";
    verdict_unfinished() = "In progress";
    verdict_built() = "The tasks are over, and Gate 3 is not passed";
    verdict_ready() = "Ready for Gate 3";
    verdict_failing() = "The checks fail";
    reviewer_objects(count) = " Serious findings of a second model: {count}.";
    verdict_needs_uncommitted() = "The checks fail in a copy of what is committed";
    fails_as_committed() =
        "the checks pass in the checkout, but fail in a copy that has only what is committed";
    verdict_nothing_done() = "Nothing is done";
    verdict_partly_done(done, all) = "Only {done} of {all} tasks are done";
    verdict_unchecked() = "The checks have not run on this content";
    verdict_ended(at, verdict) = "This workflow ended at {at}. {verdict}";
    verdict_reopened() = "Changed since its approval";
    verdict_bypassed(how) = "Gate 3: {how}";
    verdict_approved() = "Approved for merging";
    no_flags() = ", with no flags.";
    with_these(counts) = ", with {counts}.";
    these_and(most, last) = "{most} and {last}";
    one_flag() = "1 flag";
    flags_raised(count) = "{count} flags";
    one_changed_test() = "1 change of behaviour";
    changed_tests(count) = "{count} changes of behaviour";
    one_unsettled() = "1 proof to judge yourself";
    unsettled(count) = "{count} proofs to judge yourself";
    one_doubt() = "1 thing that could not be told";
    doubts(count) = "{count} things that could not be told";
    behaviour_changed(tests) = "Behaviour that changed (the base's tests that now fail):\n{tests}";
    change_size(branch, base, files, added, removed) = "{branch} → {base}: {files}, +{added} −{removed}.";
    one_file() = "1 file";
    files(count) = "{count} files";
    attempts(count) = "{count} attempts";
    it_cost(dollars) = "The runs cost ${dollars}.";
    look_at(flags) = "Flags:\n{flags}";
    never_run(titles) = "Listed, and never run:\n{titles}";
    flag_test_removed(names) = "a test was removed{names}";
    flag_test_skipped(names) = "a test is now skipped, or may be{names}";
    flag_assertion_removed(names) = "an assertion was removed{names}";
    flag_check_changed(names) = "this changes what the checks run, or how{names}";
    flag_no_checks() = "No checks are set (`verify.commands`)";
    flag_failed_before(command) = "`{command}` failed before the first task";
    flag_task_dropped(title) = "The task \"{title}\" vanished from the list";
    flag_task_deferred(title, why) = "The task \"{title}\" was put off{why}";
    flag_task_empty(title) = "The task \"{title}\" changed no file";
    flag_unproven(id, words) = "Criterion {id} has no proof: {words}";
    flag_breach(call, what) = "`{call}` changed {what} past a closed gate";
    flag_hooks_skipped(call) = "`{call}` skipped git's hooks";
    flag_stub(lines) = "it gains a placeholder{lines}";
    flag_suppression(lines) = "it silences a linter, a type checker or coverage{lines}";
    flag_detects_tests(lines) = "it asks whether it is under test{lines}";
    flag_secret() = "a commit adds what looks like a secret, and history keeps it";
    flag_conflict_markers() = "it has the markers of a merge conflict";
    flag_bulk(files) = "it gains files that seem to be generated or copied ({files})";
    flag_ignored_source() = "the agent wrote this, and git ignores it, so it is not in the change";
    flag_no_tests(command) = "`{command}` passed without running a test";
    flag_failures_hidden(command, count) = "`{command}` passed although tests failed ({count})";
    flag_results_gone() = "The checks reported on single tests before the change, and no longer do";
    flag_fewer_tests(count) =
        "Fewer tests run than before the first task, by {count}, though no test was edited";
    flag_now_skipped(names) = "tests that ran before are now skipped{names}";
    flag_runs_no_more(names) = "tests that ran before run no more{names}";
    flag_expectation_changed(test) = "{test} failed, and passed once the tests alone were edited";
    flag_finding_unproven(id, words) = "Finding {id} was agreed, and has no proof: {words}";
    heading_flags() = "Flags";
    heading_criteria(proven, all) = "Criteria: {proven} of {all} proven";
    heading_findings(proven, all) = "Agreed findings: {proven} of {all} proven";
    heading_changed() = "Behaviour that changed: the base's tests that now fail";
    heading_doubts() = "Could not tell";
    heading_receipt() = "Receipt";
    its_tests(tally) = " (tests: {tally})";
    tests_passed(count) = "{count} passed";
    tests_failed(count) = "{count} failed";
    tests_skipped(count) = "{count} skipped";
    is_proven(how) = "Proven: it passes, and does not without the change{how}";
    fails_with(message) = " ({message})";
    does_not_load() = " (it does not load there)";
    passes_without() = "It passes without the change too";
    is_not_run(why) = "Not run: {why}";
    is_claimed(why) = "Only claimed: {why}";
    has_no_proof() = "No proof was given";
    not_tried_yet() = "it has not been tried on this change; `ccc-hook verify` does that at Gate 3";
    not_tried_here() = "it could not be tried here";
    no_checks_to_try() = "no checks are set that could run it";
    no_single_results() = "the checks gave no results for single tests; see `verify.results`";
    proof_not_among_results() = "the checks do not run this test";
    proof_failed() = "it failed";
    proof_skipped() = "it was skipped, or is expected to fail";
    proof_partly_skipped() = "some of its cases are skipped, or are expected to fail";
    proof_unreadable() = "it passed, but we cannot read what it asserts";
    proof_asserts_nothing() = "we see no assertion in it that a stub would fail";
    proof_not_reached() =
        "without the change the checks stop before it, and it uses nothing that the change adds";
    proof_fails_in_copy() = "it does not pass in a copy of the checkout, even with the change";
    passes_unconfirmed() =
        "it passed without the change, in a copy that was not shown to use its own source";
    passes_with_generated(path) =
        "it passed without the change, but beside {path}, which git ignores and which may have \
         been made from it";
    source_is_not_loaded() =
        "it passes even with the changed source broken, so no test uses that source, or they \
         load it from outside the copy";
    could_not_try(why) = "could not tell, as {why}";
    old_tests_untold(why) = "Could not tell whether old behaviour changed: {why}.";
    old_tests_do_not_build() =
        "The base's tests do not compile with this change, so what else it changes for them is \
         not known.";
    tests_fail_in_copy() = "some of the change's own tests fail in a copy of the checkout";
    more_changed_tests(count) = "{count} more of the base's tests fail, and are not listed.";
    experiments_are_off() = "the experiments are turned off (`verify.experiments`)";
    no_base_to_try() = "there is no commit before the change to compare it with";
    disk_is_full() = "the disk is full";
    run_cut_short(command, how) = "`{command}` did not finish {how}";
    copy_too_slow() = "copying the checkout took too long";
    link_leads_out(path) = "{path} is a link that leads out of the copy";
    too_many_results(most) = "there are over {most} results of tests";
    results_unreadable(file, why) = "the results in {file} cannot be read ({why})";
    trying_old_tests() = "Running the base's tests on this change, in a copy...";
    trying_old_source() = "Running the proofs without the change, in a copy...";
    trying_the_copy() = "Checking that the copy can be believed...";
    heading_tasks(done, all) = "Tasks: {done} of {all} done";
    heading_checks() = "Checks";
    heading_gates() = "Gates";
    heading_bypasses() = "Bypasses";
    heading_files() = "Files";
    by_hand(how) = "By hand: {how}";
    put_off() = "put off";
    was_dropped() = "dropped";
    check_passed() = "passed";
    check_failed() = "failed";
    check_not_run() = "not run on this content";
    by_person(name) = " by {name}";
    in_a_terminal() = " in a terminal";
    with_slash_command() = " with the slash command";
    in_a_dialog() = " in a dialog";

    // The receipt
    no_description() = "`check` was given no description.";
    give_description() = "Name its file, or pipe it in.";
    no_receipt() = "The description has no receipt.";
    paste_the_report() = "Paste all of `ccc-hook report --format markdown` into it.";
    several_receipts() = "The description has more than one receipt.";
    keep_the_newest() = "Delete all but the newest report.";
    receipt_damaged(why) = "The receipt is damaged: {why}.";
    receipt_is_newer(found, known) = "The receipt has version {found}, and this ccc-hook knows only {known}.";
    check_needs_git() = "`check` compares commits, so run it in a clone of the repository.";
    no_such_revision(revision) = "This clone has no commit `{revision}`.";
    fetch_it() = "Check its spelling, or fetch it; in CI the base is usually `origin/BRANCH`.";
    clone_is_shallow(base, head) = "This clone is shallow, and lacks the commit where {head} parts from {base}.";
    fetch_all() = "Fetch the whole history: `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or `fetch-depth: 0` in GitHub Actions.";
    nothing_in_common(base, head) = "{base} and {head} have no commit in common.";
    name_the_base() = "Give `--base` the branch that the pull request is for.";
    receipt_fails(faults) = "The receipt does not hold:\n{faults}";
    receipt_lacks_gate(gate) = "{gate} is not passed. Have it approved, and paste a new report.";
    receipt_has_bypass(gate, reason) = "{gate} was bypassed. If your team accepts that, pass `--allow {reason}`.";
    receipt_hides_source(path) = "It leaves out {path}, which is no document. Paste a new report.";
    receipt_for_another_change() =
        "It is for another change. Push what was approved, or approve Gate 3 again and paste a new report.";
    document_not_committed(path, gate) =
        "{path}, which {gate} approved, is not committed. Commit it; that keeps the approval.";
    document_differs(path, gate) =
        "{path} is not what {gate} approved. Commit the approved text, or approve this one and paste a new report.";
    receipt_holds(files) = "The receipt holds for this change. Files: {files}.";
    signed_by(signer) = "Signed by {signer}.";
    receipt_is_unsigned() = "The receipt is not signed.";
    signer_not_allowed(file) = "The signature is damaged, or by nobody in {file}.";
    signature_is_wrong(why) = "The signature does not fit the receipt ({why}).";
    sign_again() =
        "Have someone in the signers file run `ccc-hook approve 3`, and paste a new report; or \
         pass `--allow unsigned`.";
    receipt_signed() = "The receipt is signed.";
    receipt_renewed() =
        "Gate 3 was passed already. Its receipt now has this evidence, so paste a new report.";
    left_unsigned(cause) =
        "The approval counts, but its receipt is not signed, so `check` will refuse it. {cause} \
         Once that is mended, run {/approve 3} again.";
    no_home_for_key() = "There is no home folder to keep a key in.";
    keygen_failed(why) = "ssh-keygen failed: {why}.";
    key_is_persons() = "That key signs the person's approvals. Only their own approval may use it.";
    add_signer(file, line) =
        "If you know that key to be theirs, add this line to {file} on the base branch: {line}";
    taken_on_trust() = "Nobody listed has signed it, so anyone may have written it.";
    results_are_authors() =
        "The tests' results are from the approver's machine; `--run` repeats them.";
    was_run_here() = "The checks were run here.";
    pull_request_fails() = "This pull request does not pass.";
    passes_without_receipt(files) = "There is no receipt, and that is allowed. Files: {files}.";
    flag_not_approved(flag) =
        "A flag was not among those approved. Approve Gate 3 again, and paste a new report. \
         {flag}";
    proof_differs(id, status, now) =
        "The receipt has {id} as `{status}`, and a run here does not. {now}.";
    change_not_approved(test) = "The base's {test} fails here, and the receipt does not list it.";
    head_not_checked_out() =
        "`--run` needs the pull request's last commit checked out, with no edits.";
    check_it_out(commit) = "Run `git checkout {commit}` first.";
    base_has_no_checks() =
        "The base's preferences have no `verify.commands`, so there is nothing to run.";
    commit_the_checks() =
        "Commit them to .ccc-preferences.yaml on the base branch, or leave out `--run`.";
    only_gate_3_is_signed() = "Only Gate 3 is signed, so nothing was approved.";
    leave_out_sign() = "Leave out --sign.";
    no_signing_key() = "Git has no `user.signingkey`, so nothing was approved.";
    signing_failed(why) = "Signing failed, so nothing was approved: {why}.";
    set_signing_key() = "Name an SSH key, as in `git config user.signingkey ~/.ssh/id_ed25519`.";
    keygen_not_run(error) = "`ssh-keygen` could not be run: {error}.";
    install_openssh() = "Install OpenSSH 8.2 or later.";

    // The runner
    no_client(name) = "The client `{name}` is not found.";
    install_client() = "Install Claude Code, or name it with `--client PATH`.";
    client_signed_out() = "The client is signed out.";
    sign_in() = "Run `claude auth login`, or set ANTHROPIC_API_KEY.";
    runner_sets_that(flag) = "`{flag}` cannot be passed on: the runner starts each session itself.";
    leave_it_out() = "Leave it out.";
    already_running(title) = "A runner is already at work on \"{title}\".";
    pause_that_one() = "`ccc-hook pause` stops it.";
    runner_has_it(title) = "`ccc-hook run` is at work on \"{title}\". Its gates hold here too; {/pause} stops it.";
    run_needs_checkout(branch) = "No checkout has branch {branch}. Check it out, then `ccc-hook run`.";
    hooks_do_not_load() =
        "The client does not run our hooks, so it was given no work. `ccc-hook doctor` says why; see also the \
         arguments after `--`.";
    client_does_not_answer() =
        "The client does not answer, so it was given no work. See that `claude -p` works here, then `ccc-hook run`.";
    client_does_not_start(why) = "The client did not start ({why}). Mend that, then `ccc-hook run`.";
    client_gone(why) = "The client ended before its task did ({why}).";
    client_silent(span) = "The client was silent for {span}, and was ended.";
    context_full() = "The client's context is full, so a fresh one takes over.";
    client_retries(cause) = "the client is trying again ({cause})";
    client_refused(tools) =
        " The client was not permitted to use {tools}; grant that after `--`, as in `ccc-hook run -- \
         --permission-mode acceptEdits`.";
    waiting_out(cause, span) = "{cause}. Waiting {span}; that costs no attempt.";
    api_refuses(cause) = "The API refuses to work: {cause}. Mend that, then `ccc-hook run`.";
    cost_reached() = "The run has reached its limit of cost. `ccc-hook run` goes on.";
    time_reached() = "The run has reached `--max-time`. `ccc-hook run` goes on.";
    run_interrupted() = "The run was interrupted. `ccc-hook run` goes on.";
    runner_was_killed() = "Its runner was killed. `ccc-hook run` goes on.";
    run_paused(reason) = "The run is paused: {reason}. `ccc-hook run` goes on.";
    run_lost_workflow() = "The workflow has ended, and the run with it.";
    then_run_again() = " Then `ccc-hook run` goes on.";
    commit_failed(title, said) =
        "\"{title}\" is done, but git would not commit it:\n{said}\nMend that or commit it yourself, then \
         `ccc-hook run`.";
    beginning(task) = "Beginning {task}.";
    listing_tasks() = "the list of tasks";
    done_and_committed(task, commit) = "Finished {task}, as commit {commit}.";
    done_with_nothing_to_commit(task) = "Finished {task}, with nothing to commit.";
    done_and_left_uncommitted(task) = "Finished {task}, and left it uncommitted.";
    was_stashed() = "What it had changed is stashed; see `git stash list`.";
    done_and_waiting(task, commit) =
        "Finished {task}, as commit {commit}, which waits to reach the branch.";
    task_changed_nothing() = "The task changed nothing.";
    verifying() = "Verifying the work";
    or_answer() = " {/resume --answer TEXT} gives the agent your answer.";
    needs_deferred(task) = "it needs task {task}, which was put off";
    nothing_to_answer() = "No task is blocked or put off.";
    leave_out_answer() = "Leave out --answer.";
    tasks_taken_up(count) = "Tasks that are taken up again: {count}.";
    rejected_as_task(reason) = "Gate 3 is not passed, and this is a task now: {reason}";
    since_rejection(then, now) = "Since you sent it back: git diff {then} {now}";
    tasks_need_each_other(path, titles) =
        "These tasks in {path} need each other, so none can begin:\n{titles}\n";
    break_the_cycle() = "Remove one of those dependencies.";
    work_waits_to_land() = "Finished tasks have not reached the branch. `ccc-hook run` lands them.";
    finished_work_waits(branch, cause) =
        "Finished tasks wait to reach {branch}: {cause}. Commit or set aside what is in the way, \
         then `ccc-hook run`.";
    finished_work_conflicts(branch, files, commit) =
        "Finished tasks conflict with your commits on {branch}, in {files}. Run `git merge \
         {commit}` there, then `ccc-hook run`.";
    finished_work_fails(branch, command, output, commit) =
        "With your commits on {branch}, the finished tasks fail `{command}`:\n{output}\nRun `git \
         merge {commit}` there and mend that, then `ccc-hook run`.";
    waiting_work_landed(branch) = "The finished tasks have reached {branch}.";
    branch_has_moved() = "the branch has moved";
    checkout_is_busy(command) = "a `git {command}` is under way in your checkout";
    ignored_file_in_the_way(path) = "they would replace your ignored file {path}";
    checkout_is_not_clean(files) =
        "This checkout has uncommitted changes, which would be mixed with the tasks' own: \
         {files}. Commit them, or run without `--in-place` and `--no-commit`.";
    no_home_for_worktrees() = "There is no home folder to keep worktrees in.";
    run_in_place() = "Set HOME, or pass --in-place.";
    worktree_is_gone() =
        "A job's worktree has been removed. `ccc-hook run` makes another, and begins that task \
         again.";
    unfinished_work_is_in(folder) = "Unfinished work is kept in {folder}.";
    setup_failed(command, output) =
        "`{command}` of `worktree.setup` failed:\n{output}\nMend that, then `ccc-hook run`.";
    checks_fail_in_worktree(command, output, advice) =
        "`{command}` does not work where the tasks would be done, so none was \
         begun:\n{output}\n{advice}";
    worktree_lacks(files) =
        "A worktree lacks what is not committed: {files}. List the ignored files that it needs \
         in .worktreeinclude. ";
    set_up_worktrees(command) =
        "To install or generate something in each, run `ccc-hook config set \
         'worktree.setup={command}'`. Or pass --in-place.";
    suggest_setup(command) =
        "`ccc-hook run` copies your installed packages into its worktrees. To have it install \
         them, also when a task adds one: `ccc-hook config set 'worktree.setup={command}'`.";
    checks_test_another_tree() =
        "The tests pass in a worktree even with its source broken, so they load it from \
         somewhere else, and no task was begun. Take absolute paths out of `verify.commands`, \
         install the project in `worktree.setup`, or pass --in-place.";
    checks_fail_anyway(command, output) =
        "`{command}` has begun to fail without the task's change too, so that cost no \
         attempt:\n{output}\nMend that, then `ccc-hook run`.";
    signing_waits() =
        "Signing a commit waits for a passphrase, and nobody would be there to give it. Add the \
         key to your ssh-agent or gpg-agent, then `ccc-hook run`.";
    cannot_commit(said) = "Git cannot make a commit here:\n{said}\nMend that, then `ccc-hook run`.";
    cannot_stage(said) =
        "Git cannot stage the task's work:\n{said}\nMend that, then `ccc-hook run`.";
    run_position(task, dollars) = "${dollars} · {task}";
    run_finished(next) = "No task is open. {next}";
}
