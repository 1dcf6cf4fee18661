//! `rbac`

use super::{Exit, warn_of};
use crate::config::Config;
use crate::policy::{PolicyFlags, load_catalog};
use crate::report::{data, policy_report};
use crate::terminal;
use anyhow::Result;
use clap::{Args, ValueEnum};
use k8s_openapi::api::rbac::v1::{ClusterRole, PolicyRule};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use noderoles_engine::policy::{Catalog, Purpose};
use noderoles_engine::snapshot::{Query, Resource, supplied};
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
    /// Add what `check --store-report` needs
    #[arg(long)]
    store_report: bool,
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
    let config = Config::load(arguments.policies.config.as_deref())?;
    let catalog = load_catalog(&arguments.policies, &config)?;
    let metadata = ObjectMeta {
        name: Some(arguments.name.clone()),
        ..ObjectMeta::default()
    };
    let mut rights = Rights::needed_by(&catalog, arguments.fix);
    if arguments.store_report {
        let own_report = Query {
            name: Some(policy_report::NAME.into()),
            ..Query::all(policy_report::resource())
        };
        // Server-side apply names the object that it creates, so that right can be narrowed too.
        rights.allow(&own_report, &["create", "patch"]);
    }
    let role = ClusterRole {
        metadata,
        rules: Some(rights.rules()),
        aggregation_rule: None,
    };
    terminal::print(&match arguments.output {
        Format::Yaml => data::yaml(&role)?,
        Format::Json => data::json(&role)?,
    })?;
    warn_of(&catalog.stopped);
    Ok(Exit::of_problems(&catalog.stopped, false))
}

/// A resource, or the one object of it that has a name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Scope {
    group: String,
    plural: String,
    name: Option<String>,
}

type Verbs = BTreeSet<&'static str>;

#[derive(Default)]
struct Rights(BTreeMap<Scope, Verbs>);

impl Rights {
    fn needed_by(catalog: &Catalog, fix: bool) -> Self {
        let mut rights = Self::default();
        for policy in &catalog.policies {
            let is_chosen = !policy.is_proof_only && !policy.is_deselected();
            let does_more_than_check =
                policy.states_facts(Purpose::Facts) || policy.foresees_effects(Purpose::Forecast);
            for need in &policy.manifest.needs {
                if (is_chosen && does_more_than_check) || need.serves(&policy.selected) {
                    rights.allow(&need.query, &["list"]);
                }
                // Every policy has a say in the proof of a fix, and what a write relies on is read
                // again by name.
                if fix {
                    rights.allow(&need.query, &["get", "list"]);
                }
                if fix && is_chosen && !need.patches.is_empty() {
                    rights.allow(&need.query, &["patch"]);
                }
            }
        }
        if fix {
            // Its uid tells a journal which cluster it belongs to.
            let kube_system = Query {
                name: Some("kube-system".into()),
                ..Query::all(Resource::core("Namespace", "namespaces", false))
            };
            rights.allow(&kube_system, &["get"]);
        }
        rights
    }

    fn allow(&mut self, query: &Query, verbs: &[&'static str]) {
        let Some(Query { resource, name, .. }) = supplied::stored_as(query) else {
            return;
        };
        let scope = Scope {
            group: resource.group,
            plural: resource.plural,
            name,
        };
        self.0.entry(scope).or_default().extend(verbs);
    }

    fn is_covered_by_wider(&self, scope: &Scope, verbs: &Verbs) -> bool {
        let wider = Scope {
            name: None,
            ..scope.clone()
        };
        scope.name.is_some()
            && self
                .0
                .get(&wider)
                .is_some_and(|allowed| allowed.is_superset(verbs))
    }

    /// A rule allows each of its names on each of its resources, so it may list several names or
    /// several resources, but not both.
    fn rules(&self) -> Vec<PolicyRule> {
        let mut rules = BTreeMap::new();
        for (scope, verbs) in &self.0 {
            if self.is_covered_by_wider(scope, verbs) {
                continue;
            }
            let named_resource = scope.name.as_ref().map(|_| &scope.plural);
            let key = (&scope.group, named_resource, verbs);
            let rule = rules.entry(key).or_insert_with(|| PolicyRule {
                api_groups: Some(vec![scope.group.clone()]),
                verbs: verbs.iter().map(ToString::to_string).collect(),
                ..PolicyRule::default()
            });
            let resources = rule.resources.get_or_insert_default();
            if !resources.contains(&scope.plural) {
                resources.push(scope.plural.clone());
            }
            if let Some(name) = &scope.name {
                rule.resource_names
                    .get_or_insert_default()
                    .push(name.clone());
            }
        }
        rules.into_values().collect()
    }
}
