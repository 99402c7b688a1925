# Fails a pull request unless a person in .ccc-signers approved exactly its change.
# Make "receipt" a required check of the default branch.
name: receipt

on:
  # This event runs the base's copy of the file, so a pull request cannot weaken it, and it works for
  # forks. Never check out or run the pull request's code here.
  pull_request_target:
    types: [opened, edited, reopened, synchronize]
  merge_group:

permissions:
  contents: read

jobs:
  receipt:
    # A pull request enters the merge queue only once it has passed. A skipped job counts as passed.
    if: github.event_name == 'pull_request_target'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - name: Install ccc-hook
        env:
          # Repository variables that name the copy of ccc-hook that you trust: the URL of a wheel or,
          # to compile it for each pull request, that of a git repository.
          WHEEL: ${{ vars.CCC_HOOK_WHEEL }}
          SOURCE: ${{ vars.CCC_HOOK_GIT_URL }}
        run: |
          if [ -n "$WHEEL" ]; then
            pipx install "$WHEEL"
          else
            cargo install --locked --git "$SOURCE" --bin ccc-hook ccc-hook
          fi

      - name: Check the receipt
        working-directory: .
        shell: bash
        env:
          # Anyone can write these, so they reach the shell only as variables.
          DESCRIPTION: ${{ github.event.pull_request.body }}
          BASE: ${{ github.event.pull_request.base.ref }}
          HEAD: ${{ github.event.pull_request.head.sha }}
          # An optional repository variable, such as gate_waived,no_receipt.
          ALLOW: ${{ vars.CCC_HOOK_ALLOW }}
        run: |
          git fetch --quiet origin "$HEAD"
          printf '%s' "$DESCRIPTION" |
            ccc-hook check --base "origin/$BASE" --head "$HEAD" --format markdown ${ALLOW:+"--allow=$ALLOW"} >>"$GITHUB_STEP_SUMMARY"
