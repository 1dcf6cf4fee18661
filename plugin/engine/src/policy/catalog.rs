//! The policies of one run, with the user's selection and settings applied.

use super::{Policy, Provenance, Purpose};
use crate::model::{Need, Rule, Setting, Severity};
use crate::problem::Problem;
use crate::snapshot::Demand;
use crate::suggest;
use anyhow::{Result, bail, ensure};
use serde_json::Value;
use std::collections::BTreeMap;

/// Which rules are on, and how much they count. Names are those of policies or of rules.
pub struct Selection<'a> {
    pub is_on: &'a dyn Fn(&str) -> bool,
    pub required: Vec<String>,
    pub severities: BTreeMap<String, Severity>,
}

#[derive(Default)]
pub struct Catalog {
    pub policies: Vec<Policy>,
    /// Why some policies may not run.
    pub stopped: Vec<Problem>,
    pub required: Vec<String>,
    stopped_names: Vec<String>,
    severities: BTreeMap<String, Severity>,
}

impl Catalog {
    /// A policy replaces an earlier one of its name.
    pub fn add(&mut self, mut policy: Policy) -> Result<()> {
        let is_namesake =
            |other: &&mut Policy| !other.is_proof_only && other.name() == policy.name();
        let Some(earlier) = self.policies.iter_mut().find(is_namesake) else {
            self.policies.push(policy);
            return Ok(());
        };
        if matches!(earlier.provenance, Provenance::Given(_)) && earlier.digest() != policy.digest()
        {
            bail!(
                "{} and {} are both named {}",
                earlier.provenance,
                policy.provenance,
                policy.name()
            );
        }
        policy.replaces_builtin = earlier.is_builtin() || earlier.replaces_builtin;
        let mut replaced = std::mem::replace(earlier, policy);
        if replaced.is_builtin() {
            replaced.is_proof_only = true;
            self.policies.push(replaced);
        }
        Ok(())
    }

    pub fn add_stopped(&mut self, name: String, problem: Problem) {
        self.stopped_names.push(name);
        self.stopped.push(problem);
    }

    pub fn select(&mut self, selection: Selection) {
        for policy in &mut self.policies {
            policy
                .selected
                .retain(|rule| !policy.is_proof_only && (selection.is_on)(rule));
        }
        self.required = selection.required;
        self.severities = selection.severities;
    }

    /// Gives a setting to the policies of this name. See [`Policy::set`].
    pub fn set(&mut self, name: &str, key: &str, value: impl Fn(&Setting) -> Value) -> Result<()> {
        self.require_known(name)?;
        ensure!(
            !name.contains('/'),
            "settings belong to a policy, and `{name}` is a rule"
        );
        let is_active = self.active().any(|policy| policy.name() == name);
        for policy in self
            .policies
            .iter_mut()
            .filter(|policy| policy.name() == name)
        {
            let outcome = policy.set(key, &value);
            // A replaced policy need not know the settings of its replacement.
            let is_replaced = policy.is_proof_only && is_active;
            if !is_replaced {
                outcome?;
            }
        }
        Ok(())
    }

    pub fn require_known(&self, name: &str) -> Result<()> {
        let mut known = Vec::new();
        for policy in &self.policies {
            known.extend(policy.manifest.rules.iter().map(|rule| rule.id.as_str()));
            known.push(policy.name());
        }
        let is_stopped = self
            .stopped_names
            .iter()
            .any(|stopped| names(stopped, name));
        ensure!(
            is_stopped || known.contains(&name),
            "no policy or rule is named `{name}`{}",
            suggest(name, known)
        );
        Ok(())
    }

    /// The policies that the user's run is made of.
    pub fn active(&self) -> impl Iterator<Item = &Policy> {
        self.policies.iter().filter(|policy| !policy.is_proof_only)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.active().flat_map(|policy| &policy.manifest.rules)
    }

    /// The user's severity for a rule or its policy, if there is one.
    pub fn severity(&self, rule: &str) -> Option<Severity> {
        let of_policy = || self.severities.get(rule.split_once('/')?.0);
        self.severities.get(rule).or_else(of_policy).copied()
    }

    /// What has to be read for a purpose.
    pub fn demand(&self, purpose: Purpose) -> Demand {
        let mut demand = Demand::default();
        for policy in &self.policies {
            let needs_all = purpose == Purpose::Proof || policy.states_facts(purpose);
            for need in policy.manifest.needs.iter().filter(|need| !need.on_demand) {
                if needs_all {
                    demand.add_on_terms(&need.query, need.every_field(), need.terms());
                } else if need.serves(&policy.selected) {
                    add_for_rules(&mut demand, need, &policy.selected);
                }
            }
        }
        if purpose >= Purpose::Forecast {
            self.demand_for_steps(&mut demand, purpose);
        }
        demand
    }

    /// Adds what the policies need in order to foresee the effects of a step.
    pub fn demand_for_steps(&self, demand: &mut Demand, purpose: Purpose) {
        self.add_every_need(demand, |policy| policy.foresees_effects(purpose));
    }

    /// Adds what the policies need in order to explain an object.
    pub fn demand_for_explanations(&self, demand: &mut Demand) {
        self.add_every_need(demand, Policy::explains);
    }

    fn add_every_need(&self, demand: &mut Demand, is_asked: impl Fn(&Policy) -> bool) {
        for policy in self.policies.iter().filter(|policy| is_asked(policy)) {
            for need in &policy.manifest.needs {
                demand.add_on_terms(&need.query, need.every_field(), need.terms());
            }
        }
    }
}

fn add_for_rules(demand: &mut Demand, need: &Need, rules: &[String]) {
    let digests = need
        .digests
        .iter()
        .filter(|digest| digest.for_rules.includes_any(rules));
    let digested = digests.map(|digest| &digest.field);
    let fields = need.fields.iter().chain(digested);
    demand.add_on_terms(&need.query, fields, need.terms());
}

/// Whether `name` is the rule's id or its policy's name.
pub fn names(name: &str, rule: &str) -> bool {
    rule.strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
