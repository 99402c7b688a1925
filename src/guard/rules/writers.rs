//! Commands that change files in their folder without naming them.

table! {
    "install": "npm|pnpm|yarn|bun install|i|ci|add|remove|rm|uninstall|un|update|up|upgrade*|dedupe|prune|link|init|create !-g|--global|--location=global
        npm|pnpm audit fix
        npm|pnpm audit --fix
        npm pkg set|delete|fix
        npm|pnpm|yarn|poetry|uv|hatch|lerna version *
        yarn $ !-v
        yarn workspace * add|remove
        ncu|npm-check-updates -u|--upgrade
        cargo add|remove|rm|update|upgrade|init|new|vendor|generate|generate-lockfile|set-version
        go get|generate|fix
        go mod|work tidy|init|edit|vendor|use|sync !-diff
        pip install|uninstall !--user
        pip-compile|pip-sync
        uv|poetry|pdm|pipenv|rye|pixi add|remove|install|uninstall|sync|lock|update|init|new !--check
        uv pip install|uninstall|sync
        bundle|composer|pod|deno install|add|remove|update|require|init|lock
        bundle $
        dotnet add|remove|new
        dart|flutter pub add|remove|get|upgrade
        mix deps.get|deps.update|deps.unlock
        helm dependency|dep update|up|build
        swift package update|init|resolve"
        yes ["npm install", "pnpm --filter web add zod", "go mod tidy"]
        no ["npm install -g typescript", "npm ls", "npm version"]
    "project-fix": "cargo fmt !--check
        cargo fix
        cargo clippy --fix
        cargo insta accept|review
        dotnet format !--verify-no-changes
        dart fix --apply
        next|ng|deno|expo lint --fix
        mvn|mvnw|gradle|gradlew .. spotless:apply|*spotlessApply|*ktlintFormat|versions:set|wrapper
        jest|vitest|playwright -u|--update|--updateSnapshot|--update-snapshots
        pytest --snapshot-update
        ast-grep|sg -U|--update-all
        comby -i|-in-place
        semgrep --autofix
        jscodeshift|codemod|lint-staged|rector !-d
        pre-commit autoupdate
        task fmt|format|fix|prettier|tidy|format:*|fmt:*|*[:_-]fix|fix[:_-]*|*:write !~*check*|*verify*
        task --fix|--write
        task test -u
        * --fix|--write|--in-place|--inplace"
        yes ["cargo fmt", "npm run lint -- --fix", "make fmt"]
        no ["cargo fmt --all -- --check", "npm run format:check"]
    "clone": "gh|glab repo|gist clone"
        yes ["gh repo clone o/r vendor/r"]
        no ["gh repo view o/r"]
    "generator": "rails generate|g|new|destroy|d
        ng|nx|nest generate|g|new|add|update
        manage.py|django-admin makemigrations|startapp|startproject !--check
        artisan make:*
        alembic revision|init
        prisma migrate dev
        prisma format|init|generate
        prisma db pull
        knex migrate:make
        sqlx migrate add
        cargo sqlx prepare !--check
        dotnet ef migrations add|remove
        shadcn*|astro|storybook|tailwindcss|husky|changeset add|init|version
        tsc|eslint --init
        create-*|cookiecutter|degit|graphql-codegen
        gh run|release download
        dart|flutter .. build_runner build|watch
        protoc ~--*_out*
        task generate|codegen|gen|generate:*|gen:*"
        yes ["rails g model Shelf", "python manage.py makemigrations"]
        no ["rails routes", "python manage.py makemigrations --check"]
}
