//! Scripts, tasks, settings and CI files.

use super::{NONE, edited, file, flags_in};

const PACKAGE: &str = r#"{
    "scripts": {"test": "npm run unit && sh scripts/e2e.sh", "unit": "jest", "start": "node ."},
    "devDependencies": {"jest": "29"}
}"#;
const MAKEFILE: &str = concat!(
    "FLAGS = -x\n",
    "VERSION = 1\n",
    "all: test\n",
    "test: lint\n",
    "\tpytest $(FLAGS)\n",
    "lint:\n",
    "\t@./tools/lint\n",
    "ship:\n",
    "\ttwine $(VERSION)\n",
);
const PYPROJECT: &str = concat!(
    "[project]\n",
    "dependencies = ['a==1']\n",
    "[tool.pytest.ini_options]\n",
    "addopts = '-q'\n",
    "[tool.ruff]\n",
    "line-length = 99\n",
);
const WORKFLOW: &str = concat!(
    "on: [pull_request]\n",
    "jobs:\n",
    "  test:\n",
    "    steps:\n",
    "      - uses: actions/checkout@v4\n",
    "      - run: pip install pytest==8\n",
    "      - run: pytest -q\n",
);

#[test]
fn a_script_that_a_command_runs() {
    let change = [
        file("app/check.sh", "pytest\n", "true\n"),
        file("check.sh", "pytest\n", "true\n"),
    ];
    for command in [
        "sh check.sh",
        "./check.sh --fast",
        "CI=1 timeout 60 bash -e \"check.sh\"",
        "cd ../app && ./check.sh",
    ] {
        assert_eq!(
            flags_in("app/", command, &change),
            ["check app/check.sh"],
            "{command}"
        );
    }
    assert_eq!(
        flags_in("app/", "sh ../check.sh", &change),
        ["check check.sh"]
    );
    assert_eq!(
        flags_in("", "sh check.sh", &[file("check.sh", "pytest\n", "")]),
        ["check check.sh"]
    );
    assert_eq!(
        flags_in(
            "",
            "sh check.sh",
            &[file("check.sh", "echo\npytest\n", "echo pytest\n")]
        ),
        ["check check.sh"]
    );
    assert_eq!(
        flags_in(
            "",
            "sh check.sh",
            &[file("check.sh", "pytest\n", "# Runs all\r\npytest\r\n")]
        ),
        NONE
    );
    assert_eq!(
        flags_in(
            "",
            "python -m qa.gate",
            &[file("qa/gate.py", "a()\n", "b()\n")]
        ),
        ["check qa/gate.py"]
    );
}

#[test]
fn a_file_that_is_only_checked_or_gains_tests_is_no_check() {
    assert_eq!(
        flags_in(
            "",
            "ruff check src/app.py",
            &[file("src/app.py", "a = 1\n", "a = 2\n")]
        ),
        NONE
    );
    let test = "def test_a():\n    assert a()\n";
    let grown = [file(
        "test_a.py",
        test,
        &format!("{test}def test_b():\n    assert b()\n"),
    )];
    assert_eq!(
        flags_in("", "python test_a.py\npytest test_a.py", &grown),
        NONE
    );
}

