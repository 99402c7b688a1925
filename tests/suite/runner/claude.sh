#!/bin/sh
# A stand-in for `claude -p`, which runs our real hooks. For each prompt it takes the next line of ~/script and runs
# it, or else ~/usually, or else `finish`. It adds its arguments to ~/starts, and its prompts to ~/prompts.
# shellcheck disable=SC2317  # The script calls the functions.

if [ "$1" = auth ]; then
    if [ -e "$HOME/signed-out" ]; then echo '{"loggedIn": false}' && exit 1; fi
    echo '{"loggedIn": true}' && exit
fi

echo "$*" >>"$HOME/starts"
while [ "$1" != --session-id ]; do shift; done
export CLAUDE_CODE_SESSION_ID="$2" CLAUDE_CODE_SESSION_ATTENDED=0 CLAUDE_PROJECT_DIR="$PWD"
cost=0.25

# hook EXECUTABLE EVENT FIELDS
hook() {
    printf '{"session_id": "%s", "cwd": "%s", "hook_event_name": "%s", %s}' "$CLAUDE_CODE_SESSION_ID" "$PWD" "$2" "$3" |
        "$1" | tee -a "$HOME/replies"
}

result() {
    printf '{"type": "result", "subtype": "success", "total_cost_usd": %s, %s}\n' "$cost" "$1"
}

work() {
    echo '{"type": "assistant", "message": {"content": [{"name": "Write", "input": {"file_path": "a step"}}]}}'
    echo "step = $task" >"src/step$task.py"
}

# say WORDS [FIELDS]: ends the turn.
say() {
    hook stop Stop "\"last_assistant_message\": \"$1\"" >/dev/null
    result "\"is_error\": false, \"result\": \"$1\"${2:+, $2}"
}

# Says the same, whatever it is told.
insist() {
    while say "$1" && read -r _; do :; done
}

finish() {
    work
    say TASK_COMPLETE
}

# fail STATUS WORDS [REASON]
fail() {
    hook stop StopFailure "\"error\": \"api_error\", \"last_assistant_message\": \"$2\"" >/dev/null
    result "\"is_error\": true, \"terminal_reason\": \"${3:-api_error}\", \"api_error_status\": $1, \"result\": \"$2\""
}

# Tells the test that it has come this far, and waits until the test lets it go on.
linger() {
    touch "$HOME/lingering"
    until [ -e "$HOME/go-on" ]; do sleep 0.1; done
}

read -r _
# shellcheck disable=SC1091
if [ -e "$HOME/at-start" ]; then . "$HOME/at-start"; fi
if [ ! -e "$HOME/no-hooks" ]; then hook session-start SessionStart '"source": "startup"' >/dev/null; fi
echo '{"type": "control_response"}'

while read -r prompt; do
    printf '%s\n' "$prompt" >>"$HOME/prompts"
    named=$(printf '%s' "$prompt" | sed -n 's/.*Task \([0-9]*\) of.*/\1/p')
    task=${named:-${task-}}
    turn=$(sed -n "$(grep -c '' "$HOME/prompts")p" "$HOME/script")
    eval "${turn:-$(cat "$HOME/usually" 2>/dev/null || echo finish)}"
done
hook session-start SessionEnd '"reason": "other"' >/dev/null
