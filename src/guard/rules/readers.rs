//! Commands that only read, build or test. A rule of any other table comes first.

use crate::model::text::is_listed;

/// Whether the program changes nothing that we guard, whatever its arguments.
pub fn only_reads(program: &str) -> bool {
    const PROGRAMS: &str = "true false : ls cat echo grep head tail wc rg printf pwd test [ [[ \
        which type command egrep fgrep zgrep ag ack cut tr nl tac rev paste join comm column fold \
        fmt expand diff cmp colordiff delta difft less more view bat batcat zcat zless od hexdump \
        strings file stat du df eza exa lsd realpath readlink dirname basename mktemp date cal \
        sleep wait seq yes expr bc let break continue shift alias hash ulimit umask whoami id \
        groups hostname uname nproc uptime free ps pgrep pstree top lsof ss netstat printenv \
        locale tty whereis man tldr help info cheat apropos whatis say history jobs kill pkill \
        killall md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum cloc tokei scc dig \
        nslookup host ping traceroute whois nm objdump readelf ldd otool journalctl dmesg getent \
        getfacl lsattr namei lsblk lscpu sw_vers clear tput gron jless fx glow csvlook yamllint \
        jsonlint ajv pbcopy xclip zipinfo inotifywait fswatch fuser pg_isready dir gci gc findstr \
        sort-object open xdg-open pygmentize lnav sdiff diff3 icdiff base32 json_pp pr unexpand \
        look stern dyff jd jc jid xsv csvstat";
    is_listed(PROGRAMS, program)
}

table! {
    "build-or-test": "cargo build|b|check|c|test|t|nextest|clippy|fmt|doc|bench|tree|metadata|audit|deny|search|info|clean|llvm-cov
        go build|test|vet|list|version|env|doc|mod
        pytest|unittest|tox|nox|mypy|pyright|flake8|pylint|bandit|ruff|black|isort|py_compile|compileall|coverage|build
        jest|vitest|mocha|ava|tsc|vue-tsc|eslint|prettier|biome|oxlint|stylelint|playwright|cypress|markdownlint*
        gofmt|goimports|golangci-lint|staticcheck|rustfmt|rustc|shellcheck|shfmt|hadolint|actionlint|tflint|ctest
        xmllint|rspec|rubocop|phpunit|phpstan|pest
        vite|next|nuxt|astro|ng|dotnet|swift|zig|bazel|deno|bun|mix|dart|flutter|rails|manage.py|artisan|mkdocs build|test|check|lint|analyze|compile|routes
        mvn|mvnw|gradle|gradlew|sbt .. test|*:test|build|check|compile|verify|package|assemble*|tasks|dependenc*
        cmake --build
        task test|t|build|check|lint|typecheck|type-check|test[:_-]*|build[:_-]*|lint[:_-]*|*[:_-]check
        make $"
        yes ["cargo test", "npm test", "make -j4 check", "python -m pytest -q"]
        no ["cargo run", "make regen"]
    "query": "npm|pnpm|yarn|pip|uv|poetry|gem|bundle|composer|brew|apt|rustup ls|list|view|info|show|outdated|why|audit|freeze|search|tree|whoami|check
        uv pip list|show|freeze|tree
        gh|glab * view|list|status|diff|checks|watch|create|comment|review|edit|ready|close
        gh|glab api|search|status|browse
        kubectl|oc|k get|describe|logs|top|explain|diff|version|config|auth|api-resources|cluster-info|wait|events|kustomize
        kubectl|oc|k rollout status|history
        helm list|ls|status|get|history|template|lint|show|search|diff|repo
        docker|podman ps|images|logs|inspect|info|version|stats|top|build|history
        docker|podman * ls|ps|logs|inspect|config|build
        terraform|tofu|terragrunt|pulumi|cdk plan|init|validate|show|output|fmt|preview|diff|providers|graph
        terraform|tofu state|workspace list|show
        aws * describe-*|list-*|get-*|head-*|ls|tail|scan|query|filter-*
        gcloud|az|doctl|fly|flyctl|vercel|heroku|wrangler .. list|ls|describe|show|status|logs|whoami|get-iam-policy
        systemctl status|is-active|list-*|show|cat"
        yes ["kubectl get pods -n production", "gh pr create --fill", "aws iam list-roles"]
        no ["kubectl port-forward svc/api 8080"]
}
