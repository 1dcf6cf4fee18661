//! `what-if`

use super::session::{Session, SessionFlags};
use super::{Exit, Format, Gate, Output, warn_of};
use crate::oc::{
    DrainFlags, FileFlags, MetadataMap, OcCommand, Operands, PatchType, TargetFlags, is_node_kind,
};
use crate::report;
use crate::source::files;
use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::Disruption;
use noderoles_engine::policy::Purpose;
use noderoles_engine::snapshot::{Demand, LabelSelector};
use serde_json::Map;
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  PLUGIN what-if label node worker-0 node-role.kubernetes.io/infra=
  PLUGIN what-if adm taint nodes -l node-role.kubernetes.io/infra node-role.kubernetes.io/infra:NoSchedule
  PLUGIN what-if adm drain worker-0 --ignore-daemonsets --delete-emptydir-data
  PLUGIN what-if adm upgrade --to 4.19.3 --allow-disruptive
  PLUGIN what-if outage nodes -l topology.kubernetes.io/zone=us-east-2a
  PLUGIN what-if patch scheduler cluster --type merge -p '{\"spec\":{\"mastersSchedulable\":true}}'
  PLUGIN what-if --from must-gather.tgz apply -f pool.yaml

After the verb, -f and -k are the change, as in `oc`; the source is then --from or --from-kustomize.";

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
    Patch {
        #[command(flatten)]
        objects: Objects,
        /// The patch, as JSON or YAML
        #[arg(short, long, required_unless_present = "patch_file", help_heading = None::<&str>)]
        patch: Option<String>,
        /// A file with the patch
        #[arg(long, value_name = "FILE", conflicts_with = "patch", help_heading = None::<&str>)]
        patch_file: Option<PathBuf>,
        /// The kind of patch
        #[arg(long = "type", value_name = "TYPE", default_value = "strategic", help_heading = None::<&str>)]
        patch_type: PatchType,
    },
    /// As `oc apply`
    #[command(visible_alias = "create")]
    #[command(mut_arg("filename", |files| files.required_unless_present("kustomize")))]
    Apply {
        #[command(flatten)]
        files: FileFlags,
        #[command(flatten)]
        _ignored: Ignored,
        #[command(flatten)]
        common: Common,
    },
    /// As `oc delete`
    Delete(Objects),
    /// As `oc scale`
    Scale {
        /// The new number of replicas
        #[arg(long, value_name = "COUNT")]
        replicas: u32,
        #[command(flatten)]
        objects: Objects,
    },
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
        #[command(flatten)]
        common: Common,
    },
}

fn version(text: &str) -> Result<String> {
    let (numbers, _) = text.split_once(['-', '+']).unwrap_or((text, ""));
    let numbers: Vec<_> = numbers.split('.').map(str::parse::<u16>).collect();
    let is_version = matches!(numbers.len(), 2 | 3) && numbers.iter().all(Result::is_ok);
    ensure!(is_version, "write it like 4.19 or 4.19.3");
    Ok(text.into())
}

/// What an operation befalls.
#[derive(Args)]
pub struct Nodes {
    /// The names of the nodes
    #[arg(value_name = "NODE")]
    words: Vec<String>,
    /// The nodes with these labels
    #[arg(short = 'l', long)]
    selector: Option<LabelSelector>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Pairs {
    /// Replace a value that is already there
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    overwrite: Option<bool>,
    #[command(flatten)]
    objects: Objects,
}

#[derive(Args)]
pub struct Objects {
    /// What would follow the verb in `oc`: a kind, names, and the changes
    #[arg(value_name = "ARGUMENT")]
    words: Vec<String>,
    #[command(flatten)]
    targets: TargetFlags,
    #[command(flatten)]
    _ignored: Ignored,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[command(mut_arg("from", |from| from.short(None)), after_help = EXAMPLES)]
#[command(mut_arg("from_kustomize", |from| from.short(None).alias(None)))]
pub struct Common {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    gate: Gate,
    /// Do not exit 1 for a change that is disruptive
    #[arg(long)]
    allow_disruptive: bool,
    /// Exit 1 also if any part of what the change does cannot be known
    #[arg(long)]
    fail_on_unknown: bool,
    #[command(flatten)]
    session: SessionFlags,
}

/// Flags of `oc` that make no difference to a forecast.
#[derive(Args)]
#[group(skip)]
pub struct Ignored {
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, aliases = ["wait", "force", "server-side", "force-conflicts", "validate", "ignore-not-found"])]
    dry_run: Option<Option<String>>,
    #[arg(long, hide = true, aliases = ["timeout", "field-manager"])]
    grace_period: Option<String>,
    #[arg(short = 'R', long, hide = true)]
    recursive: bool,
}

impl Pairs {
    fn overwrites(&self) -> bool {
        self.overwrite == Some(true)
    }

    fn metadata(&self, map: MetadataMap, demand: &mut Demand) -> Result<OcCommand> {
        OcCommand::metadata(map, self.objects.operands(), self.overwrites(), demand)
    }
}

