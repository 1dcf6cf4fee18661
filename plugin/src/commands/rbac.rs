//! `rbac`

use super::{Exit, warn_of};
use crate::config::Config;
use crate::policy::{Catalog, PolicyFlags, Purpose};
use crate::report::data;
use crate::snapshot::{Query, Resource};
use crate::source::supplied;
use crate::terminal;
use anyhow::Result;
use clap::{Args, ValueEnum};
use k8s_openapi::api::rbac::v1::{ClusterRole, PolicyRule};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Yaml,
    Json,
}

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN rbac | oc apply -f -
  PLUGIN rbac --fix --name noderoles-fixer")]
pub struct Arguments {
    /// Add what `fix` and `undo` need
    #[arg(long)]
    fix: bool,
    /// The name of the ClusterRole
    #[arg(long, default_value = "noderoles")]
    name: String,
    /// The format of stdout
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: Format,
    #[command(flatten)]
    policies: PolicyFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let catalog = Catalog::load(
        &arguments.policies,
        &Config::load(arguments.policies.config.as_deref())?,
    )?;
    let metadata = ObjectMeta {
        name: Some(arguments.name.clone()),
        ..ObjectMeta::default()
    };
    let role = ClusterRole {
        metadata,
        rules: Some(rules(&catalog, arguments.fix)),
        aggregation_rule: None,
    };
    terminal::print(&match arguments.output {
        Format::Yaml => data::yaml(&role)?,
        Format::Json => data::json(&role)?,
    })?;
    warn_of(&catalog.stopped);
    Ok(Exit::of_problems(&catalog.stopped, false))
}

fn rules(catalog: &Catalog, fix: bool) -> Vec<PolicyRule> {
    let mut verbs = BTreeMap::<(String, String, Option<String>), BTreeSet<&str>>::new();
    let mut allow = |query: &Query, allowed: &[&'static str]| {
        if let Some(Query { resource, name, .. }) = supplied::stored_as(query) {
            verbs
                .entry((resource.group, resource.plural, name))
                .or_default()
                .extend(allowed);
        }
    };
    for policy in &catalog.policies {
        let is_chosen =
            !policy.is_witness && (!policy.selected.is_empty() || policy.manifest.rules.is_empty());
        let reads_all = is_chosen
            && (policy.states_facts(Purpose::Facts) || policy.foresees_effects(Purpose::Forecast));
        for need in &policy.manifest.needs {
            // Every policy has a say in the proof of a fix, and what a write relies on is read again by name.
            if fix {
                allow(
                    &need.query,
                    if is_chosen && !need.patches.is_empty() {
                        &["get", "list", "patch"]
                    } else {
                        &["get", "list"]
                    },
                );
            } else if reads_all || need.serves(&policy.selected) {
                allow(&need.query, &["list"]);
            }
        }
    }
    if fix {
        allow(
            &Query {
                name: Some("kube-system".into()),
                ..Query::all(Resource::core("Namespace", "namespaces", false))
            },
            &["get"],
        );
    }

    // A rule allows every one of its names on every one of its resources, so it gets several of only one of them.
    let mut rules = BTreeMap::<_, (BTreeSet<String>, BTreeSet<String>)>::new();
    for ((group, plural, name), allowed) in &verbs {
        let is_redundant = name.is_some()
            && verbs
                .get(&(group.clone(), plural.clone(), None))
                .is_some_and(|wider| wider.is_superset(allowed));
        if !is_redundant {
            let (plurals, names) = rules
                .entry((group, name.as_ref().map(|_| plural), allowed))
                .or_default();
            plurals.insert(plural.clone());
            names.extend(name.clone());
        }
    }
    let rules = rules
        .into_iter()
        .map(|((group, _, verbs), (plurals, names))| PolicyRule {
            api_groups: Some(vec![group.clone()]),
            resources: Some(plurals.into_iter().collect()),
            resource_names: (!names.is_empty()).then(|| names.into_iter().collect()),
            verbs: verbs.iter().map(ToString::to_string).collect(),
            non_resource_urls: None,
        });
    rules.collect()
}
