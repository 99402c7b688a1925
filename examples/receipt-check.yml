# Copy this to .github/workflows/receipt.yml, and make "receipt" a required check of the default branch.
name: receipt

on:
  pull_request:
    types: [opened, edited, reopened, synchronize]

permissions:
  contents: read

jobs:
  receipt:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The base, so that a pull request cannot bring its own list of signers.
          ref: ${{ github.event.pull_request.base.sha }}
          fetch-depth: 0

      - name: Install ccc-hook
        env:
          # A repository variable: the git URL of the copy of ccc-hook that you trust.
          SOURCE: ${{ vars.CCC_HOOK_GIT_URL }}
        run: cargo install --locked --git "$SOURCE" --bin ccc-hook ccc-hook

      - name: Check the receipt
        env:
          # Anyone can write a description, so it reaches the shell only as a variable.
          DESCRIPTION: ${{ github.event.pull_request.body }}
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        # Add `--signers .github/allowed_signers` to demand a signature, and `--allow gate_waived` for `--quick` work.
        run: |
          git fetch --quiet origin "$HEAD"
          printf '%s' "$DESCRIPTION" | ccc-hook check --base "$BASE" --head "$HEAD"
