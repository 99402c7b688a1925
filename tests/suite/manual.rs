//! The manual says what the product does. `UPDATE_DOCS=1 cargo test manual` rewrites its generated
//! parts.
#![expect(
    clippy::disallowed_methods,
    reason = "the switch for rewriting is the test's own"
)]

use std::fs;
use std::path::Path;

use crate::harness::*;

/// Asserts that the text between the file's markers is `generated`. A file without markers is
/// generated whole.
fn assert_fresh(name: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let text = fs::read_to_string(&path).unwrap_or_default();
    let open = "<!-- generated -->\n";
    let close = "<!-- end generated -->";
    let around = text
        .split_once(open)
        .and_then(|(before, rest)| Some((before, rest.split_once(close)?.1)));
    let fresh = around.map_or(generated.to_owned(), |(before, after)| {
        format!("{before}{open}{generated}{close}{after}")
    });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == fresh,
        "{name} is stale; run `UPDATE_DOCS=1 cargo test manual`"
    );
}

/// The help of a command and of every command under it.
fn help(project: &Project, command: &str) -> String {
    let text = project
        .person(&format!("{command} --help"))
        .ok()
        .says("Example")
        .out;
    let listed = text
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let below: String = names
        .filter(|name| *name != "help")
        .map(|name| help(project, &format!("{command} {name}")))
        .collect();
    let text: String = text
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect();
    format!("\n## ccc-hook{command}\n\n```text\n{text}```\n{below}")
}

#[test]
#[cfg_attr(windows, ignore = "the help there names ccc-hook.exe")]
fn the_command_reference_is_fresh_and_every_help_has_an_example() {
    assert_fresh("docs/commands.md", &help(&Project::new(), ""));
}

#[test]
fn the_schema_and_the_table_of_preferences_are_fresh() {
    let schema = Project::new().person("config schema").ok();
    assert_fresh("docs/preferences.schema.json", &schema.out);
    let mut table = String::from("| Key | Values | Default | Meaning |\n|---|---|---|---|\n");
    for (section, property) in schema.json()["properties"].as_object().unwrap() {
        table.extend(table_row(section, property));
        for (leaf, property) in property["properties"].as_object().into_iter().flatten() {
            table.extend(table_row(&format!("{section}.{leaf}"), property));
        }
    }
    assert_fresh("docs/preferences.md", &table);
}

/// A preference's row in the manual. A section has no default, and gets no row.
fn table_row(name: &str, property: &Value) -> Option<String> {
    let default = match property.get("default")? {
        Value::Null => "not set".into(),
        default => format!("`{}`", default.to_string().trim_matches('"')),
    };
    let values = if let Some(words) = property["enum"].as_array() {
        let words: Vec<_> = words.iter().filter_map(Value::as_str).collect();
        words.join(", ")
    } else {
        match property["type"][0].as_str() {
            Some("integer") => format!("{} to {}", property["minimum"], property["maximum"]),
            Some("boolean") => "true, false".into(),
            Some("string") => "a text".into(),
            Some(_) => "a list".into(),
            None => "any".into(),
        }
    };
    let meaning = property["description"].as_str().unwrap();
    Some(format!("| `{name}` | {values} | {default} | {meaning} |\n"))
}

#[test]
#[cfg_attr(windows, ignore = "the tour needs Unix")]
fn the_readme_opens_with_the_tours_real_report_and_fits_in_100_lines() {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/tour.sh");
    let tour = run(Project::new().command("sh").arg(script), "")
        .ok()
        .says("The receipt holds")
        .out;
    let report = tour
        .lines()
        .skip_while(|line| !line.ends_with("ccc-hook report"))
        .skip(1);
    let start = report
        .take_while(|line| !line.contains("Agreed findings"))
        .map(|line| line.strip_prefix("    ").unwrap_or(line));
    let screen = Vec::from_iter(start).join("\n");
    assert_fresh(
        "README.md",
        &format!("```text\n$ ccc-hook report\n{}\n```\n", screen.trim_end()),
    );
    assert!(include_str!("../../README.md").lines().count() <= 100);
}

#[test]
fn every_event_of_the_log_is_in_the_manual() {
    let records = include_str!("../../src/store/record.rs");
    let manual = include_str!("../../docs/formats.md");
    let names = ["decision(\"", "fact(\"", ": &str = \""]
        .into_iter()
        .flat_map(|opening| records.split(opening).skip(1));
    let names: Vec<_> = names.filter_map(|rest| rest.split('"').next()).collect();
    assert!(names.len() > 60);
    for name in names {
        assert!(
            manual.contains(&format!("`{name}`")),
            "docs/formats.md lacks `{name}`"
        );
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(top.join("docs"))
        .unwrap()
        .map(|page| page.unwrap().path());
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages
        .chain([top.join("README.md")])
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
    {
        for link in fs::read_to_string(&page)
            .unwrap()
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let holds =
                link.contains("://") || (target.exists() && (heading.is_empty() || has_heading()));
            assert!(holds, "{} links to {link}", page.display());
        }
    }
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        project
            .person(&format!("completions {shell}"))
            .ok()
            .says("statusline");
    }
    project.person("man").ok().says(".TH ccc-hook 1");
    project.person("man pages").ok();
    assert!(
        project
            .read("pages/ccc-hook-interview-round.1")
            .contains("pressure")
    );
}

#[test]
fn the_plugin_has_the_packages_version() {
    let plugin: Value =
        serde_json::from_str(include_str!("../../.claude-plugin/plugin.json")).unwrap();
    assert_eq!(plugin["version"], env!("CARGO_PKG_VERSION"));
}
