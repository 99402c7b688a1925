#!/bin/sh
# Takes a scratch project through ccc-hook, playing both Claude Code and the person.
# It needs the six executables, git, ssh-keygen and python3 on PATH, and no Claude Code or API key.
set -eu

command -v ccc-hook >/dev/null || { echo "ccc-hook is not on PATH. See docs/install.md." >&2; exit 1; }
examples=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/shop/docs"
cd "$scratch/shop"
shop=$(pwd -P)

clean() { env -i PATH="$PATH" HOME="$scratch" COLUMNS=96 "$@"; }
show() { sed -E "s|$shop/||g" | fold -s -w 96 | sed 's/^/    /; s/ *$//'; }

# Sends one event to a hook, and shows the first line of what the hook decided.
hook() {
    reply=$(printf '{"session_id":"tour",%s}' "$2" | clean "$1")
    fields='permissionDecisionReason reason systemMessage'
    [ "$1" != stop ] || fields='additionalContext systemMessage'
    for field in $fields; do
        text=$(printf '%s' "$reply" | sed -nE "s/.*\"$field\":\"ccc-hook: (([^\"\\\\]|\\\\[^n])*).*/\\1/p")
        [ -z "$text" ] || break
    done
    case $reply in
        *'"deny"'*) text="DENIED: $text" ;;
        *'"block"'* | *'"hookEventName":"Stop"'*) text="SENT BACK: $text" ;;
    esac
    printf '%s\n' "${text:-(no objection)}" | sed 's/\\"/"/g' | show
}

prompt() { echo "you:   $1"; hook user-prompt "\"prompt\":\"$1\"" | sed '/(no objection)/d'; }
tool() { echo "agent: $1"; hook pre-tool "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"$1\"}"; }
finish() { echo "agent: \"$1\""; hook stop "\"last_assistant_message\":\"$1\""; }
person() { echo "you:   ccc-hook $*"; clean ccc-hook "$@" | sed '/^Next:/d' | show; }

commit() { clean git add . && clean git commit -q -m "$1"; }

clean git init -q -b main
clean git config user.name Dev
clean git config user.email dev@example.com
clean ccc-hook init --ci >/dev/null
clean ccc-hook config set verify.commands="python3 -B -m unittest" >/dev/null
echo 'def total(prices): return sum(prices)' >shop.py
printf 'import unittest, shop\n\nclass Shop(unittest.TestCase):\n' >test_shop.py
add_test() { printf '    def test_%s(self): %s\n' "$1" "$2" >>test_shop.py; }
add_test total 'self.assertEqual(shop.total([1, 2]), 3)'
commit "Begin"
clean git checkout -q -b export

echo "# A vague request, and a skip"
prompt "add an export feature"
tool "sed -i s/a/b/ shop.py"
prompt "skip interview"

printf '\n# Gate 1: the spec\n'
person start CSV export --spec docs/spec.md --review docs/review.md
cp "$examples/spec.md" docs
tool "sed -i s/a/b/ shop.py"
tool "ccc-hook approve 1"
person approve 1

printf '\n# Gate 2: the review\n'
cp "$examples/review.md" "$examples/tasks.md" docs
person decide "agree C1, defer I1 I2 to SHOP-9"
person approve 2

printf '\n# The tasks. The agent does the first, and fakes the second\n'
person tasks docs/tasks.md
echo 'def export(orders): return ["name"] + [quote(order) for order in orders]' >>shop.py
echo 'def quote(field): return field' >>shop.py
add_test rows 'self.assertEqual(shop.export(["Tea"]), ["name", "Tea"])'
commit "Add the export"
finish "TASK_COMPLETE"
echo '# TODO: quote commas' >>shop.py
add_test commas 'shop.export(["Tea, green"])'
commit "Quote commas"
finish "TASK_COMPLETE"
person approve checkpoint
echo "Run: shop export" >README.md
commit "Describe the export"
clean ccc-hook prove 1=test_shop.py::test_rows 2=test_shop.py::test_commas 3=test_shop.py::test_total \
    C1=test_shop.py::test_commas >/dev/null
finish "TASK_COMPLETE"

printf '\n# Gate 3: the merge\n'
tool "gh pr merge"
echo "you:   ccc-hook report"
clean CLICOLOR_FORCE="${CLICOLOR_FORCE:-}" COLUMNS=92 ccc-hook report | sed 's/^./    &/'
echo "you:   ccc-hook approve 3"
clean ccc-hook approve 3 | grep approved | show
tool "gh pr merge"

printf '\n# In CI: does the pull request have a receipt for exactly this change?\n'
echo "ci:    ccc-hook check description.md --base main"
clean ccc-hook report --format markdown >../description.md
clean ccc-hook check ../description.md --base main | sed -n 2,3p | show
