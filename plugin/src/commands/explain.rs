//! `explain`

use super::session::{Session, SessionFlags};
use super::{Exit, Output, map};
use crate::forecast::target::{self, TargetFlags, Targets};
use crate::policy::Purpose;
use crate::report::{self, policies};
use crate::snapshot::{Query, Resource};
use crate::terminal;
use anyhow::{Result, bail};
use clap::Args;

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN explain node/worker-0
  PLUGIN explain pool-exclusivity/master-in-custom-pool
  PLUGIN explain no-role")]
pub struct Arguments {
    /// `node/NAME`, a rule, or a policy
    #[arg(required = true, value_name = "node/NAME|RULE")]
    topic: Vec<String>,
    #[command(flatten)]
    output: Output,
    /// Do not exit 2 for a refused read, a broken file or a failed policy
    #[arg(long)]
    allow_incomplete: bool,
    #[command(flatten)]
    session: SessionFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::start(&arguments.session, Purpose::Facts)?;
    session.demand.add(&Query::all(Resource::nodes()), []);
    let (topic, format) = (arguments.topic[0].as_str(), arguments.output.format);
    let rules: Vec<_> = session
        .catalog
        .rules()
        .filter(|rule| rule.id == topic || rule.id.ends_with(&format!("/{topic}")))
        .collect();
    let is_object =
        target::resource(topic.split('/').next().unwrap_or_default(), &session.demand).is_ok();
    let policy = session
        .catalog
        .active()
        .find(|policy| policy.name() == topic);
    match (&rules[..], policy) {
        (_, Some(policy)) => {
            let inspection = policies::Inspection::of(policy);
            format.print("Policy", &inspection, || policies::inspection(&inspection))?;
        }
        ([rule], _) => format.print("Rule", rule, || policies::rule(rule))?,
        ([_, ..], _) => {
            bail!(
                "which one? {}",
                rules
                    .iter()
                    .map(|rule| rule.id.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        ([], _) if is_object => return explain_objects(session, arguments),
        ([], _) => match terminal::suggest(topic, session.catalog.rules().map(|rule| &rule.id)) {
            none if none.is_empty() => {
                bail!("no rule is named `{topic}`; a node is written node/NAME")
            }
            suggestion => bail!("no rule is named `{topic}`{suggestion}"),
        },
    }
    Ok(Exit::Clean)
}

fn explain_objects(mut session: Session, arguments: &Arguments) -> Result<Exit> {
    let words: Vec<&str> = arguments.topic.iter().map(String::as_str).collect();
    let targets = Targets::parse(&words, &TargetFlags::default(), &mut session.demand)?;
    let reading = session.read(&session.source()?)?;
    let map = map::survey(
        &session,
        &reading,
        targets.resolve(&reading.snapshot, &session.demand, session.namespace())?,
    );
    arguments
        .output
        .format
        .print("Map", &map, || report::map::explanation(&map))?;
    Ok(Exit::of_problems(&map.problems, arguments.allow_incomplete))
}
