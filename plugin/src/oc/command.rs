//! A command whose words have been understood, and the step that it makes on a cluster.

use super::action::Action;
use super::server::Api;
use super::submission::Submission;
use super::{Outcome, Run, Targets};
use anyhow::Result;
use noderoles_engine::model::Operation;
use noderoles_engine::problem::Problem;
use serde_json::{Map, Value};

pub enum OcCommand {
    Submit(Box<Submission>),
    Delete {
        targets: Targets,
        orphans: bool,
    },
    Edit(Edition),
    /// Only the policies know what it does.
    Operation {
        name: &'static str,
        /// None if it befalls the whole cluster.
        nodes: Option<Targets>,
        options: Map<String, Value>,
    },
}

pub struct Edition {
    pub targets: Targets,
    /// They make one write to each target.
    pub actions: Vec<Action>,
    pub manager: String,
    /// Whether one missing target keeps `oc` from changing the others.
    pub needs_all: bool,
}

impl OcCommand {
    /// What keeps a forecast of it from being complete.
    pub fn problems(&self) -> &[Problem] {
        match self {
            Self::Submit(submission) => &submission.manifests.problems,
            Self::Delete { targets, .. } | Self::Edit(Edition { targets, .. }) => &targets.problems,
            Self::Operation { nodes, .. } => nodes.as_ref().map_or(&[], |nodes| &nodes.problems),
        }
    }

    /// Fails where `oc` would change nothing for its errors.
    pub fn perform(&self, mut run: Run) -> Result<Outcome> {
        match self {
            Self::Submit(submission) => submission.perform(&mut run),
            Self::Delete { targets, orphans } => delete(targets, *orphans, &mut run)?,
            Self::Edit(edition) => edition.perform(&mut run)?,
            Self::Operation {
                name,
                nodes,
                options,
            } => {
                let targets = match nodes {
                    Some(nodes) => nodes.resolve_all(&mut run)?,
                    None => Vec::new(),
                };
                run.operation = Some(Operation {
                    name: (*name).into(),
                    targets,
                    options: options.clone(),
                });
            }
        }
        run.finish()
    }
}

fn delete(targets: &Targets, orphans: bool, run: &mut Run) -> Result<()> {
    let ids = targets.resolve(run)?;
    for id in &ids {
        run.cluster.remove(id);
        run.note(id, Ok(()));
    }
    if orphans && !ids.is_empty() {
        run.operation = Some(Operation {
            name: "orphaning".into(),
            targets: ids,
            options: Map::new(),
        });
    }
    Ok(())
}

impl Edition {
    fn perform(&self, run: &mut Run) -> Result<()> {
        let ids = if self.needs_all {
            self.targets.resolve_all(run)?
        } else {
            self.targets.resolve(run)?
        };
        for id in ids {
            for action in &self.actions {
                if let Some(leniency) = action.leniency(&Api::of(&id)) {
                    run.remark(leniency.into());
                }
            }
            let ending = run.update(&id, Some(&self.manager), |object, api| {
                let mut actions = self.actions.iter();
                actions.try_for_each(|action| action.perform(object, api))
            });
            run.note(&id, ending);
        }
        Ok(())
    }
}
