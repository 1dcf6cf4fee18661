//! A policy's definition, and running it on one input.

use crate::finding::to_json;
use crate::{Cluster, Consequences, Fact, Finding, Need, NotRun, Rule, RuleWithNeeds, wire};
use serde::Serialize;

/// A value that users give with `--set POLICY.KEY=VALUE` or in their configuration.
#[derive(Clone, Debug)]
pub struct Setting(wire::Setting);

impl Setting {
    pub fn boolean(key: &str, summary: &str) -> Self {
        Self::new(key, wire::SettingType::Boolean, summary)
    }

    pub fn integer(key: &str, summary: &str) -> Self {
        Self::new(key, wire::SettingType::Integer, summary)
    }

    pub fn text(key: &str, summary: &str) -> Self {
        Self::new(key, wire::SettingType::Text, summary)
    }

    pub fn text_list(key: &str, summary: &str) -> Self {
        Self::new(key, wire::SettingType::TextList, summary)
    }

    pub fn object(key: &str, summary: &str) -> Self {
        Self::new(key, wire::SettingType::Object, summary)
    }

    pub fn default_value(mut self, value: impl Serialize) -> Self {
        self.0.default = Some(to_json(value));
        self
    }

    fn new(key: &str, value_type: wire::SettingType, summary: &str) -> Self {
        Self(wire::Setting {
            key: key.into(),
            value_type,
            default: None,
            summary: summary.into(),
        })
    }
}

/// A key that the policy states facts for. Keys of Nodes become columns of `map`.
#[derive(Clone, Debug)]
pub struct FactKey(wire::FactKey);

impl FactKey {
    pub fn new(key: &str, summary: &str) -> Self {
        Self(wire::FactKey {
            key: key.into(),
            summary: summary.into(),
            wide: false,
        })
    }

    /// Shown only by `map -o wide`.
    pub fn wide(mut self) -> Self {
        self.0.wide = true;
        self
    }
}

#[derive(Clone, Default)]
pub struct Policy {
    name: &'static str,
    version: &'static str,
    summary: &'static str,
    needs: Vec<Need>,
    settings: Vec<Setting>,
    rules: Vec<Rule>,
    rules_with_needs: Vec<RuleWithNeeds>,
    fact_keys: Vec<FactKey>,
    facts: Option<fn(&Cluster) -> Vec<Fact>>,
    effects: Option<fn(&Cluster, &Cluster) -> Consequences>,
}

impl Policy {
    pub fn new(name: &'static str, version: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            version,
            summary,
            ..Self::default()
        }
    }

    /// Needs for the same objects are merged.
    pub fn needs(mut self, needs: impl IntoIterator<Item = Need>) -> Self {
        for need in needs {
            let distinct = self
                .needs
                .iter_mut()
                .try_fold(need, |need, known| known.absorb(need));
            self.needs.extend(distinct);
        }
        self
    }

    pub fn settings(mut self, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.settings.extend(settings);
        self
    }

    pub fn rules(mut self, rules: impl IntoIterator<Item = Rule>) -> Self {
        self.rules.extend(rules);
        self
    }

    /// Adds rules, and what each reads. A plain `check` reads that only while the rule is on.
    pub fn rules_with_needs(mut self, rules: &[RuleWithNeeds]) -> Self {
        for rule in rules {
            self = self.rules([**rule]).needs(rule.needs());
            self.rules_with_needs.push(*rule);
        }
        self
    }

    /// Adds needs of the facts and effects alone, which a plain `check` does not read.
    pub fn needs_beyond_rules(self, needs: impl IntoIterator<Item = Need>) -> Self {
        self.needs(needs.into_iter().map(|need| need.for_rules(&[])))
    }

    /// The policy cut down to one rule and that rule's own needs, to test that they are enough.
    /// None if no rule of that id declares its needs.
    pub fn alone(&self, rule: &str) -> Option<Self> {
        let rule = self
            .rules_with_needs
            .iter()
            .find(|known| known.id == rule)?;
        let bare = Self::new(self.name, self.version, self.summary).settings(self.settings.clone());
        Some(bare.rules_with_needs(&[*rule]))
    }

    pub fn facts(
        mut self,
        keys: impl IntoIterator<Item = FactKey>,
        facts: fn(&Cluster) -> Vec<Fact>,
    ) -> Self {
        self.fact_keys = keys.into_iter().collect();
        self.facts = Some(facts);
        self
    }

    /// The function is given the cluster before a change and after it.
    pub fn effects(mut self, effects: fn(&Cluster, &Cluster) -> Consequences) -> Self {
        self.effects = Some(effects);
        self
    }

    /// What the plugin is told about the policy.
    pub fn manifest(&self) -> wire::Manifest {
        let describe = |rule: &Rule| wire::Rule {
            id: rule.id.into(),
            severity: rule.severity,
            summary: rule.summary.into(),
            documentation: rule.documentation.into(),
        };
        wire::Manifest {
            name: self.name.into(),
            version: self.version.into(),
            summary: self.summary.into(),
            rules: self.rules.iter().map(describe).collect(),
            settings: self
                .settings
                .iter()
                .map(|setting| setting.0.clone())
                .collect(),
            needs: self.needs.iter().map(|need| need.0.clone()).collect(),
            fact_keys: self.fact_keys.iter().map(|key| key.0.clone()).collect(),
            has_effects: self.effects.is_some(),
        }
    }

    pub(crate) fn run_check(&self, input: wire::Input) -> Result<wire::Outcome, String> {
        let cluster = self.cluster(input)?;
        let mut outcome = wire::Outcome {
            findings: Vec::new(),
            not_run: Vec::new(),
        };
        for rule in self.rules.iter().filter(|rule| cluster.runs(rule)) {
            match (rule.check)(&cluster) {
                Ok(findings) => {
                    let named = findings.into_iter().map(|finding| wire::Finding {
                        rule: rule.id.into(),
                        ..finding.0
                    });
                    outcome.findings.extend(named);
                }
                Err(NotRun { code, reason }) => {
                    outcome.not_run.push(wire::NotRun {
                        rule: rule.id.into(),
                        code: code.into(),
                        reason,
                    });
                }
            }
        }
        Ok(outcome)
    }

    pub(crate) fn run_facts(&self, input: wire::Input) -> Result<Vec<wire::Fact>, String> {
        let cluster = self.cluster(input)?;
        Ok(self
            .facts
            .iter()
            .flat_map(|facts| facts(&cluster))
            .map(|fact| fact.0)
            .collect())
    }

    pub(crate) fn run_effects(
        &self,
        before: wire::Input,
        after: wire::Input,
    ) -> Result<wire::Consequences, String> {
        let (before, after) = (self.cluster(before)?, self.cluster(after)?);
        Ok(self
            .effects
            .map(|effects| effects(&before, &after))
            .unwrap_or_default()
            .0)
    }

    fn cluster(&self, input: wire::Input) -> Result<Cluster, String> {
        Cluster::new(self.name, &self.needs, input)
    }
}
