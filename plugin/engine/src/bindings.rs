//! Conversions between the model and the records of `wit/`.
//!
//! wasmtime and wit-bindgen each generate types of their own for those records, with the same names
//! and fields. These macros write the conversions once for all of them. Each expects a module `wit`
//! with the generated types in the scope where it is used.

/// Defines `mod records`, for the records that every version of the interface has in common.
#[macro_export]
macro_rules! common_records {
    () => {
        mod records {
            use super::wit;
            use $crate::anyhow::{Context, Error, Result, anyhow};
            use $crate::model::*;
            use $crate::serde_json::{self, Value};
            use $crate::snapshot::{Coverage, Edit, EditAction, FieldPath, ObjectRef, Patch};

            const MOST_ERROR_CHARACTERS: usize = 2000;

            /// An error that a policy returned.
            pub fn refusal(message: String) -> Error {
                anyhow!("it reported an error: {message:.MOST_ERROR_CHARACTERS$}")
            }

            pub fn each<From, To>(
                items: Vec<From>,
                convert: impl FnMut(From) -> Result<To>,
            ) -> Result<Vec<To>> {
                items.into_iter().map(convert).collect()
            }

            pub fn json(text: &str) -> Result<Value> {
                serde_json::from_str(text).context("it gave a value that is not JSON")
            }

            pub fn paths(texts: Vec<String>) -> Result<Vec<FieldPath>> {
                each(texts, |text| text.parse())
            }

            pub fn object_ref(object: wit::ObjectRef) -> ObjectRef {
                ObjectRef {
                    api_version: object.api_version,
                    kind: object.kind,
                    namespace: object.namespace.filter(|namespace| !namespace.is_empty()),
                    name: object.name,
                }
            }

            fn severity(severity: wit::Severity) -> Severity {
                match severity {
                    wit::Severity::Error => Severity::Error,
                    wit::Severity::Warning => Severity::Warning,
                    wit::Severity::Note => Severity::Note,
                }
            }

            pub fn disruption(disruption: wit::Disruption) -> Disruption {
                match disruption {
                    wit::Disruption::No => Disruption::No,
                    wit::Disruption::Unknown => Disruption::Unknown,
                    wit::Disruption::Yes => Disruption::Yes,
                }
            }

            pub fn rule(rule: wit::Rule, policy: &str) -> Result<Rule> {
                Ok(Rule {
                    id: full_rule_id(policy, &rule.id),
                    severity: severity(rule.severity),
                    summary: rule.summary,
                    documentation: rule.documentation,
                })
            }

            pub fn setting(setting: wit::Setting) -> Result<Setting> {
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

            pub fn fact_key(key: wit::FactKey) -> Result<FactKey> {
                Ok(FactKey {
                    key: key.key,
                    summary: key.summary,
                    wide: key.wide,
                })
            }

            /// What a need has in every version. Later versions fill in the rest.
            pub fn plain_need(need: wit::Need, policy: &str) -> Result<Need> {
                use $crate::snapshot::{Mask, Query, Resource};
                let resource = Resource {
                    group: need.group,
                    version: need.version,
                    kind: need.kind,
                    plural: need.plural,
                    namespaced: need.namespaced,
                };
                let field_selector = need.field_selector.map(|text| text.parse());
                let query = Query {
                    resource,
                    namespace: need.namespace,
                    name: need.name,
                    field_selector: field_selector.transpose()?,
                };
                let fields = paths(need.fields)?;
                Ok(Need {
                    query,
                    mask: Mask::with_identity(&fields),
                    fields,
                    patches: paths(need.patches)?,
                    digests: Vec::new(),
                    for_rules: ForRules::of(policy, need.for_rules),
                    on_demand: false,
                    optional: false,
                    supporting: false,
                    mentions: Vec::new(),
                })
            }

            /// What a manifest has in every version. Later versions fill in the rest.
            pub fn plain_manifest(
                manifest: wit::Manifest,
                need: fn(wit::Need, &str) -> Result<Need>,
            ) -> Result<Manifest> {
                let name = manifest.name;
                Ok(Manifest {
                    rules: each(manifest.rules, |declared| rule(declared, &name))?,
                    needs: each(manifest.needs, |declared| need(declared, &name))?,
                    settings: each(manifest.settings, setting)?,
                    fact_keys: each(manifest.fact_keys, fact_key)?,
                    has_effects: manifest.has_effects,
                    builds_on: Vec::new(),
                    explained_keys: Vec::new(),
                    version: manifest.version,
                    summary: manifest.summary,
                    name,
                })
            }

            pub fn outcome(outcome: wit::Outcome, manifest: &Manifest) -> Result<Outcome> {
                let not_run = outcome.not_run.into_iter().map(|skipped| NotRun {
                    rule: full_rule_id(&manifest.name, &skipped.rule),
                    code: skipped.code,
                    reason: skipped.reason,
                });
                Ok(Outcome {
                    findings: each(outcome.findings, |found| finding(found, manifest))?,
                    not_run: not_run.collect(),
                })
            }

            pub fn finding(finding: wit::Finding, manifest: &Manifest) -> Result<Finding> {
                let rule = full_rule_id(&manifest.name, &finding.rule);
                let declared = manifest.rules.iter().find(|declared| declared.id == rule);
                let declared = declared.with_context(|| {
                    format!("it reported the rule `{rule:.100}`, which its manifest lacks")
                })?;
                let object = object_ref(finding.object);
                let own_severity = finding.severity.map(severity);
                Ok(Finding {
                    fingerprint: fingerprint(&rule, &object, &finding.discriminator),
                    rule,
                    severity: own_severity.unwrap_or(declared.severity),
                    own_severity,
                    object,
                    discriminator: finding.discriminator,
                    field: finding.field.map(|field| field.parse()).transpose()?,
                    message: finding.message,
                    help: finding.help,
                    related: finding.related.into_iter().map(object_ref).collect(),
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
                Ok(Fix {
                    grade,
                    summary: fix.summary,
                    patches: each(fix.patches, patch)?,
                    commands: Vec::new(),
                    premises: each(fix.premises, premise)?,
                })
            }

            fn premise(premise: wit::Premise) -> Result<(ObjectRef, FieldPath)> {
                Ok((object_ref(premise.object), premise.field.parse()?))
            }

            pub fn patch(patch: wit::Patch) -> Result<Patch> {
                Ok(Patch {
                    object: object_ref(patch.object),
                    edits: each(patch.edits, edit)?,
                })
            }

            fn edit(edit: wit::Edit) -> Result<Edit> {
                let action = match edit.operation {
                    wit::EditAction::Set(value) => EditAction::Set(json(&value)?),
                    wit::EditAction::Remove => EditAction::Remove,
                    wit::EditAction::AddItem(item) => EditAction::AddItem(json(&item)?),
                    wit::EditAction::RemoveItem(item) => EditAction::RemoveItem(json(&item)?),
                };
                Ok(Edit {
                    field: edit.field.parse()?,
                    action,
                })
            }

            pub fn facts(facts: Vec<wit::Fact>) -> Vec<Fact> {
                let fact = |fact: wit::Fact| Fact {
                    object: object_ref(fact.object),
                    key: fact.key,
                    value: fact.value,
                    reason: fact.reason,
                };
                facts.into_iter().map(fact).collect()
            }

            pub fn to_coverage(coverage: Coverage) -> wit::Coverage {
                match coverage {
                    Coverage::Whole => wit::Coverage::Whole,
                    Coverage::Partial => wit::Coverage::Partial,
                    Coverage::NotServed => wit::Coverage::NotServed,
                    Coverage::NotCollected => wit::Coverage::NotCollected,
                    Coverage::Refused => wit::Coverage::Refused,
                }
            }
        }
    };
}

/// Defines `mod records_1_1`, for the records of interface 1.1. It builds on [`common_records`].
#[macro_export]
macro_rules! records_1_1 {
    () => {
        mod records_1_1 {
            use super::records::*;
            use super::wit;
            use $crate::anyhow::Result;
            use $crate::model::*;
            use $crate::serde_json::Value;
            use $crate::snapshot::{Change, Extent, Object, ObjectRef};

            pub fn manifest(mut manifest: wit::Manifest) -> Result<Manifest> {
                let builds_on = std::mem::take(&mut manifest.builds_on);
                let explained_keys = each(std::mem::take(&mut manifest.explained_keys), fact_key)?;
                Ok(Manifest {
                    builds_on,
                    explained_keys,
                    ..plain_manifest(manifest, need)?
                })
            }

            fn need(mut need: wit::Need, policy: &str) -> Result<Need> {
                let digest = |digest: wit::Digest| {
                    let for_rules = ForRules::of(policy, digest.for_rules);
                    Ok(Digest {
                        field: digest.field.parse()?,
                        for_rules,
                    })
                };
                let digests = each(std::mem::take(&mut need.digests), digest)?;
                let mention = |mention: wit::Mention| {
                    Ok($crate::model::Mention {
                        field: mention.field.map(|field| field.parse()).transpose()?,
                        line: mention.line,
                    })
                };
                let mentions = each(std::mem::take(&mut need.mentions), mention)?;
                Ok(Need {
                    digests,
                    mentions,
                    on_demand: need.on_demand,
                    optional: need.optional,
                    supporting: need.supporting,
                    ..plain_need(need, policy)?
                })
            }

            pub fn consequences(
                answer: wit::Consequences,
                manifest: &Manifest,
            ) -> Result<Consequences> {
                Ok(Consequences {
                    reactions: each(answer.reactions, reaction)?,
                    effects: each(answer.effects, effect)?,
                    harmless: each(answer.harmless, harmless)?,
                    findings: each(answer.findings, |found| finding(found, manifest))?,
                    examines_operation: answer.examines_operation,
                    summary: answer.summary.map(summary),
                    wants: positions(answer.wants),
                })
            }

            pub fn explanation(answer: wit::Explanation) -> $crate::model::Explanation {
                $crate::model::Explanation {
                    facts: facts(answer.facts),
                    wants: positions(answer.wants),
                }
            }

            fn positions(needs: Vec<u32>) -> Vec<usize> {
                needs.into_iter().map(|need| need as usize).collect()
            }

            fn reaction(reaction: wit::Reaction) -> Result<Reaction> {
                Ok(match reaction {
                    wit::Reaction::Patch(edits) => Reaction::Patch(patch(edits)?),
                    wit::Reaction::Delete(object) => Reaction::Delete(object_ref(object)),
                    wit::Reaction::Create(object) => {
                        Reaction::Create(Object::from_value(&json(&object)?, None)?)
                    }
                })
            }

            fn effect(effect: wit::Effect) -> Result<Effect> {
                let plain = Effect::new(
                    object_ref(effect.object),
                    disruption(effect.disruptive),
                    effect.message,
                    each(effect.causes, cause)?,
                );
                Ok(Effect {
                    code: effect.code,
                    wave: effect.wave,
                    series: effect.series,
                    ..plain
                })
            }

            fn summary(summary: wit::Summary) -> Summary {
                Summary {
                    answer: summary.answer,
                    rows: summary.rows,
                }
            }

            fn harmless(harmless: wit::Harmless) -> Result<Harmless> {
                Ok(Harmless {
                    change: cause(harmless.change)?,
                    reason: harmless.reason,
                })
            }

            fn cause(cause: wit::Cause) -> Result<Cause> {
                let aspect = match cause.aspect {
                    wit::Aspect::Existence => Aspect::Existence,
                    wit::Aspect::Field(field) => Aspect::Field(field.parse()?),
                    wit::Aspect::Visible => Aspect::Visible,
                };
                Ok(Cause {
                    object: object_ref(cause.object),
                    aspect,
                })
            }

            pub fn to_input(input: Input) -> wit::Input {
                let collection = |collection: Collection| wit::Collection {
                    coverage: to_coverage(collection.coverage),
                    objects: collection.json,
                };
                wit::Input {
                    collections: input.collections.into_iter().map(collection).collect(),
                    settings: input.settings,
                    time: input.time,
                    rules: input.rules,
                }
            }

            pub fn to_state(state: &State) -> Vec<wit::Delta> {
                let delta = |delta: &Delta| wit::Delta {
                    coverage: to_coverage(delta.coverage),
                    splices: delta.splices.iter().map(to_splice).collect(),
                };
                state.iter().map(delta).collect()
            }

            fn to_splice(splice: &Splice) -> wit::Splice {
                let position = splice.position as u32;
                let Some(object) = splice.inserts.clone() else {
                    return wit::Splice::Remove(position);
                };
                let placed = wit::PlacedObject { position, object };
                if splice.removes {
                    wit::Splice::Replace(placed)
                } else {
                    wit::Splice::Insert(placed)
                }
            }

            pub fn to_step(step: &StepView) -> wit::Step {
                wit::Step {
                    before: to_state(&step.before),
                    after: to_state(&step.after),
                    changes: step.changes.iter().map(to_change).collect(),
                    operation: step.operation.as_ref().map(to_operation),
                    foreseen: step.foreseen.iter().map(to_foreseen).collect(),
                }
            }

            fn to_change(change: &Change) -> wit::Change {
                let extent = match &change.extent {
                    Extent::Created => wit::Extent::Created,
                    Extent::Deleted => wit::Extent::Deleted,
                    Extent::Edited(fields) => {
                        wit::Extent::Edited(fields.iter().map(ToString::to_string).collect())
                    }
                };
                wit::Change {
                    object: to_object_ref(&change.object),
                    extent,
                }
            }

            fn to_operation(operation: &Operation) -> wit::Operation {
                wit::Operation {
                    name: operation.name.clone(),
                    targets: operation.targets.iter().map(to_object_ref).collect(),
                    options: Value::Object(operation.options.clone()).to_string(),
                }
            }

            fn to_foreseen(effect: &Foreseen) -> wit::Foreseen {
                wit::Foreseen {
                    object: to_object_ref(&effect.object),
                    disruptive: to_disruption(effect.disruptive),
                    code: effect.code.clone(),
                    wave: effect.wave,
                    series: effect.series.clone(),
                }
            }

            pub fn to_disruption(disruption: Disruption) -> wit::Disruption {
                match disruption {
                    Disruption::No => wit::Disruption::No,
                    Disruption::Unknown => wit::Disruption::Unknown,
                    Disruption::Yes => wit::Disruption::Yes,
                }
            }

            pub fn to_object_ref(object: &ObjectRef) -> wit::ObjectRef {
                wit::ObjectRef {
                    api_version: object.api_version.clone(),
                    kind: object.kind.clone(),
                    namespace: object.namespace.clone(),
                    name: object.name.clone(),
                }
            }
        }
    };
}
