//! `policy list`, `policy inspect` and `explain RULE`.

use super::page::Page;
use crate::policy::{Grant, Policy, PolicyInfo, grants};
use crate::sandbox::{Manifest, Rule};
use crate::terminal::{BOLD, DIM, YELLOW, paint, plain};
use anstyle::Style;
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
        let PolicyInfo {
            builtin,
            replaces_builtin,
            source,
            ..
        } = policy.info();
        let (manifest, interface) = (&policy.manifest, policy.module.interface);
        Self {
            manifest,
            digest: &policy.digest,
            interface,
            builtin,
            replaces_builtin,
            source,
            extra_grants: grants::missing(manifest, &[]),
        }
    }
}

pub fn list(policies: &[Inspection]) -> String {
    let header = ["NAME", "VERSION", "RULES", "SOURCE", "SUMMARY"]
        .map(|title| paint(BOLD, title))
        .to_vec();
    let row = |policy: &Inspection| {
        let Manifest {
            name,
            version,
            rules,
            summary,
            ..
        } = policy.manifest;
        let source = format!(
            "{}{}",
            policy.source,
            if policy.replaces_builtin {
                " (replaces the built-in)"
            } else {
                ""
            }
        );
        [name, version, &rules.len().to_string(), &source, summary]
            .map(plain)
            .to_vec()
    };
    let mut page = Page::new();
    page.table(0, [header].into_iter().chain(policies.iter().map(row)));
    page.finish()
}

pub fn inspection(policy: &Inspection) -> String {
    let (manifest, mut page) = (policy.manifest, Page::new());
    page.heading(format_args!("{} {}", manifest.name, manifest.version));
    page.prose(2, &manifest.summary);
    page.table(
        2,
        [
            ["source", &policy.source],
            ["digest", policy.digest],
            ["interface", policy.interface],
        ]
        .map(|row| row.map(plain).to_vec()),
    );
    let mut section = |title: &str, rows: Vec<Vec<String>>| {
        if !rows.is_empty() {
            page.heading(title);
            page.table(2, rows);
        }
    };
    section(
        "Rules",
        manifest
            .rules
            .iter()
            .map(|rule| vec![plain(&rule.id), plain(rule.severity), plain(&rule.summary)])
            .collect(),
    );
    let default = |value: &Option<serde_json::Value>| {
        value
            .as_ref()
            .map(|value| format!(", default {value}"))
            .unwrap_or_default()
    };
    let settings = manifest.settings.iter().map(|one| {
        vec![
            plain(&one.key),
            plain(format_args!("{}{}", one.value_type, default(&one.default))),
            plain(&one.summary),
        ]
    });
    section("Settings", settings.collect());
    section(
        "Facts",
        manifest
            .fact_keys
            .iter()
            .map(|fact| vec![plain(&fact.key), plain(&fact.summary)])
            .collect(),
    );

    page.heading("Reads the names, uids and labels of");
    for need in &manifest.needs {
        page.wrapped(2, Style::new(), &need.query);
        need.fields
            .iter()
            .for_each(|field| page.painted(4, paint(DIM, format_args!("and {field}"))));
    }
    page.heading("May patch");
    let patches: Vec<_> = manifest
        .needs
        .iter()
        .flat_map(|need| {
            need.patches
                .iter()
                .map(|field| vec![plain(&need.query), plain(field)])
        })
        .collect();
    page.table(
        2,
        if patches.is_empty() {
            vec![vec!["nothing".into()]]
        } else {
            patches
        },
    );
    page.gap();
    if policy.extra_grants.is_empty() {
        page.painted(0, "All of this is within the default grants.");
    } else {
        page.wrapped(0, YELLOW, "Beyond the default grants:");
        policy
            .extra_grants
            .iter()
            .for_each(|grant| page.painted(2, plain(format_args!("- {grant}"))));
    }
    page.finish()
}

pub fn rule(rule: &Rule) -> String {
    let mut page = Page::new();
    page.heading(format_args!("{} ({})", rule.id, rule.severity));
    page.prose(0, &rule.summary);
    page.gap();
    // Markdown reads well as it is, and a policy's own line breaks may matter.
    for line in rule.documentation.trim().lines() {
        match line
            .trim_start_matches('#')
            .strip_prefix(' ')
            .filter(|_| line.starts_with("##"))
        {
            Some(heading) => page.heading(heading),
            None => page.painted(0, plain(line.replace('\t', "    "))),
        }
    }
    page.finish()
}
