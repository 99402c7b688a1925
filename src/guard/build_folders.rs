//! The folders and files that a build, a test run or an install makes again.

use crate::model::text::is_listed;

/// Whether a folder of this name holds only what a build, a test run or an install makes again.
pub fn is_build_folder(name: &str) -> bool {
    const NAMES: &str = "target node_modules dist build out obj _build _site __pycache__ coverage \
        htmlcov venv tmp .venv .tmp .cache .next .nuxt .output .svelte-kit .astro .angular .turbo \
        .vite .parcel-cache .docusaurus .expo .pytest_cache .mypy_cache .ruff_cache .hypothesis \
        .tox .nox .eggs .nyc_output .ipynb_checkpoints .gradle .build .dart_tool .terraform \
        .serverless .aws-sam .stack-work .zig-cache .pnpm-store .sass-cache zig-out cdk.out \
        dist-newstyle bower_components storybook-static playwright-report test-results DerivedData \
        Pods .devbox .direnv CMakeFiles .wrangler .benchmarks mutants.out bazel-out bazel-bin \
        TestResults blob-report allure-results";
    const VARIANTS: &str = "debug release dev test tests cov report reports asan tsan ubsan clang \
        gcc arm x wasm electron ssr esm cjs";

    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (stem, variant) = unnumbered.split_once(['-', '_']).unwrap_or_default();
    is_listed(NAMES, name)
        || is_listed("venv .venv build", unnumbered)
        || (is_listed("build dist target coverage venv .venv", stem)
            && is_listed(VARIANTS, variant))
        || (name.starts_with('.') && name.ends_with("cache"))
        || name.ends_with(".egg-info")
        || name.ends_with("-dist")
        || name.starts_with("cmake-build-")
}

/// Whether the path lies in a folder that only a tool ever writes, wherever that is.
pub fn is_in_cache(path: &str) -> bool {
    path.split('/')
        .any(|name| is_listed("__pycache__ node_modules", name))
}

/// Whether a file or folder that git does not track is a tool's output. `path` is from the top of
/// the project. A name alone does not show that, since `src/build` may well be source.
pub fn is_generated(path: &str, is_ignored: bool) -> bool {
    const ENDINGS: &str = "o a so dylib dll exe obj class jar pyc pyo log pid swp map lcov \
        profraw tsbuildinfo coverage eslintcache DS_Store";
    let mut names = path.split('/');
    let is_tools = |name: &str| name.starts_with('.') || name.ends_with(".egg-info");
    if is_in_cache(path)
        || path
            .split('/')
            .any(|name| is_tools(name) && is_build_folder(name))
    {
        return true;
    }
    if !is_ignored {
        return path
            .split_once('/')
            .is_some_and(|(top, _)| is_build_folder(top));
    }
    let ending = path.rsplit_once('.').map(|(_, ending)| ending);
    names.any(is_build_folder) || ending.is_some_and(|ending| is_listed(ENDINGS, ending))
}
