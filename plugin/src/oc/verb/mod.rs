//! The verbs of `oc` that can be forecast, and the command that each makes of its words.

mod edits;
mod submissions;

use super::drain::DrainFlags;
use super::flags::{
    ApplyFlags, Cascade, CreateFlags, DeleteFlags, Nodes, Objects, Pairs, PatchFlags, ScaleFlags,
};
use super::{OcCommand, TargetFlags, Targets, Workspace};
use anyhow::{Result, ensure};
use clap::Subcommand;
use edits::MetadataMap;
use noderoles_engine::snapshot::Demand;
use serde_json::{Map, Value};

#[derive(Subcommand)]
pub enum Verb {
    /// As `oc label`
    Label(Pairs),
    /// As `oc annotate`
    Annotate(Pairs),
    /// As `oc adm taint`, `cordon`, `uncordon`, `drain` and `upgrade`
    #[command(subcommand)]
    Adm(AdmVerb),
    #[command(flatten)]
    WithoutAdm(AdmVerb),
    /// As `oc patch`
    Patch(PatchFlags),
    /// As `oc apply`; with --base, as a GitOps sync of a pull request
    Apply(ApplyFlags),
    /// As `oc create`
    Create(CreateFlags),
    /// As `oc replace`
    Replace(CreateFlags),
    /// As `oc delete`
    Delete(DeleteFlags),
    /// As `oc scale`
    Scale(ScaleFlags),
    /// These nodes go dark: `outage nodes NAME...`, or `outage nodes -l SELECTOR` for a zone
    Outage(Nodes),
}

#[derive(Subcommand)]
pub enum AdmVerb {
    /// As `oc adm taint`
    Taint(Pairs),
    /// As `oc adm cordon`
    Cordon(Objects),
    /// As `oc adm uncordon`
    Uncordon(Objects),
    /// As `oc adm drain`
    Drain {
        #[command(flatten)]
        flags: DrainFlags,
        #[command(flatten)]
        nodes: Nodes,
    },
    /// As `oc adm upgrade`: who reboots, in what order, and where it stops
    Upgrade {
        /// The release to go to, such as 4.19 or 4.19.3 [default: the next minor one]
        #[arg(long, value_name = "VERSION", value_parser = version)]
        to: Option<String>,
    },
}

fn version(text: &str) -> Result<String> {
    let (numbers, _) = text.split_once(['-', '+']).unwrap_or((text, ""));
    let numbers: Vec<_> = numbers.split('.').map(str::parse::<u16>).collect();
    let is_version = matches!(numbers.len(), 2 | 3) && numbers.iter().all(Result::is_ok);
    ensure!(is_version, "write it like 4.19 or 4.19.3");
    Ok(text.into())
}

/// Reads a verb's files, and widens the demand to hold what its command touches.
struct Reader<'a> {
    workspace: &'a Workspace,
    demand: &'a mut Demand,
}

impl Verb {
    pub fn command(&self, workspace: &Workspace, demand: &mut Demand) -> Result<OcCommand> {
        let mut reader = Reader { workspace, demand };
        match self {
            Self::Label(pairs) => reader.metadata(MetadataMap::Labels, pairs),
            Self::Annotate(pairs) => reader.metadata(MetadataMap::Annotations, pairs),
            Self::Adm(verb) | Self::WithoutAdm(verb) => reader.adm(verb),
            Self::Patch(flags) => reader.patch(flags),
            Self::Apply(flags) => reader.apply(flags),
            Self::Create(flags) => reader.create(flags),
            Self::Replace(flags) => reader.replace(flags),
            Self::Delete(flags) => reader.delete(flags),
            Self::Scale(flags) => reader.scale(flags),
            Self::Outage(nodes) => {
                let mut words = borrowed(&nodes.words);
                if words.first().is_some_and(|word| is_node_kind(word)) {
                    words.remove(0);
                }
                reader.operation("outage", words, nodes, Map::new())
            }
        }
    }
}

impl Reader<'_> {
    fn targets(&mut self, words: &[&str], flags: &TargetFlags) -> Result<Targets> {
        Targets::parse(words, flags, self.workspace, self.demand)
    }

    fn adm(&mut self, verb: &AdmVerb) -> Result<OcCommand> {
        match verb {
            AdmVerb::Taint(pairs) => self.taint(pairs),
            AdmVerb::Cordon(objects) => self.cordon(objects, true),
            AdmVerb::Uncordon(objects) => self.cordon(objects, false),
            AdmVerb::Drain { flags, nodes } => {
                self.operation("drain", borrowed(&nodes.words), nodes, flags.options())
            }
            AdmVerb::Upgrade { to } => Ok(OcCommand::Operation {
                name: "upgrade",
                nodes: None,
                options: Map::from_iter([("to".into(), to.clone().into())]),
            }),
        }
    }

    fn delete(&mut self, flags: &DeleteFlags) -> Result<OcCommand> {
        let objects = &flags.objects;
        let mut targets = self.targets(&borrowed(&objects.words), &objects.targets)?;
        targets.may_be_absent = objects.ignore_not_found == Some(true);
        Ok(OcCommand::Delete {
            targets,
            orphans: flags.cascade == Cascade::Orphan,
        })
    }

    fn operation(
        &mut self,
        name: &'static str,
        words: Vec<&str>,
        nodes: &Nodes,
        options: Map<String, Value>,
    ) -> Result<OcCommand> {
        let flags = TargetFlags {
            selector: nodes.selector.clone(),
            ..TargetFlags::default()
        };
        Ok(OcCommand::Operation {
            name,
            nodes: Some(self.targets(&naming_nodes(words)?, &flags)?),
            options,
        })
    }
}

fn borrowed(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

/// For words that are names of nodes, with or without `node/`.
fn naming_nodes(mut words: Vec<&str>) -> Result<Vec<&str>> {
    for word in &mut words {
        if let Some((kind, name)) = word.split_once('/') {
            ensure!(is_node_kind(kind), "`{word}` is not a node");
            *word = name;
        }
    }
    words.insert(0, "node");
    Ok(words)
}

fn is_node_kind(word: &str) -> bool {
    matches!(word.to_lowercase().as_str(), "no" | "node" | "nodes")
}
