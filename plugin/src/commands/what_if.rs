//! `what-if`

use super::session::{Session, SessionFlags};
use super::{Exit, Format, Gate, Output, warn_of};
use crate::forecast::change::{Change, PatchType};
use crate::forecast::target::TargetFlags;
use crate::forecast::{Forecast, blind_spots};
use crate::policy::Purpose;
use crate::report;
use crate::sandbox::Disruption;
use crate::snapshot::Demand;
use crate::source::files;
use anyhow::Result;
use clap::{Args, Subcommand};
use std::cmp::Reverse;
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
    #[command(visible_alias = "create")]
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
    /// Exit 1 also if whether the change is disruptive cannot be known
    #[arg(long, conflicts_with = "allow_disruptive")]
    fail_on_unknown: bool,
    #[command(flatten)]
    _ignored: Ignored,
    #[command(flatten)]
    session: SessionFlags,
}

/// Flags of `oc` that make no difference to a forecast.
#[derive(Args)]
#[group(skip)]
struct Ignored {
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, aliases = ["wait", "force", "server-side", "force-conflicts", "validate", "ignore-not-found"])]
    dry_run: Option<Option<String>>,
    #[arg(long, hide = true, aliases = ["timeout", "field-manager"])]
    grace_period: Option<String>,
    #[arg(short = 'R', long, hide = true)]
    recursive: bool,
}

pub fn run(verb: &Verb) -> Result<Exit> {
    let metadata = |map, Pairs { overwrite, objects }: &Pairs| {
        forecast(&objects.common, |demand| {
            Change::metadata(
                map,
                &objects.words,
                &objects.targets,
                *overwrite == Some(true),
                demand,
            )
        })
    };
    let cordon = |objects: &Objects, value| {
        let names = objects
            .words
            .iter()
            .map(|name| name.rsplit('/').next().unwrap_or_default().to_owned());
        let words: Vec<String> = ["node".to_owned()].into_iter().chain(names).collect();
        forecast(&objects.common, |demand| {
            Change::spec_field(&words, &objects.targets, "unschedulable", value, demand)
        })
    };
    match verb {
        Verb::Label(pairs) => metadata("labels", pairs),
        Verb::Annotate(pairs) => metadata("annotations", pairs),
        Verb::Adm(verb) | Verb::Node(verb) => match verb {
            NodeVerb::Taint(Pairs { overwrite, objects }) => forecast(&objects.common, |demand| {
                Change::taint(
                    &objects.words,
                    &objects.targets,
                    *overwrite == Some(true),
                    demand,
                )
            }),
            NodeVerb::Cordon(objects) => cordon(objects, Some(true.into())),
            NodeVerb::Uncordon(objects) => cordon(objects, None),
        },
        Verb::Patch {
            objects,
            patch,
            patch_file,
            patch_type,
        } => {
            let text = patch_file
                .as_deref()
                .map(files::read_text)
                .transpose()?
                .or(patch.clone())
                .unwrap_or_default();
            forecast(&objects.common, |demand| {
                Change::patch(&objects.words, &objects.targets, *patch_type, &text, demand)
            })
        }
        Verb::Apply { filename, common } => {
            forecast(common, |demand| Change::apply_files(filename, demand))
        }
        Verb::Delete(objects) => forecast(&objects.common, |demand| {
            Change::delete(&objects.words, &objects.targets, demand)
        }),
        Verb::Scale { replicas, objects } => forecast(&objects.common, |demand| {
            Change::spec_field(
                &objects.words,
                &objects.targets,
                "replicas",
                Some((*replicas).into()),
                demand,
            )
        }),
    }
}

fn forecast(common: &Common, parse: impl FnOnce(&mut Demand) -> Result<Change>) -> Result<Exit> {
    let mut session = Session::start(&common.session, Purpose::Forecast)?;
    let change = parse(&mut session.demand)?;
    let reading = session.read(&session.source()?)?;
    let changed = change.lay_over(&reading.snapshot, &session.demand, session.namespace())?;
    let unforeseen = blind_spots::effects(
        &reading.snapshot,
        &changed,
        change.unread(),
        &session.demand,
    );
    let mut forecast = Forecast::of(&session.catalog, &session.waivers, &reading, changed);
    forecast.effects.extend(unforeseen);
    forecast
        .effects
        .sort_by_key(|effect| Reverse(effect.disruptive));
    let shell = session.shell(session.context());
    forecast
        .introduced
        .iter_mut()
        .for_each(|finding| shell.aim(&mut finding.help));
    common
        .output
        .format
        .print("Forecast", &forecast, || report::forecast::text(&forecast))?;
    if common.output.format != Format::Text {
        warn_of(&forecast.problems);
    }
    let barred = if common.fail_on_unknown {
        Disruption::Unknown
    } else {
        Disruption::Yes
    };
    let is_barred = forecast.disruption() >= barred && !common.allow_disruptive;
    Ok(common
        .gate
        .exit(&forecast.introduced, &forecast.problems)
        .max(if is_barred {
            Exit::Findings
        } else {
            Exit::Clean
        }))
}
