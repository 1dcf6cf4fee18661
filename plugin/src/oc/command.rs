//! Turns `oc label`, `annotate`, `taint`, `patch`, `apply`, `delete` and their like into a step.

use super::action::{self, Action, PatchType};
use super::{Manifests, TargetFlags, Targets};
use crate::source::files::Inputs;
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::model::Operation;
use noderoles_engine::problem::Problem;
use noderoles_engine::scenario::Step;
use noderoles_engine::snapshot::{Demand, FieldPath, LabelSelector, Snapshot};
use serde_json::{Map, Value};

/// Each constructor widens the demand to hold what the command touches.
pub enum OcCommand {
    Apply(Manifests),
    Delete(Targets),
    Edit(Targets, Vec<Action>),
    /// Only the policies know what it does.
    Operation {
        name: &'static str,
        /// None if it befalls the whole cluster.
        nodes: Option<Targets>,
        options: Map<String, Value>,
    },
}

/// What follows a verb.
#[derive(Clone)]
pub struct Operands<'a> {
    pub words: Vec<&'a str>,
    pub flags: &'a TargetFlags,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MetadataMap {
    Labels,
    Annotations,
}

impl MetadataMap {
    fn field(self, key: &str) -> FieldPath {
        let map = match self {
            Self::Labels => "labels",
            Self::Annotations => "annotations",
        };
        FieldPath::of(["metadata", map, key])
    }
}

impl<'a> Operands<'a> {
    fn targets(&self, demand: &mut Demand) -> Result<Targets> {
        Targets::parse(&self.words, self.flags, demand)
    }

    /// For words that are names of nodes, with or without `node/`.
    pub fn naming_nodes(mut self) -> Result<Self> {
        for word in &mut self.words {
            if let Some((kind, name)) = word.split_once('/') {
                ensure!(is_node_kind(kind), "`{word}` is not a node");
                *word = name;
            }
        }
        self.words.insert(0, "node");
        Ok(self)
    }

    /// Takes away the changes, which follow the words that name objects. `form` is how one is
    /// written.
    fn split_off_changes(
        &mut self,
        is_change: impl Fn(&str) -> bool,
        form: &str,
    ) -> Result<Vec<&'a str>> {
        let first = self.words.iter().position(|word| is_change(word));
        let first = first.with_context(|| format!("give at least one {form}"))?;
        let changes = self.words.split_off(first);
        if let Some(word) = changes.iter().find(|word| !is_change(word)) {
            bail!("expected {form}, not `{word}`");
        }
        Ok(changes)
    }
}

impl OcCommand {
    pub fn apply(inputs: &Inputs, demand: &mut Demand) -> Result<Self> {
        let manifests = Manifests::read(inputs, demand)?;
        manifests.keep_whole(demand);
        Ok(Self::Apply(manifests))
    }

    pub fn delete(operands: Operands, demand: &mut Demand) -> Result<Self> {
        Ok(Self::Delete(operands.targets(demand)?))
    }

    /// `label` or `annotate`.
    pub fn metadata(
        map: MetadataMap,
        mut operands: Operands,
        overwrite: bool,
        demand: &mut Demand,
    ) -> Result<Self> {
        let is_pair = |word: &str| word.contains('=') || word.ends_with('-');
        let pairs = operands.split_off_changes(is_pair, "key=value or key-")?;
        let targets = operands.targets(demand)?;
        let mut actions = Vec::new();
        for pair in &pairs {
            let (key, value) = match pair.split_once('=') {
                Some((key, value)) => (key, Some(value)),
                None => (pair.strip_suffix('-').unwrap_or(pair), None),
            };
            // An annotation's value may be any text.
            let label_value = value.filter(|_| map == MetadataMap::Labels);
            LabelSelector::validate_label(key, label_value.unwrap_or_default())?;
            let is_removed = pairs.contains(&format!("{key}-").as_str());
            ensure!(
                value.is_none() || !is_removed,
                "`{key}` cannot be both set and removed"
            );

            let field = map.field(key);
            targets.also_read(&field, demand);
            actions.push(Action::Assign {
                field,
                value: value.map(Into::into),
                overwrite,
            });
        }
        Ok(Self::Edit(targets, actions))
    }

