//! Formatters and fixers that rewrite the paths they are given.

table! {
    "formatter": "prettier|biome|oxfmt --write|-w|--apply|--apply-unsafe|--fix
        gofmt|goimports|gofumpt|golines|shfmt|buf -w|--write
        black|isort|rustfmt|stylua|nixfmt|alejandra|pint|mdformat|swiftformat|scalafmt|pyupgrade|csharpier !--check|--check-only|--diff|-c|--test|--lint|--emit=stdout
        ruff format !--check|--diff
        autopep8|yapf|autoflake|clang-format|docformatter|google-java-format|cmake-format -i|--in-place|--replace
        go|terraform|tofu|deno|zig|dprint|taplo|gleam|v|forge|golangci-lint fmt !-check|--check|-write=false|-n
        dart|mix|swift|crystal format !--check|--check-formatted|--output=none|-o=none
        sqlfluff fix|format
        php-cs-fixer fix
        phpcbf"
        yes ["prettier --write src", "black .", "go fmt ./..."]
        no ["prettier --check .", "black --check .", "terraform fmt -check"]
    "fixer": "eslint|stylelint|oxlint|tslint|standard|xo|ruff|golangci-lint|markdownlint*|swiftlint|standardrb|clang-tidy --fix|--fix-only !--diff
        ruff --add-noqa
        rubocop -a|-A|-x|--autocorrect|--autocorrect-all|--auto-correct
        ktlint -F|--format
        codespell|typos|2to3 -w|--write-changes"
        yes ["eslint src --fix", "ruff check --fix ."]
        no ["eslint src", "ruff check ."]
}