impl Objects {
    fn operands(&self) -> Operands<'_> {
        Operands {
            words: self.words.iter().map(String::as_str).collect(),
            flags: &self.targets,
        }
    }
}

impl Nodes {
    fn flags(&self) -> TargetFlags {
        TargetFlags {
            selector: self.selector.clone(),
            ..TargetFlags::default()
        }
    }

    fn operands<'a>(&'a self, flags: &'a TargetFlags) -> Operands<'a> {
        Operands {
            words: self.words.iter().map(String::as_str).collect(),
            flags,
        }
    }

    fn outage(&self, demand: &mut Demand) -> Result<OcCommand> {
        let flags = self.flags();
        let mut operands = self.operands(&flags);
        if operands
            .words
            .first()
            .is_some_and(|word| is_node_kind(word))
        {
            operands.words.remove(0);
        }
        OcCommand::operation("outage", operands.naming_nodes()?, Map::new(), demand)
    }

    fn drain(&self, drain: &DrainFlags, demand: &mut Demand) -> Result<OcCommand> {
        let flags = self.flags();
        let operands = self.operands(&flags).naming_nodes()?;
        OcCommand::operation("drain", operands, drain.options(), demand)
    }
}

impl Verb {
    fn common(&self) -> &Common {
        match self {
            Self::Label(pairs) | Self::Annotate(pairs) => &pairs.objects.common,
            Self::Adm(verb) | Self::WithoutAdm(verb) => verb.common(),
            Self::Apply { common, .. } => common,
            Self::Outage(nodes) => &nodes.common,
            Self::Patch { objects, .. } | Self::Delete(objects) | Self::Scale { objects, .. } => {
                &objects.common
            }
        }
    }

    fn command(&self, demand: &mut Demand) -> Result<OcCommand> {
        match self {
            Self::Label(pairs) => pairs.metadata(MetadataMap::Labels, demand),
            Self::Annotate(pairs) => pairs.metadata(MetadataMap::Annotations, demand),
            Self::Adm(verb) | Self::WithoutAdm(verb) => verb.command(demand),
            Self::Patch {
                objects,
                patch,
                patch_file,
                patch_type,
            } => {
                let text = match patch_file {
                    Some(file) => files::read_text(file)?,
                    None => patch.clone().unwrap_or_default(),
                };
                OcCommand::patch(objects.operands(), *patch_type, &text, demand)
            }
            Self::Apply { files, .. } => OcCommand::apply(&files.inputs(), demand),
            Self::Delete(objects) => OcCommand::delete(objects.operands(), demand),
            Self::Scale { replicas, objects } => {
                OcCommand::scale(objects.operands(), *replicas, demand)
            }
            Self::Outage(nodes) => nodes.outage(demand),
        }
    }
}

impl AdmVerb {
    fn common(&self) -> &Common {
        match self {
            Self::Taint(pairs) => &pairs.objects.common,
            Self::Cordon(objects) | Self::Uncordon(objects) => &objects.common,
            Self::Drain { nodes, .. } => &nodes.common,
            Self::Upgrade { common, .. } => common,
        }
    }

    fn command(&self, demand: &mut Demand) -> Result<OcCommand> {
        match self {
            Self::Taint(pairs) => {
                OcCommand::taint(pairs.objects.operands(), pairs.overwrites(), demand)
            }
            Self::Cordon(objects) => OcCommand::cordon(objects.operands(), true, demand),
            Self::Uncordon(objects) => OcCommand::cordon(objects.operands(), false, demand),
            Self::Drain { flags, nodes } => nodes.drain(flags, demand),
            Self::Upgrade { to, .. } => Ok(OcCommand::Operation {
                name: "upgrade",
                nodes: None,
                options: Map::from_iter([("to".into(), to.clone().into())]),
            }),
        }
    }
}

impl Common {
    fn bars(&self, forecast: &Forecast) -> bool {
        let is_too_disruptive = forecast.disruptive == Disruption::Yes && !self.allow_disruptive;
        is_too_disruptive || (self.fail_on_unknown && forecast.has_unknowns())
    }
}

pub fn run(verb: &Verb) -> Result<Exit> {
    let common = verb.common();
    let mut session = Session::start(&common.session, Purpose::Forecast)?;
    let command = verb.command(&mut session.demand)?;
    let mut forecast = session.examine(&session.source()?, |subject| {
        let step = command.step(subject.scenario.now(), &session.demand, session.namespace())?;
        Ok(session.forecast(subject, step))
    })?;

    forecast.add_problems(command.problems());

    let format = common.output.format;
    format.print("Forecast", &forecast, || report::forecast::text(&forecast))?;
    if format != Format::Text {
        warn_of(&forecast.problems);
    }
    let of_findings = common.gate.exit(&forecast.introduced, &forecast.problems);
    Ok(of_findings.max(Exit::findings_if(common.bars(&forecast))))
}
