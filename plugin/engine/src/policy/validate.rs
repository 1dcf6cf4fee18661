//! Checks that a manifest's names are fit to be used in ids, paths and URLs.

use crate::model::{Manifest, Need, short_rule_id};
use crate::snapshot::{FieldPath, Query};
use anyhow::{Result, ensure};
use std::collections::HashSet;

const MAX_NEEDS: usize = 100;
const MAX_FIELDS: usize = 200;
const MAX_ENTRIES: usize = 1000;

pub fn is_name(text: &str) -> bool {
    is_made_of(text, "-") && text.len() <= 63
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.starts_with(is_plain)
        && text.len() <= 253
        && text.chars().all(|c| is_plain(c) || punctuation.contains(c))
}

pub fn validate(manifest: &Manifest) -> Result<()> {
    ensure!(
        is_name(&manifest.name),
        "its name `{:.100}` is not lower-case letters, digits and dashes",
        manifest.name
    );
    ensure!(
        manifest.version.len() <= 63,
        "its version is longer than 63 characters"
    );
    unique_names(
        "rule",
        manifest.rules.iter().map(|rule| short_rule_id(&rule.id)),
    )?;
    unique_names("effect code", manifest.builds_on.iter().map(String::as_str))?;
    unique_names(
        "setting",
        manifest.settings.iter().map(|setting| setting.key.as_str()),
    )?;
    let fact_keys = manifest.fact_keys.iter().chain(&manifest.explained_keys);
    unique_names("fact key", fact_keys.map(|fact| fact.key.as_str()))?;
    ensure!(
        manifest.needs.len() <= MAX_NEEDS,
        "it has more than {MAX_NEEDS} needs"
    );
    manifest
        .needs
        .iter()
        .try_for_each(|need| validate_need(need, manifest))
}

fn unique_names<'a>(what: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        ensure!(
            is_name(name),
            "the {what} `{name:.100}` is not lower-case letters, digits and dashes"
        );
        ensure!(seen.insert(name), "it has the {what} `{name}` twice");
        ensure!(
            seen.len() <= MAX_ENTRIES,
            "it has more than {MAX_ENTRIES} {what}s"
        );
    }
    Ok(())
}

fn validate_need(need: &Need, manifest: &Manifest) -> Result<()> {
    validate_query(&need.query)?;
    let resource = &need.query.resource;
    let field_count = need.fields.len() + need.patches.len() + need.digests.len();
    ensure!(
        field_count <= MAX_FIELDS,
        "it names more than {MAX_FIELDS} fields of {resource}"
    );
    for field in &need.patches {
        ensure!(
            need.mask.covers(field),
            "it would patch {field} of {resource} without reading it"
        );
        ensure!(
            is_patchable(field),
            "it would patch {field} of {resource}, which no grant can allow"
        );
    }
    for digest in &need.digests {
        // It could set such a field in a reaction, and so try guesses against another digest.
        let is_read =
            |other: &Need| other.query.resource == *resource && other.mask.covers(&digest.field);
        ensure!(
            !manifest.needs.iter().any(is_read),
            "it asks for the digest of {} of {resource}, which it reads",
            digest.field
        );
    }
    let of_digests = need
        .digests
        .iter()
        .flat_map(|digest| digest.for_rules.listed());
    for rule in need.for_rules.listed().iter().chain(of_digests) {
        let is_declared = manifest.rules.iter().any(|declared| declared.id == *rule);
        ensure!(is_declared, "a need is for the unknown rule `{rule:.100}`");
    }
    Ok(())
}

fn validate_query(query: &Query) -> Result<()> {
    let resource = &query.resource;
    let is_namespace = |namespace: &str| resource.namespaced && is_name(namespace);
    let is_well_formed = (resource.group.is_empty() || is_made_of(&resource.group, "-."))
        && is_name(&resource.version)
        && is_name(&resource.plural)
        && query.namespace.as_deref().is_none_or(is_namespace)
        && query
            .name
            .as_deref()
            .is_none_or(|name| is_made_of(name, "-.:"));
    ensure!(
        is_well_formed,
        "its need for `{:.200}` is malformed",
        query.to_string()
    );

    let is_secret = resource.plural == "secrets" || resource.kind.eq_ignore_ascii_case("secret");
    ensure!(
        !(is_secret && resource.group.is_empty()),
        "it asks for Secrets, which no grant can allow"
    );

    // Grants go by the plural and files by the kind, so the two must name the same thing.
    let kind = resource.kind.to_lowercase();
    let plurals = [
        kind.clone(),
        format!("{kind}s"),
        format!("{kind}es"),
        format!("{}ies", kind.trim_end_matches('y')),
    ];
    ensure!(
        plurals.contains(&resource.plural.replace('-', "")),
        "`{}` is not the plural of `{:.100}`",
        resource.plural,
        resource.kind
    );
    Ok(())
}

/// What identifies an object, and the API server's own part of its metadata, is not.
fn is_patchable(field: &FieldPath) -> bool {
    match field.keys() {
        [top, below, ..] if top == "metadata" => below == "labels" || below == "annotations",
        [top, ..] => !["metadata", "apiVersion", "kind"].contains(&top.as_str()),
        [] => false,
    }
}
