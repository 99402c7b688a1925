//! The results that runners write to files. Each error says what is wrong with the file.

use junit_parser::{TestCase, TestStatus, TestSuite};
use serde::Deserialize;

use super::{Origin, Outcome, Results, TestResult};

/// The parser recurses, and no runner nests its suites this deep.
const MAX_NESTING: usize = 100;

/// JUnit XML, which pytest and most other runners can write.
pub fn junit(xml: &str) -> Result<Results, String> {
    let end = xml.trim_end();
    let is_whole = ["</testsuites>", "</testsuite>", "/>"]
        .iter()
        .any(|last| end.ends_with(last));
    if !xml.contains("<testsuite") || !is_whole {
        return Err("it is not JUnit XML, or it is cut short".into());
    }
    if is_nested_too_deep(xml) {
        return Err(format!("its suites are nested over {MAX_NESTING} deep"));
    }
    let report = junit_parser::from_reader(xml.as_bytes()).map_err(|error| error.to_string())?;
    let mut results = Results::default();
    for suite in &report.suites {
        add_suite(&mut results, suite);
    }
    results.announce(results.tests.len());
    Ok(results)
}

fn is_nested_too_deep(xml: &str) -> bool {
    let mut depth = 0_usize;
    for tag in xml.split('<') {
        if tag.starts_with("testsuite") && !tag.trim_end().ends_with("/>") {
            depth += 1;
        } else if tag.starts_with("/testsuite") {
            depth = depth.saturating_sub(1);
        }
        if depth > MAX_NESTING {
            return true;
        }
    }
    false
}

fn add_suite(results: &mut Results, suite: &TestSuite) {
    for case in &suite.cases {
        results.push(of_case(case));
    }
    for inner in &suite.suites {
        add_suite(results, inner);
    }
}

fn of_case(case: &TestCase) -> TestResult {
    let name = case.original_name.clone();
    let class = case.classname.clone().unwrap_or_default();
    let (outcome, messages) = match &case.status {
        TestStatus::Success => (Outcome::Passed, ["", ""]),
        TestStatus::Skipped(_) => (Outcome::Skipped, ["", ""]),
        TestStatus::Failure(failure) => (Outcome::Failed, [&*failure.message, &*failure.text]),
        // pytest names the module, and ends with the exception.
        TestStatus::Error(error) if error.message == "collection failure" => {
            let mut module = TestResult::new(Origin::Dotted(name), Vec::new(), Outcome::NotLoaded);
            let exception = error.text.trim().lines().last().unwrap_or_default();
            module.explain(exception.trim_start_matches("E "));
            return module;
        }
        TestStatus::Error(error) => (Outcome::Failed, [&*error.message, &*error.text]),
    };
    let origin = match &case.file {
        Some(file) => Origin::File(file.trim_start_matches("./").replace('\\', "/")),
        None if class.is_empty() => Origin::Unknown,
        None if class.contains('/') => Origin::File(class),
        None => Origin::Dotted(class),
    };
    let mut test = TestResult::new(origin, vec![name], outcome);
    for message in messages {
        test.explain(message);
    }
    test
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JestReport {
    test_results: Vec<JestFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JestFile {
    name: String,
    status: String,
    message: String,
    assertion_results: Vec<JestTest>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JestTest {
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    failure_messages: Option<Vec<String>>,
}

/// The JSON of Jest and of Vitest.
pub fn jest(json: &str) -> Result<Results, String> {
    let report: JestReport = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let mut results = Results::default();
    for file in report.test_results {
        let origin = Origin::File(file.name.replace('\\', "/"));
        if file.status == "failed" && file.assertion_results.is_empty() {
            let mut whole = TestResult::new(origin.clone(), Vec::new(), Outcome::NotLoaded);
            whole.explain(&file.message);
            results.push(whole);
        }
        for case in file.assertion_results {
            let mut names = case.ancestor_titles;
            names.retain(|title| !title.is_empty());
            names.push(case.title);
            let mut test = TestResult::new(origin.clone(), names, outcome(&case.status));
            for message in case.failure_messages.iter().flatten() {
                test.explain(message);
            }
            results.push(test);
        }
    }
    results.announce(results.tests.len());
    Ok(results)
}

/// What `sitecustomize.py` writes of unittest: a JSON array for each test.
pub fn unittest(lines: &str) -> Result<Results, String> {
    let mut results = Results::default();
    for line in lines.lines() {
        let (id, status, message): (String, String, String) =
            serde_json::from_str(line).map_err(|error| error.to_string())?;
        let mut test = match id.strip_prefix("unittest.loader._FailedTest.") {
            Some(module) => TestResult::new(
                Origin::Dotted(module.into()),
                Vec::new(),
                Outcome::NotLoaded,
            ),
            None => {
                let (class, name) = id.rsplit_once('.').unwrap_or(("", &id));
                TestResult::new(
                    Origin::Dotted(class.into()),
                    vec![name.into()],
                    outcome(&status),
                )
            }
        };
        test.explain(&message);
        results.push(test);
    }
    Ok(results)
}

fn outcome(status: &str) -> Outcome {
    match status {
        "passed" => Outcome::Passed,
        "failed" => Outcome::Failed,
        _ => Outcome::Skipped,
    }
}
