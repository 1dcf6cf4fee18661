//! `policy list`, `policy inspect` and `explain RULE`.

use super::page::Page;
use crate::terminal::{BOLD, DIM, YELLOW, paint, plain};
use anstyle::Style;
use noderoles_engine::model::{FactKey, Manifest, Rule, Setting};
use noderoles_engine::policy::{Grant, Policy, grants};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection<'a> {
    #[serde(flatten)]
    manifest: &'a Manifest,
    digest: &'a str,
    interface: &'static str,
    builtin: bool,
    replaces_builtin: bool,
    source: String,
    /// What it asks for beyond the default grants.
    extra_grants: Vec<Grant>,
}

impl<'a> Inspection<'a> {
    pub fn of(policy: &'a Policy) -> Self {
        Self {
            manifest: &policy.manifest,
            digest: policy.digest(),
            interface: policy.program.interface,
            builtin: policy.is_builtin(),
            replaces_builtin: policy.replaces_builtin,
            source: policy.provenance.to_string(),
            extra_grants: grants::missing(&policy.manifest, &[]),
        }
    }
}

pub fn list(policies: &[Inspection]) -> String {
    let header = ["NAME", "VERSION", "RULES", "SOURCE", "SUMMARY"].map(|title| paint(BOLD, title));
    let mut rows = vec![header.to_vec()];
    rows.extend(policies.iter().map(policy_row));
    let mut page = Page::new();
    page.table(0, rows);
    page.finish()
}

fn policy_row(policy: &Inspection) -> Vec<String> {
    let manifest = policy.manifest;
    let mut source = policy.source.clone();
    if policy.replaces_builtin {
        source += " (replaces the built-in)";
    }
    vec![
        plain(&manifest.name),
        plain(&manifest.version),
        plain(manifest.rules.len()),
        plain(source),
        plain(&manifest.summary),
    ]
}

pub fn inspection(policy: &Inspection) -> String {
    let manifest = policy.manifest;
    let mut page = Page::new();
    page.heading(format_args!("{} {}", manifest.name, manifest.version));
    page.prose(2, &manifest.summary);
    let identity = [
        ["source", &policy.source],
        ["digest", policy.digest],
        ["interface", policy.interface],
    ];
    page.table(2, identity.map(|row| row.map(plain).to_vec()));
    section(&mut page, "Rules", &manifest.rules, rule_row);
    section(&mut page, "Settings", &manifest.settings, setting_row);
    section(&mut page, "Facts", &manifest.fact_keys, fact_row);
    section(&mut page, "Explains", &manifest.explained_keys, fact_row);
    reads(&mut page, manifest);
    patches(&mut page, manifest);
    page.gap();
    if policy.extra_grants.is_empty() {
        page.painted(0, "All of this is within the default grants.");
    } else {
        page.wrapped(0, YELLOW, "Beyond the default grants:");
    }
    for grant in &policy.extra_grants {
        page.painted(2, plain(format_args!("- {grant}")));
    }
    page.finish()
}

fn section<T>(page: &mut Page, title: &str, items: &[T], row: fn(&T) -> Vec<String>) {
    if !items.is_empty() {
        page.heading(title);
        page.table(2, items.iter().map(row));
    }
}

fn rule_row(rule: &Rule) -> Vec<String> {
    vec![plain(&rule.id), plain(rule.severity), plain(&rule.summary)]
}

fn setting_row(setting: &Setting) -> Vec<String> {
    let values = match &setting.default {
        Some(default) => format!("{}, default {default}", setting.value_type),
        None => setting.value_type.to_string(),
    };
    vec![plain(&setting.key), plain(values), plain(&setting.summary)]
}

fn fact_row(fact: &FactKey) -> Vec<String> {
    vec![plain(&fact.key), plain(&fact.summary)]
}

fn reads(page: &mut Page, manifest: &Manifest) {
    page.heading("Reads the names, uids and labels of");
    for need in &manifest.needs {
        page.wrapped(2, Style::new(), &need.query);
        for field in &need.fields {
            page.painted(4, paint(DIM, format_args!("and {field}")));
        }
        for digest in &need.digests {
            page.painted(
                4,
                paint(DIM, format_args!("and a digest of {}", digest.field)),
            );
        }
    }
}

fn patches(page: &mut Page, manifest: &Manifest) {
    let mut rows = Vec::new();
    for need in &manifest.needs {
        for field in &need.patches {
            rows.push(vec![plain(&need.query), plain(field)]);
        }
    }
    if rows.is_empty() {
        rows.push(vec!["nothing".into()]);
    }
    page.heading("May patch");
    page.table(2, rows);
}

pub fn rule(rule: &Rule) -> String {
    let mut page = Page::new();
    page.heading(format_args!("{} ({})", rule.id, rule.severity));
    page.prose(0, &rule.summary);
    page.gap();
    // Markdown reads well as it is, and a policy's own line breaks may matter.
    for line in rule.documentation.trim().lines() {
        match markdown_heading(line) {
            Some(heading) => page.heading(heading),
            None => page.painted(0, plain(line.replace('\t', "    "))),
        }
    }
    page.finish()
}

/// A line with a single `#` is more likely a comment in an example.
fn markdown_heading(line: &str) -> Option<&str> {
    line.strip_prefix("##")?
        .trim_start_matches('#')
        .strip_prefix(' ')
}
