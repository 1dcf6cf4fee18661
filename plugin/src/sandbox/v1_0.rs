//! Interface 1.0: its bindings, and conversions to and from the newest types.

use super::instance::Guest;
use super::interface::*;
use crate::snapshot::{
    Coverage, Edit, FieldPath, Mask, ObjectRef, Operation, Patch, Query, Resource,
};
use anyhow::{Context, Result, anyhow};
use noderoles::policy::types as wit;
use wasmtime::Store;
use wasmtime::component::{HasSelf, InstancePre, Linker};

wasmtime::component::bindgen!({ path: "../wit/v1.0", world: "policy", exports: { default: async } });

pub const VERSION: &str = "1.0";

impl wit::Host for Guest {}

impl noderoles::policy::host::Host for Guest {
    fn log(&mut self, message: String) {
        self.record(&message);
    }
}

pub fn link(linker: &mut Linker<Guest>) -> Result<()> {
    Ok(Policy::add_to_linker::<_, HasSelf<_>>(linker, |guest| {
        guest
    })?)
}

pub struct Exports(PolicyPre<Guest>);

impl Exports {
    pub fn new(linked: InstancePre<Guest>) -> Result<Self> {
        Ok(Self(PolicyPre::new(linked)?))
    }

    pub async fn describe(&self, store: &mut Store<Guest>) -> Result<Manifest> {
        let policy = self.0.instantiate_async(&mut *store).await?;
        manifest(policy.noderoles_policy_guest().call_describe(store).await?)
    }

    pub async fn check(
        &self,
        store: &mut Store<Guest>,
        manifest: &Manifest,
        input: Input,
    ) -> Result<Outcome> {
        let policy = self.0.instantiate_async(&mut *store).await?;
        let outcome = policy
            .noderoles_policy_guest()
            .call_check(store, &input.into())
            .await?
            .map_err(refusal)?;
        let not_run = |skipped: wit::NotRun| NotRun {
            rule: format!("{}/{}", manifest.name, skipped.rule),
            code: skipped.code,
            reason: skipped.reason,
        };
        Ok(Outcome {
            findings: each(outcome.findings, |found| finding(found, manifest))?,
            not_run: outcome.not_run.into_iter().map(not_run).collect(),
        })
    }

    pub async fn facts(&self, store: &mut Store<Guest>, input: Input) -> Result<Vec<Fact>> {
        let policy = self.0.instantiate_async(&mut *store).await?;
        let facts = policy
            .noderoles_policy_guest()
            .call_facts(store, &input.into())
            .await?
            .map_err(refusal)?;
        each(facts, |fact| {
            Ok(Fact {
                object: fact.object.into(),
                key: fact.key,
                value: fact.value,
                reason: fact.reason,
            })
        })
    }

    pub async fn effects(
        &self,
        store: &mut Store<Guest>,
        before: Input,
        after: Input,
    ) -> Result<Consequences> {
        let policy = self.0.instantiate_async(&mut *store).await?;
        let answer = policy
            .noderoles_policy_guest()
            .call_effects(store, &before.into(), &after.into())
            .await?
            .map_err(refusal)?;
        let reaction = |reaction| match reaction {
            wit::Reaction::Patch(change) => patch(change).map(Reaction::Patch),
            wit::Reaction::Delete(object) => Ok(Reaction::Delete(object.into())),
        };
        Ok(Consequences {
            reactions: each(answer.reactions, reaction)?,
            effects: answer.effects.into_iter().map(effect).collect(),
        })
    }
}

fn refusal(message: String) -> anyhow::Error {
    anyhow!(
        "it reported an error: {}",
        message.chars().take(2000).collect::<String>()
    )
}

fn each<From, To>(items: Vec<From>, convert: impl FnMut(From) -> Result<To>) -> Result<Vec<To>> {
    items.into_iter().map(convert).collect()
}

fn json(text: &str) -> Result<serde_json::Value> {
    serde_json::from_str(text).context("it gave a value that is not JSON")
}

fn paths(texts: Vec<String>) -> Result<Vec<FieldPath>> {
    each(texts, |text| text.parse())
}

fn manifest(manifest: wit::Manifest) -> Result<Manifest> {
    let qualify = |rule: &str| format!("{}/{rule}", manifest.name);
    let rule = |rule: wit::Rule| Rule {
        id: qualify(&rule.id),
        severity: rule.severity.into(),
        summary: rule.summary,
        documentation: rule.documentation,
    };
    let need = |need: wit::Need| {
        let fields = paths(need.fields)?;
        let resource = Resource {
            group: need.group,
            version: need.version,
            kind: need.kind,
            plural: need.plural,
            namespaced: need.namespaced,
        };
        let field_selector = need
            .field_selector
            .map(|selector| selector.parse())
            .transpose()?;
        Ok(Need {
            query: Query {
                resource,
                namespace: need.namespace,
                name: need.name,
                field_selector,
            },
            mask: Mask::with_identity(&fields),
            fields,
            patches: paths(need.patches)?,
            for_rules: need
                .for_rules
                .map(|rules| rules.iter().map(|rule| qualify(rule)).collect()),
        })
    };
    Ok(Manifest {
        rules: manifest.rules.into_iter().map(rule).collect(),
        needs: each(manifest.needs, need)?,
        settings: each(manifest.settings, setting)?,
        fact_keys: manifest
            .fact_keys
            .into_iter()
            .map(|key| FactKey {
                key: key.key,
                summary: key.summary,
                wide: key.wide,
            })
            .collect(),
        has_effects: manifest.has_effects,
        name: manifest.name,
        version: manifest.version,
        summary: manifest.summary,
    })
}

