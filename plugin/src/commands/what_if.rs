//! `what-if`

use super::session::{Session, SessionFlags};
use super::{Exit, Format, Gate, Output, warn_of};
use crate::forecast::Forecast;
use crate::forecast::change::{Change, PatchType};
use crate::forecast::target::TargetFlags;
use crate::policy::Purpose;
use crate::report;
use crate::sandbox::Disruption;
use crate::snapshot::Demand;
use crate::source::files;
use anyhow::Result;
use clap::{Args, Subcommand};
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  PLUGIN what-if label node worker-0 node-role.kubernetes.io/infra=
  PLUGIN what-if adm taint nodes -l node-role.kubernetes.io/infra node-role.kubernetes.io/infra:NoSchedule
  PLUGIN what-if patch scheduler cluster --type merge -p '{\"spec\":{\"mastersSchedulable\":true}}'
  PLUGIN what-if --from must-gather.tgz apply -f pool.yaml

After the verb, -f is the change, as in `oc`; the source is then --from.";

#[derive(Subcommand)]
pub enum Verb {
    /// As `oc label`
    Label(Pairs),
    /// As `oc annotate`
    Annotate(Pairs),
    /// As `oc adm taint`, `cordon` and `uncordon`
    #[command(subcommand)]
    Adm(NodeVerb),
    #[command(flatten)]
    Node(NodeVerb),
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
    Apply {
        /// Files or folders with the objects; - is stdin
        #[arg(short, long, value_name = "PATH", required = true)]
        filename: Vec<PathBuf>,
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
}

#[derive(Subcommand)]
pub enum NodeVerb {
    /// As `oc adm taint`
    Taint(Pairs),
    /// As `oc adm cordon`
    Cordon(Objects),
    /// As `oc adm uncordon`
    Uncordon(Objects),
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
    common: Common,
}

#[derive(Args)]
#[command(mut_arg("from", |from| from.short(None)), after_help = EXAMPLES)]
pub struct Common {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    gate: Gate,
    /// Do not exit 1 for a change that is disruptive
    #[arg(long)]
    allow_disruptive: bool,
    #[command(flatten)]
    session: SessionFlags,
}

pub fn run(verb: &Verb) -> Result<Exit> {
    let metadata = |map, Pairs { overwrite, objects }: &Pairs| {
        forecast(&objects.common, |demand| {
            Change::metadata(map, &objects.words, &objects.targets, *overwrite == Some(true), demand)
        })
    };
    let cordon = |objects: &Objects, value| {
        let names = objects.words.iter().map(|name| name.rsplit('/').next().unwrap_or_default().to_owned());
        let words: Vec<String> = ["node".to_owned()].into_iter().chain(names).collect();
        forecast(&objects.common, |demand| Change::spec_field(&words, &objects.targets, "unschedulable", value, demand))
    };
    match verb {
        Verb::Label(pairs) => metadata("labels", pairs),
        Verb::Annotate(pairs) => metadata("annotations", pairs),
        Verb::Adm(verb) | Verb::Node(verb) => match verb {
            NodeVerb::Taint(Pairs { overwrite, objects }) => forecast(&objects.common, |demand| {
                Change::taint(&objects.words, &objects.targets, *overwrite == Some(true), demand)
            }),
            NodeVerb::Cordon(objects) => cordon(objects, Some(true.into())),
            NodeVerb::Uncordon(objects) => cordon(objects, None),
        },
        Verb::Patch { objects, patch, patch_file, patch_type } => {
            let text = patch_file.as_deref().map(files::read_text).transpose()?.or(patch.clone()).unwrap_or_default();
            forecast(&objects.common, |demand| {
                Change::patch(&objects.words, &objects.targets, *patch_type, &text, demand)
            })
        }
        Verb::Apply { filename, common } => forecast(common, |demand| Change::apply_files(filename, demand)),
        Verb::Delete(objects) => {
            forecast(&objects.common, |demand| Change::delete(&objects.words, &objects.targets, demand))
        }
        Verb::Scale { replicas, objects } => forecast(&objects.common, |demand| {
            Change::spec_field(&objects.words, &objects.targets, "replicas", Some((*replicas).into()), demand)
        }),
    }
}

fn forecast(common: &Common, parse: impl FnOnce(&mut Demand) -> Result<Change>) -> Result<Exit> {
    let mut session = Session::start(&common.session, Purpose::Forecast)?;
    let change = parse(&mut session.demand)?;
    let reading = session.read(&session.source()?)?;
    let changed = change.lay_over(&reading.snapshot, &session.demand, session.namespace())?;
    let forecast = Forecast::of(&session.catalog, &session.waivers, &reading, changed);
    common.output.format.print("Forecast", &forecast, || report::forecast::text(&forecast))?;
    if common.output.format != Format::Text {
        warn_of(&forecast.problems);
    }
    let is_barred = forecast.disruption() == Disruption::Yes && !common.allow_disruptive;
    Ok(common.gate.exit(&forecast.introduced, &forecast.problems).max(if is_barred {
        Exit::Findings
    } else {
        Exit::Clean
    }))
}
