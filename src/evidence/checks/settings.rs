//! Where each tool keeps the settings that decide what it checks, as data.

use super::parts::Part::{self, Blocks, Keys, Sections, Whole};
use crate::model::patterns::wildcard;

pub struct Setting {
    /// The programs that read it.
    pub tools: &'static [&'static str],
    /// Whether it counts when we cannot tell what the checks run. A test runner's does; a linter's
    /// does not.
    pub is_presumed: bool,
    /// Wildcards for the file's name.
    files: &'static [&'static str],
    pub part: Part,
    /// A file's name, text of it that matters, and text that does not.
    #[cfg(test)]
    pub examples: [&'static str; 3],
}

type Names = &'static [&'static str];

const fn runner(tools: Names, files: Names, part: Part, _examples: [&'static str; 3]) -> Setting {
    Setting {
        tools,
        is_presumed: true,
        files,
        part,
        #[cfg(test)]
        examples: _examples,
    }
}

const fn linter(tools: Names, files: Names, part: Part, examples: [&'static str; 3]) -> Setting {
    Setting {
        is_presumed: false,
        ..runner(tools, files, part, examples)
    }
}

const PYTEST: Names = &["pytest", "py.test", "tox", "nox"];
const PYTHON_FILES: Names = &["pyproject.toml", "setup.cfg", "tox.ini"];
const JEST: Names = &["jest", "react-scripts"];
const MAVEN: Names = &["mvn", "mvnw"];
const GRADLE: Names = &["gradle", "gradlew"];

#[rustfmt::skip]
pub const SETTINGS: &[Setting] = &[
    runner(PYTEST, &["pytest.ini", ".pytest.ini", "pytest.toml"], Sections(&["pytest"]),
        ["pytest.ini", "[pytest]\naddopts = -x", "[pytest]\nmarkers =\n    slow"]),
    runner(PYTEST, PYTHON_FILES, Sections(&["tool.pytest*", "tool:pytest", "pytest"]),
        ["setup.cfg", "[tool:pytest]\naddopts = -x", "[metadata]\nversion = 2"]),
    runner(PYTEST, &["conftest.py"],
        Blocks(&["def pytest_collection_modifyitems*", "def pytest_ignore_collect*",
            "def pytest_runtest_setup*",
            "def pytest_runtest_makereport*", "def pytest_sessionfinish*", "collect_ignore*"]),
        ["conftest.py", "collect_ignore = ['a.py']", "def client():\n    return 1"]),
    runner(&["pytest", "coverage"], &["pyproject.toml", "setup.cfg", ".coveragerc"],
        Blocks(&["fail_under*"]),
        [".coveragerc", "fail_under = 10", "precision = 2"]),
    linter(&["tox"], PYTHON_FILES,
        Sections(&["tox", "testenv", "tool.tox", "tool.tox.env_run_base"]),
        ["tox.ini", "[testenv]\ncommands = true", "[testenv]\ndeps =\n    pytest==8"]),
    linter(&["nox"], &["noxfile.py"], Whole, ["noxfile.py", "session.run('true')", "# note"]),
    linter(&["mypy"], &["pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini"],
        Sections(&["tool.mypy*", "mypy*"]),
        ["mypy.ini", "[mypy]\nstrict = False", "[other]\na = 1"]),
    linter(&["ruff"], &["pyproject.toml"], Sections(&["tool.ruff*"]),
        ["pyproject.toml", "[tool.ruff.lint]\nignore = ['E']", "[project]\nname = 'a'"]),
    linter(&["ruff"], &["ruff.toml", ".ruff.toml"], Whole,
        ["ruff.toml", "exclude = ['src']", "# note"]),
    linter(&["flake8"], &[".flake8", "setup.cfg", "tox.ini"], Sections(&["flake8"]),
        [".flake8", "[flake8]\nignore = E", "[other]\na = 1"]),

    runner(JEST, &["jest.config.*"], Whole, ["jest.config.js", "testMatch: []", "// note"]),
    runner(JEST, &["package.json"], Keys(&["jest"]),
        ["package.json", r#"{"jest": {}}"#, r#"{"devDependencies": {"jest": "30"}}"#]),
    runner(&["vitest"], &["vitest.config.*", "vitest.workspace.*"], Whole,
        ["vitest.config.ts", "exclude: ['a']", "// note"]),
    runner(&["vitest"], &["vite.config.*"], Blocks(&["test:*"]),
        ["vite.config.ts", "test: {\n  exclude: []\n}", "plugins: []"]),
    runner(&["mocha"], &[".mocharc*", "mocha.opts"], Whole,
        [".mocharc.yml", "spec: a.js", "# note"]),
    runner(&["mocha", "nyc", "c8", "ava"], &["package.json"], Keys(&["mocha", "nyc", "c8", "ava"]),
        ["package.json", r#"{"mocha": {}}"#, r#"{"version": "2"}"#]),
    linter(&["playwright"], &["playwright.config.*"], Whole,
        ["playwright.config.ts", "retries: 9", "// note"]),
    linter(&["eslint"], &["eslint.config.*", ".eslintrc*", ".eslintignore"], Whole,
        [".eslintignore", "src", "# note"]),
    linter(&["tsc"], &["tsconfig.json"],
        Blocks(&["\"strict*", "\"noImplicit*", "\"noCheck*", "\"exclude*"]),
        ["tsconfig.json", "\"strict\": false", "\"outDir\": \"a\""]),

    runner(&["rspec", "rake"], &[".rspec"], Whole, [".rspec", "--tag ~slow", "# note"]),
    runner(&["rspec", "rake"], &["spec_helper.rb", "rails_helper.rb"],
        Blocks(&["*.filter_run*", "*.exclude_pattern*", "*minimum_coverage*"]),
        ["spec_helper.rb", "config.filter_run_excluding :slow", "require 'json'"]),
    linter(&["rake"], &["Rakefile"],
        Blocks(&["*TestTask.new*", "*RakeTask.new*", "task*default*", "task :test*",
            "task :spec*"]),
        ["Rakefile", "task default: []", "task :release"]),
    linter(&["rubocop"], &[".rubocop*.yml"], Whole, [".rubocop.yml", "Enabled: false", "# note"]),

    runner(&["cargo"], &["Cargo.toml"],
        Blocks(&["test = false", "doctest = false", "autotests = false", "default-members*"]),
        ["Cargo.toml", "test = false", "serde = \"1\""]),
    linter(&["nextest"], &["nextest.toml"], Whole, ["nextest.toml", "retries = 9", "# note"]),
    linter(&["clippy"], &["Cargo.toml"], Sections(&["lints*", "workspace.lints*"]),
        ["Cargo.toml", "[lints.clippy]\nall = 'allow'", "[dependencies]\nserde = '1'"]),
    linter(&["clippy"], &["clippy.toml", ".clippy.toml"], Whole,
        ["clippy.toml", "msrv = '1'", "# note"]),
    linter(&["golangci-lint"], &[".golangci.*"], Whole,
        [".golangci.yml", "default: none", "# note"]),

    runner(MAVEN, &["pom.xml"],
        Blocks(&["<skipTests>*", "<maven.test.skip>*", "<testFailureIgnore>*", "<excludedGroups>*",
            "<exclude>*Test*"]),
        ["pom.xml", "<skipTests>true</skipTests>", "<version>2</version>"]),
    runner(GRADLE, &["build.gradle", "build.gradle.kts"],
        Blocks(&["test {*", "test.*", "tasks.test*", "tasks.withType?Test[)>]*",
            "tasks.named*[\"']test[\"']*"]),
        ["build.gradle", "test {\n  ignoreFailures = true\n}",
            "testImplementation 'junit:junit:4'"]),
    runner(&["dotnet"], &["*.runsettings", "xunit.runner.json"], Whole,
        ["a.runsettings", "<TestCaseFilter/>", "<!-- note -->"]),
    runner(&["dotnet"], &["*.csproj"],
        Blocks(&["<IsTestProject>false*", "<VSTestTestCaseFilter>*", "<Compile Remove=*Tests.cs*"]),
        ["A.csproj", "<IsTestProject>false</IsTestProject>", "<Version>2</Version>"]),
];

/// Programs that have no settings here, and run no other tool.
const WITHOUT_SETTINGS: Names = &[
    "go", "unittest", "true", "echo", "test", "grep", "cd", "set", "export", "rm", "mkdir",
];

/// The settings that a file of this name may hold.
pub fn of(path: &str) -> impl Iterator<Item = &'static Setting> {
    let name = super::split(path).1;
    SETTINGS
        .iter()
        .filter(move |setting| setting.files.iter().any(|file| wildcard(file, name)))
}

/// Whether we know which settings the program reads.
pub fn is_known(program: &str) -> bool {
    WITHOUT_SETTINGS.contains(&program)
        || SETTINGS
            .iter()
            .any(|setting| setting.tools.contains(&program))
}