fn setting(setting: wit::Setting) -> Result<Setting> {
    let value_type = match setting.value_type {
        wit::SettingType::Boolean => SettingType::Boolean,
        wit::SettingType::Integer => SettingType::Integer,
        wit::SettingType::Text => SettingType::Text,
        wit::SettingType::TextList => SettingType::TextList,
        wit::SettingType::Object => SettingType::Object,
    };
    Ok(Setting {
        key: setting.key,
        value_type,
        default: setting.default.as_deref().map(json).transpose()?,
        summary: setting.summary,
    })
}

fn finding(finding: wit::Finding, manifest: &Manifest) -> Result<Finding> {
    let (rule, object) = (
        format!("{}/{}", manifest.name, finding.rule),
        finding.object.into(),
    );
    let declared = manifest.rules.iter().find(|declared| declared.id == rule);
    let declared = declared
        .with_context(|| format!("it reported the rule `{rule:.100}`, which its manifest lacks"))?;
    Ok(Finding {
        fingerprint: fingerprint(&rule, &object, &finding.discriminator),
        rule,
        severity: finding.severity.map_or(declared.severity, Into::into),
        object,
        field: finding.field.map(|field| field.parse()).transpose()?,
        message: finding.message,
        help: finding.help,
        related: finding.related.into_iter().map(Into::into).collect(),
        location: None,
        fix: finding.fix.map(fix).transpose()?,
    })
}

fn fix(fix: wit::Fix) -> Result<Fix> {
    let grade = match fix.grade {
        wit::Grade::Safe => Grade::Safe,
        wit::Grade::Disruptive => Grade::Disruptive,
        wit::Grade::Manual => Grade::Manual,
    };
    let premises = each(fix.premises, |premise| {
        Ok((premise.object.into(), premise.field.parse()?))
    })?;
    Ok(Fix {
        grade,
        summary: fix.summary,
        patches: each(fix.patches, patch)?,
        commands: Vec::new(),
        premises,
    })
}

fn patch(patch: wit::Patch) -> Result<Patch> {
    let edit = |edit: wit::Edit| {
        let operation = match edit.operation {
            wit::Operation::Set(value) => Operation::Set(json(&value)?),
            wit::Operation::Remove => Operation::Remove,
            wit::Operation::AddItem(item) => Operation::AddItem(json(&item)?),
            wit::Operation::RemoveItem(item) => Operation::RemoveItem(json(&item)?),
        };
        Ok(Edit {
            field: edit.field.parse()?,
            operation,
        })
    };
    Ok(Patch {
        object: patch.object.into(),
        edits: each(patch.edits, edit)?,
    })
}

fn effect(effect: wit::Effect) -> Effect {
    let disruptive = match effect.disruptive {
        wit::Disruption::No => Disruption::No,
        wit::Disruption::Unknown => Disruption::Unknown,
        wit::Disruption::Yes => Disruption::Yes,
    };
    Effect {
        object: effect.object.into(),
        disruptive,
        message: effect.message,
        causes: effect.causes.into_iter().map(Into::into).collect(),
    }
}

impl From<wit::Severity> for Severity {
    fn from(severity: wit::Severity) -> Self {
        match severity {
            wit::Severity::Error => Self::Error,
            wit::Severity::Warning => Self::Warning,
            wit::Severity::Note => Self::Note,
        }
    }
}

impl From<wit::ObjectRef> for ObjectRef {
    fn from(object: wit::ObjectRef) -> Self {
        let namespace = object.namespace.filter(|namespace| !namespace.is_empty());
        Self {
            api_version: object.api_version,
            kind: object.kind,
            namespace,
            name: object.name,
        }
    }
}

impl From<Input> for wit::Input {
    fn from(input: Input) -> Self {
        let collection = |(coverage, objects)| {
            let coverage = match coverage {
                Coverage::Whole => wit::Coverage::Whole,
                Coverage::Partial => wit::Coverage::Partial,
                Coverage::NotServed => wit::Coverage::NotServed,
                Coverage::NotCollected => wit::Coverage::NotCollected,
                Coverage::Refused => wit::Coverage::Refused,
            };
            wit::Collection { coverage, objects }
        };
        Self {
            collections: input.collections.into_iter().map(collection).collect(),
            settings: input.settings,
            time: input.time,
            rules: input
                .rules
                .iter()
                .filter_map(|rule| Some(rule.split_once('/')?.1.to_owned()))
                .collect(),
        }
    }
}