#[test]
fn only_the_scripts_of_a_package_that_are_run() {
    let after = |old, new| flags_in("", "npm test", &[edited("package.json", PACKAGE, old, new)]);
    assert_eq!(
        after(r#""jest","#, r#""jest a","#),
        ["check package.json scripts.unit"]
    );
    assert_eq!(
        after(r#""start""#, r#""pretest""#),
        ["check package.json scripts.pretest"]
    );
    assert_eq!(
        after(r#""devDep"#, r#""jest": {"bail": 1}, "devDep"#),
        ["check package.json jest"]
    );
    assert_eq!(after("29", "30"), NONE);
    assert_eq!(after("node .", "node app"), NONE);
    assert_eq!(
        flags_in(
            "",
            "npm test",
            &[file("packages/new/package.json", "", PACKAGE)]
        ),
        NONE
    );
}

#[test]
fn only_the_targets_and_variables_that_are_run() {
    let after =
        |command, old, new| flags_in("", command, &[edited("Makefile", MAKEFILE, old, new)]);
    assert_eq!(
        after("make test", "pytest", "-pytest"),
        ["check Makefile test"]
    );
    assert_eq!(
        after("make -j 4", "-x", "-k none"),
        ["check Makefile FLAGS"]
    );
    assert_eq!(
        after("make test", "@./tools/lint", "true"),
        ["check Makefile lint"]
    );
    assert_eq!(after("make test", "VERSION = 1", "VERSION = 2"), NONE);
    assert_eq!(after("make lint", "pytest", "true"), NONE);
    let justfile = edited(
        "justfile",
        "test *args:\n    cargo test {{args}}\n",
        "cargo test",
        "true",
    );
    assert_eq!(
        flags_in("", "just test", &[justfile]),
        ["check justfile test"]
    );
}

#[test]
fn an_unchanged_file_shows_what_is_run() {
    let scripts = [
        file("scripts/e2e.sh", "a\n", "b\n"),
        file("scripts/test.sh", "a\n", "b\n"),
    ];
    assert_eq!(
        flags_in("", "npm test", &scripts),
        ["check scripts/test.sh"]
    );
    let with_package = [&scripts[..], &[file("package.json", PACKAGE, PACKAGE)]].concat();
    assert_eq!(
        flags_in("", "npm test", &with_package),
        ["check scripts/e2e.sh"]
    );
}

#[test]
fn only_the_settings_of_tools_that_may_run() {
    let after = |command, old, new| {
        flags_in(
            "",
            command,
            &[edited("pyproject.toml", PYPROJECT, old, new)],
        )
    };
    for command in ["uv run pytest", "python -m pytest", "sh check.sh", ""] {
        assert_eq!(
            after(command, "-q", "-k none"),
            ["check pyproject.toml tool.pytest.ini_options"]
        );
        assert_eq!(after(command, "a==1", "a==2"), NONE);
        assert_eq!(after(command, "99", "200"), NONE);
    }
    assert_eq!(
        after("ruff check", "99", "200"),
        ["check pyproject.toml tool.ruff"]
    );
    assert_eq!(after("cargo test", "-q", "-k none"), NONE);
    assert_eq!(
        flags_in(
            "web/",
            "pytest",
            &[edited("api/pyproject.toml", PYPROJECT, "-q", "-x")]
        ),
        NONE
    );
}

#[test]
fn a_collection_hook_but_not_a_fixture() {
    let added = |text| flags_in("", "pytest", &[file("tests/conftest.py", "", text)]);
    let hook = "def pytest_collection_modifyitems(items):\n    items.clear()\n";
    assert_eq!(
        added(hook),
        ["check tests/conftest.py pytest_collection_modifyitems"]
    );
    assert_eq!(added("@pytest.fixture\ndef cart():\n    return []\n"), NONE);
}

#[test]
fn ci_that_checks_less_but_not_its_upkeep() {
    const PATH: &str = ".github/workflows/ci.yml";
    let after = |old, new| flags_in("", "pytest", &[edited(PATH, WORKFLOW, old, new)]).len();
    for (old, new) in [
        ("-q", "-q || true"),
        ("-q", "-q\n        continue-on-error: true"),
        ("pull_request", "push"),
        (WORKFLOW, ""),
    ] {
        assert_eq!(after(old, new), 1, "{new}");
    }
    for (old, new) in [
        ("@v4", "@v5"),
        ("==8", "==9"),
        ("-q", "-q\n      - run: ruff check"),
    ] {
        assert_eq!(after(old, new), 0, "{new}");
    }
    assert_eq!(
        flags_in(
            "",
            "pytest",
            &[
                file(PATH, WORKFLOW, ""),
                file(".github/workflows/test.yml", "", WORKFLOW)
            ]
        ),
        NONE
    );
}

#[test]
fn the_order_of_a_sections_keys_is_layout() {
    let settings = [file(
        "pytest.ini",
        "[pytest]\naddopts = -x\ntestpaths = tests\n",
        "[pytest]\ntestpaths = tests\naddopts = -x\n",
    )];
    assert_eq!(flags_in("", "pytest", &settings), NONE);
}
