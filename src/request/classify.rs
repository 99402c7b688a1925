//! Tells a plain word from a file name, an identifier, a number or a reference.

use super::word::{Kind, Word};
use crate::model::text::is_listed;

const EXTENSIONS: &str = "rs py js jsx ts tsx mjs cjs go rb java kt swift c h cc cpp hpp cs php sh \
    bash ps1 sql html css scss vue svelte astro md mdx txt rst json jsonl yaml yml toml ini cfg \
    conf env lock xml csv tf proto ex exs dart lua scala zig hs ipynb gradle prisma graphql log \
    png jpg svg pdf mod erb tex";
const FILES_WITHOUT_EXTENSION: &str =
    "makefile dockerfile readme gemfile procfile justfile jenkinsfile changelog";
/// Names that are shaped like identifiers or files, yet point at nothing in the project.
const BRANDS: &str = "github gitlab javascript typescript postgresql mysql mongodb graphql openai \
    chatgpt youtube linkedin paypal wordpress macos saas pypi fastapi node.js next.js vue.js \
    nuxt.js three.js d3.js whatsapp tiktok hubspot quickbooks dynamodb bigquery testflight \
    dockerhub rubygems nuget crates.io websocket websockets devops e.g i.e 2fa";

/// `after` is the text that follows the word: a `(` there makes it the name of a function.
pub fn classify(raw: &str, after: &str) -> Word {
    let lower = raw.to_lowercase().replace(['\'', '’'], "");
    let path = raw
        .trim_start_matches('@')
        .trim_start_matches("./")
        .split(':')
        .next()
        .unwrap_or_default();
    let digits = lower.trim_start_matches('v');
    let kind = if is_listed(BRANDS, &lower) {
        Kind::Plain
    } else if raw.contains("://") || is_issue(raw) || path.contains('@') {
        Kind::Reference
    } else if is_file(path) {
        return Word::new(path, Kind::File);
    } else if digits.starts_with(|c: char| c.is_ascii_digit()) {
        if digits.len() < lower.len() || digits.contains('.') {
            Kind::Version
        } else {
            Kind::Number
        }
    } else if is_identifier(raw) || after.starts_with('(') {
        Kind::Code
    } else {
        Kind::Plain
    };
    Word::new(lower, kind)
}

/// `#212` or `SHOP-7`.
fn is_issue(raw: &str) -> bool {
    if let Some((_, number)) = raw.split_once('#')
        && is_number(number)
    {
        return true;
    }
    raw.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|b| b.is_ascii_uppercase()) && is_number(number)
    })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

fn is_file(path: &str) -> bool {
    let has_extension = path
        .rsplit_once('.')
        .is_some_and(|(stem, end)| stem.is_empty() || is_listed(EXTENSIONS, end));
    let is_folder = path.ends_with('/')
        || path.starts_with(['/', '~'])
        || path.matches('/').count() > 1
        || path
            .split_once('/')
            .is_some_and(|(top, _)| is_listed("src lib app tests test docs bin cmd pkg api", top));
    let is_bare = path == "LICENSE" || is_listed(FILES_WITHOUT_EXTENSION, &path.to_lowercase());
    (has_extension || is_folder || is_bare) && path.contains(char::is_alphabetic)
}

fn is_identifier(raw: &str) -> bool {
    let is_camel_case = raw
        .bytes()
        .zip(raw.bytes().skip(1))
        .skip(1)
        .any(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    is_camel_case
        || raw.contains(['_', '.', '$', '@'])
        || raw.contains("::")
        || raw.starts_with("--")
}
