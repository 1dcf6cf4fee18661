//! The manual says what the product does.

use crate::support::code_blocks;
use noderoles_tests::objects::{items, text};
use noderoles_tests::{User, checkout};
use std::fmt::Write;

fn rule_reference() -> String {
    let mut page = String::from(
        "# Rules\n\nThis page is made from the policies' own text, which `oc noderoles explain RULE` prints. After changing \
         a rule, run\n`UPDATE=1 tests/run rule_reference`.\n\nAn **error** is broken now, or will be at install or \
         upgrade. A **warning** is a risk, or a likely mistake. A **note** is\nworth knowing, and often deliberate.\n",
    );
    for policy in items(&User::default().json("policy list")["items"]) {
        writeln!(
            page,
            "\n## {}\n\n{}.\n",
            text(&policy["name"]),
            text(&policy["summary"])
        )
        .unwrap();
        page += "| Rule | Severity | Summary |\n|---|---|---|\n";
        for rule in items(&policy["rules"]) {
            let (id, severity, summary) = (
                text(&rule["id"]),
                text(&rule["severity"]),
                text(&rule["summary"]),
            );
            let short = id.split_once('/').unwrap().1;
            writeln!(
                page,
                "| [{short}](#{}) | {severity} | {summary} |",
                id.replace('/', "")
            )
            .unwrap();
        }
        for (title, entries) in [
            ("Setting", &policy["settings"]),
            ("Fact", &policy["factKeys"]),
            ("Fact in `explain`", &policy["explainedKeys"]),
        ] {
            if !items(entries).is_empty() {
                writeln!(page, "\n| {title} | Meaning |\n|---|---|").unwrap();
            }
            for entry in items(entries) {
                writeln!(
                    page,
                    "| `{}` | {} |",
                    text(&entry["key"]),
                    text(&entry["summary"])
                )
                .unwrap();
            }
        }
        for rule in items(&policy["rules"]) {
            let documentation =
                format!("\n{}", text(&rule["documentation"]).trim()).replace("\n## ", "\n#### ");
            writeln!(page, "\n### {}\n{documentation}", text(&rule["id"])).unwrap();
        }
    }
    page
}

#[test]
fn the_rule_reference_is_current() {
    let (path, page) = (checkout().join("docs/rules.md"), rule_reference());
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/rules.md is stale. Run: UPDATE=1 tests/run rule_reference"
    );
}

/// Runs each `$` line of a page's `console` blocks. A line of `...` stands for any lines.
pub fn check_transcripts(user: &User, page: &str) {
    for block in code_blocks(page, "console") {
        for example in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let run = user.shell(&format!("export COLUMNS=110; {command} 2>&1"));
            assert!(
                run.code != Some(2) && run.code != Some(127),
                "{page}: {run}"
            );
            let (actual, shown) = (
                format!("\n{}\n", run.stdout.trim()),
                format!("\n{}\n", shown.trim()),
            );
            if !shown.contains("\n...\n") {
                assert!(actual == shown, "{page} shows something else: {run}");
            }
            shown
                .split("\n...")
                .filter(|part| !part.trim().is_empty())
                .fold(actual.as_str(), |rest, part| {
                    let found = rest
                        .find(part)
                        .unwrap_or_else(|| panic!("{page} shows{part}\nbut: {run}"));
                    &rest[found + part.len()..]
                });
        }
    }
}

#[test]
fn links_between_pages_lead_somewhere() {
    let pages = checkout()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut links = 0;
    for page in pages
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
        .chain([checkout().join("README.md")])
    {
        for after in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = after.split([')', '#']).next().unwrap();
            assert!(
                target.contains("://") || page.parent().unwrap().join(target).exists(),
                "{}: {target}",
                page.display()
            );
            links += 1;
        }
    }
    assert!(links > 10);
}
