//! Commands that publish a version, or withdraw one.

table! {
    "package-publish": "npm|pnpm|yarn|bun|lerna|changeset|jsr|deno|vsce|ovsx|rush publish !--registry=*localhost*
        yarn npm publish
        yarn workspace|workspaces .. publish
        npm|pnpm|yarn unpublish|deprecate
        npm|pnpm dist-tag add|rm
        cargo publish|yank
        cargo release --execute|-x
        cargo workspaces|ws publish
        uv|poetry|pdm|hatch|flit|rye|maturin publish @real
        twine|maturin upload @real
        setup.py .. upload
        gem push|yank
        dotnet nuget push|delete
        nuget|choco push
        mvn|mvnw .. deploy|release:perform|deploy:deploy*
        gradle|gradlew|sbt .. publish|*:publish|publishSigned|publishPlugins|publishTo[SC]*|publishToMavenCentral|publishAll*|publish*Bundle
        sbt ~+publish|+publishSigned|ci-release
        mix hex.publish|hex.retire
        dart|flutter pub publish
        pod trunk push
        cabal|stack|conan|anaconda|luarocks|snapcraft upload
        buf push
        hf|huggingface-cli upload
        lein|clojars deploy
        ansible-galaxy collection publish"
        yes [
            "npm publish",
            "cargo +stable publish -p core",
            "pnpm --filter ui publish",
            "./gradlew publish",
        ]
        no [
            "npm publish --dry-run",
            "cargo test publish",
            "./gradlew publishToMavenLocal",
            "twine upload -r testpypi dist/*",
        ]
    "release-tool": "goreleaser release !--snapshot|--skip=*publish*|--skip-publish
        goreleaser $ !--snapshot
        semantic-release $ !-d|--noop
        semantic-release publish|version !--print
        release-it|np !-d|--preview
        release-plz|jreleaser|nx release|full-release
        gh|glab|hub release create|upload !--draft|-d
        gh release edit --draft=false|--latest
        gh workflow run *release*|*publish*"
        yes ["gh release create v1.2.0 --generate-notes", "npx semantic-release"]
        no ["goreleaser release --snapshot", "gh release view v1.2.0", "goreleaser check"]
    "image-push": "docker|podman|nerdctl|buildah|crane|oras|helm push !~localhost*|127.0.0.1*|*:dev|*:dev-*|*:test|*:staging*
        docker|podman image|manifest|compose push !~localhost*|127.0.0.1*
        docker .. build|bake --push !~localhost*|127.0.0.1*
        docker-compose push
        ko publish !-L|--local|--push=false
        skopeo copy * docker://*"
        yes ["docker push ghcr.io/o/api:1.0", "docker buildx build --push -t o/api ."]
        no ["docker push localhost:5000/api", "docker build -t api ."]
    "store-submit": "eas submit
        eas build --auto-submit
        fastlane .. release|deliver|supply|pilot|deploy|upload_to_*|appstore
        xcrun altool --upload-app
        web-ext sign
        electron-builder --publish=always|-p=always"
        yes ["eas submit -p ios", "bundle exec fastlane ios release"]
        no ["fastlane test", "eas build --local"]
    "release-script": "task release|publish|release:*|publish[:_-]*|*:publish !~*check*|*dry*|*notes*|*build*|*local*|*test*|*prepare*
        release.*|publish.* @real"
        yes ["npm run release", "make publish", "./scripts/release.sh 1.2.0"]
        no ["npm run release:notes", "cargo build --release"]
}
