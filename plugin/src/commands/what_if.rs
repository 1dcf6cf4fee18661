//! `what-if`

use super::Exit;
use super::runbook;
use super::session::Session;
use super::session_flags::SessionFlags;
use super::verdict::VerdictFlags;
use crate::oc::{self, Workspace};
use crate::report::forecast::{ForecastReport, Topic};
use crate::terminal;
use anyhow::Result;
use clap::{Args, Subcommand};
use noderoles_engine::policy::Purpose;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  PLUGIN what-if label node worker-0 node-role.kubernetes.io/infra=
  PLUGIN what-if adm taint nodes -l node-role.kubernetes.io/infra node-role.kubernetes.io/infra:NoSchedule
  PLUGIN what-if adm drain worker-0 --ignore-daemonsets --delete-emptydir-data
  PLUGIN what-if adm upgrade --to 4.19.3 --allow-disruptive
  PLUGIN what-if outage nodes -l topology.kubernetes.io/zone=us-east-2a
  PLUGIN what-if patch scheduler cluster --type json -p '[{\"op\":\"add\",\"path\":\"/spec/mastersSchedulable\",\"value\":true}]'
  PLUGIN what-if --from must-gather.tgz apply -f pool.yaml
  PLUGIN what-if apply -k clusters/prod --base origin/main -o markdown
  PLUGIN what-if script runbook.sh --allow-disruptive

After the verb, -f and -k are the change, as in `oc`.
The source is then --from or --from-kustomize.";

#[derive(Args)]
#[command(mut_arg("from", |from| from.short(None)))]
#[command(mut_arg("from_kustomize", |from| from.short(None).alias(None)))]
#[command(mut_args(|flag| flag.global(true)), after_help = EXAMPLES)]
#[command(mut_subcommands(|verb| verb.after_help(EXAMPLES)))]
pub struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    verdict: VerdictFlags,
    #[command(flatten)]
    session: SessionFlags,
}

#[derive(Subcommand)]
enum Verb {
    #[command(flatten)]
    Oc(Box<oc::Verb>),
    /// The `oc` commands of a runbook, each on top of the last. Nothing is executed
    Script {
        /// A shell script, or commands pasted from a manual; - is stdin
        file: PathBuf,
    },
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::start(&arguments.session, Purpose::Forecast)?;
    session.draws_nodes = arguments.verdict.output.format.draws_nodes();
    let report = match &arguments.verb {
        Verb::Oc(verb) => forecast(session, verb)?,
        Verb::Script { file } => runbook::rehearse(session, file)?,
    };
    arguments.verdict.give(&report)
}

fn forecast(mut session: Session, verb: &oc::Verb) -> Result<ForecastReport> {
    let command = verb.command(&Workspace::default(), &mut session.demand)?;
    let source = session.source()?;
    let (report, remarks) = session.examine(&source, |subject| {
        let mut scenario = subject.scenario.clone();
        let run = oc::Run::new(scenario.now(), &session.demand, session.namespaces(&source));
        let outcome = command.perform(run)?;
        let mut forecast = session.play(
            &subject.reading,
            &mut scenario,
            outcome.step,
            outcome.remade,
        );
        forecast.add_problems(command.problems());
        let mut report = ForecastReport::new(Topic::Change, forecast, outcome.refused, Vec::new());
        report.nodes = session.node_grid(&[&subject.scenario, &scenario]);
        Ok((report, outcome.remarks))
    })?;
    for remark in remarks {
        terminal::warn(remark);
    }
    Ok(report)
}