    pub fn taint(mut operands: Operands, overwrite: bool, demand: &mut Demand) -> Result<Self> {
        let is_taint = |word: &str| word.contains(['=', ':']) || word.ends_with('-');
        let taints = operands.split_off_changes(is_taint, "key=value:Effect or key-")?;
        let targets = operands.targets(demand)?;
        targets.also_read(&action::taints_field(), demand);
        let actions = taints
            .into_iter()
            .map(|word| Action::taint(word, overwrite));
        Ok(Self::Edit(targets, actions.collect::<Result<_>>()?))
    }

    pub fn patch(
        operands: Operands,
        patch_type: PatchType,
        text: &str,
        demand: &mut Demand,
    ) -> Result<Self> {
        let action = Action::patch(patch_type, text)?;
        ensure!(
            !operands.flags.is_in_bulk(),
            "`oc patch` takes names, not a selector"
        );
        Ok(Self::Edit(operands.targets(demand)?, vec![action]))
    }

    pub fn scale(operands: Operands, replicas: u32, demand: &mut Demand) -> Result<Self> {
        Self::spec_field(operands, "replicas", Some(replicas.into()), demand)
    }

    pub fn cordon(operands: Operands, is_cordoned: bool, demand: &mut Demand) -> Result<Self> {
        let value = is_cordoned.then_some(Value::Bool(true));
        Self::spec_field(operands.naming_nodes()?, "unschedulable", value, demand)
    }

    pub fn operation(
        name: &'static str,
        operands: Operands,
        options: Map<String, Value>,
        demand: &mut Demand,
    ) -> Result<Self> {
        Ok(Self::Operation {
            name,
            nodes: Some(operands.targets(demand)?),
            options,
        })
    }

    fn spec_field(
        operands: Operands,
        key: &str,
        value: Option<Value>,
        demand: &mut Demand,
    ) -> Result<Self> {
        let targets = operands.targets(demand)?;
        let field = FieldPath::of(["spec", key]);
        targets.also_read(&field, demand);
        let action = Action::Assign {
            field,
            value,
            overwrite: true,
        };
        Ok(Self::Edit(targets, vec![action]))
    }

    /// What keeps a forecast of it from being complete.
    pub fn problems(&self) -> &[Problem] {
        match self {
            Self::Apply(manifests) => &manifests.problems,
            Self::Delete(_) | Self::Edit(..) | Self::Operation { .. } => &[],
        }
    }

    /// Fails where `oc` would.
    pub fn step(
        &self,
        before: &Snapshot,
        demand: &Demand,
        namespace: Option<&str>,
    ) -> Result<Step> {
        let mut edited = before.clone();
        let mut operation = None;
        let unread = match self {
            Self::Apply(manifests) => {
                edited = manifests.lay_over(before, demand, namespace)?;
                &manifests.unread
            }
            Self::Delete(targets) => {
                for id in targets.resolve(before, demand, namespace)? {
                    edited.remove(&id);
                }
                &targets.unread
            }
            Self::Edit(targets, actions) => {
                let changes_taints = actions.iter().any(Action::is_about_taints);
                for id in targets.resolve(before, demand, namespace)? {
                    ensure!(id.is_node() || !changes_taints, "only nodes have taints");
                    edited.update(&id, |object| action::perform_all(actions, object))?;
                }
                &targets.unread
            }
            Self::Operation {
                name,
                nodes,
                options,
            } => {
                let targets = match nodes {
                    Some(nodes) => nodes.resolve(before, demand, namespace)?,
                    None => Vec::new(),
                };
                operation = Some(Operation {
                    name: (*name).into(),
                    targets,
                    options: options.clone(),
                });
                // The policies read every node.
                &Vec::new()
            }
        };
        Ok(Step {
            edited,
            operation,
            unread: unread.clone(),
        })
    }
}

pub fn is_node_kind(word: &str) -> bool {
    matches!(word.to_lowercase().as_str(), "no" | "node" | "nodes")
}
