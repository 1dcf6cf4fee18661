//! What a policy is made of.

use crate::finding::to_json;
use crate::{
    Cluster, Consequences, DefinedRule, Fact, Json, Need, Object, Rule, RuleWithNeeds, interface,
    wire,
};
use serde::Serialize;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// A value that users give with `--set POLICY.KEY=VALUE` or in their configuration.
#[derive(Clone, Debug)]
pub struct Setting(interface::Setting);

impl Setting {
    pub fn boolean(key: &str, summary: &str) -> Self {
        Self::new(key, interface::SettingType::Boolean, summary)
    }

    pub fn integer(key: &str, summary: &str) -> Self {
        Self::new(key, interface::SettingType::Integer, summary)
    }

    pub fn text(key: &str, summary: &str) -> Self {
        Self::new(key, interface::SettingType::Text, summary)
    }

    pub fn text_list(key: &str, summary: &str) -> Self {
        Self::new(key, interface::SettingType::TextList, summary)
    }

    pub fn object(key: &str, summary: &str) -> Self {
        Self::new(key, interface::SettingType::Object, summary)
    }

    pub fn default_value(mut self, value: impl Serialize) -> Self {
        self.0.default = Some(to_json(value));
        self
    }

    fn new(key: &str, value_type: interface::SettingType, summary: &str) -> Self {
        Self(interface::Setting {
            key: key.into(),
            value_type,
            default: None,
            summary: summary.into(),
        })
    }
}

/// A key that the policy states facts for. Keys of Nodes become columns of `map`.
#[derive(Clone, Debug)]
pub struct FactKey(interface::FactKey);

impl FactKey {
    pub fn new(key: &str, summary: &str) -> Self {
        Self(interface::FactKey {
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
    pub(crate) name: &'static str,
    version: &'static str,
    summary: &'static str,
    pub(crate) needs: Vec<Need>,
    settings: Vec<Setting>,
    pub(crate) rules: Vec<DefinedRule>,
    rules_with_needs: Vec<RuleWithNeeds>,
    fact_keys: Vec<FactKey>,
    pub(crate) facts: Option<Arc<StateFacts>>,
    pub(crate) effects: Option<fn(&Cluster, &Cluster) -> Consequences>,
    builds_on: Vec<String>,
    explained_keys: Vec<FactKey>,
    pub(crate) explain: Option<fn(&Cluster, Object) -> Vec<Fact>>,
    needs_of_settings: Vec<(&'static str, NeedsOfSetting)>,
}

// Its closures are given only a cluster, and tests may run a policy under `catch_unwind`.
impl UnwindSafe for Policy {}
impl RefUnwindSafe for Policy {}

type StateFacts = dyn Fn(&Cluster) -> Result<Vec<Fact>, String> + Send + Sync;

type NeedsOfSetting = fn(Json) -> Result<Vec<Need>, String>;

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
            match self
                .needs
                .iter_mut()
                .find(|known| known.selects_same_as(&need))
            {
                Some(known) => known.absorb(need),
                None => self.needs.push(need),
            }
        }
        self
    }

    pub fn settings(mut self, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.settings.extend(settings);
        self
    }

    pub fn rules(self, rules: impl IntoIterator<Item = Rule>) -> Self {
        self.defined_rules(rules.into_iter().map(DefinedRule::from))
    }

    pub fn defined_rules(mut self, rules: impl IntoIterator<Item = DefinedRule>) -> Self {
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

    /// Adds needs that depend on the value of a setting with no default. The function is given null
    /// until the user sets it, and its error is shown to the user. The needs have to be granted
    /// like any others.
    pub fn needs_of_setting(mut self, key: &'static str, needs: NeedsOfSetting) -> Self {
        self.needs_of_settings.push((key, needs));
        self
    }

    /// With the needs that these settings add.
    pub(crate) fn following(mut self, settings: Json) -> Result<Self, String> {
        for (key, needs) in std::mem::take(&mut self.needs_of_settings) {
            self = self.needs(needs(settings.key(key))?);
        }
        Ok(self)
    }

    /// Makes every need so far [optional](Need::optional).
    pub fn with_optional_needs(mut self) -> Self {
        self.needs = self.needs.into_iter().map(Need::optional).collect();
        self
    }

    /// The policy cut down to one rule and that rule's own needs, to test that they are enough.
    /// None if no rule of that id declares its needs.
    pub fn alone(&self, rule: &str) -> Option<Self> {
        let rule = self
            .rules_with_needs
            .iter()
            .find(|known| known.id == rule)?;
        let mut bare =
            Self::new(self.name, self.version, self.summary).settings(self.settings.clone());
        bare.needs_of_settings.clone_from(&self.needs_of_settings);
        Some(bare.rules_with_needs(&[*rule]))
    }

    pub fn facts(
        self,
        keys: impl IntoIterator<Item = FactKey>,
        facts: fn(&Cluster) -> Vec<Fact>,
    ) -> Self {
        self.fallible_facts(keys, move |cluster| Ok(facts(cluster)))
    }

    /// The same with a closure. Its error is shown to the user, and makes the run incomplete.
    pub fn fallible_facts(
        mut self,
        keys: impl IntoIterator<Item = FactKey>,
        facts: impl Fn(&Cluster) -> Result<Vec<Fact>, String> + Send + Sync + 'static,
    ) -> Self {
        self.fact_keys = keys.into_iter().collect();
        self.facts = Some(Arc::new(facts));
        self
    }

    /// Facts that are worked out only when a user asks `explain` about an object. The function is
    /// given each such object of a kind that the policy needs, even one that a need's field
    /// selector leaves out. It may look for objects that are read [on demand](Need::on_demand).
    pub fn explains(
        mut self,
        keys: impl IntoIterator<Item = FactKey>,
        explain: fn(&Cluster, Object) -> Vec<Fact>,
    ) -> Self {
        self.explained_keys = keys.into_iter().collect();
        self.explain = Some(explain);
        self
    }

    /// The function is given the cluster before a step and after it.
    pub fn effects(mut self, effects: fn(&Cluster, &Cluster) -> Consequences) -> Self {
        self.effects = Some(effects);
        self
    }

    /// Has the effects told of those effects of other policies that have one of these codes. See
    /// [`Cluster::foreseen`].
    pub fn builds_on(mut self, codes: &[&str]) -> Self {
        self.builds_on
            .extend(codes.iter().map(|&code| code.to_owned()));
        self
    }

    /// What the policy says about itself, as far as interface 1.0 had words for it.
    pub fn manifest(&self) -> wire::Manifest {
        self.describe().into()
    }

    pub(crate) fn describe(&self) -> interface::Manifest {
        let describe = |rule: &DefinedRule| interface::Rule {
            id: rule.id.into(),
            severity: rule.severity,
            summary: rule.summary.into(),
            documentation: rule.documentation.into(),
        };
        interface::Manifest {
            name: self.name.into(),
            version: self.version.into(),
            summary: self.summary.into(),
            rules: self.rules.iter().map(describe).collect(),
            settings: self
                .settings
                .iter()
                .map(|setting| setting.0.clone())
                .collect(),
            needs: self.needs.iter().map(|need| need.record.clone()).collect(),
            fact_keys: self.fact_keys.iter().map(|key| key.0.clone()).collect(),
            explained_keys: self
                .explained_keys
                .iter()
                .map(|key| key.0.clone())
                .collect(),
            has_effects: self.effects.is_some(),
            builds_on: self.builds_on.clone(),
        }
    }
}
