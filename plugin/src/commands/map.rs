//! `map`

use super::session::{Session, Subject};
use super::session_flags::SessionFlags;
use super::{Exit, Format};
use crate::report::map::{self, Distribution, Map, Row};
use crate::terminal;
use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use noderoles_engine::evaluate::{Answers, FactTable};
use noderoles_engine::model::Explanation;
use noderoles_engine::policy::Purpose;
use noderoles_engine::problem::ProblemCode;
use noderoles_engine::snapshot::{LabelSelector, ObjectRef, Query, Resource};
use noderoles_engine::suggest;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MapFormat {
    Text,
    Wide,
    Json,
    Yaml,
}

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN map
  PLUGIN map -l node-role.kubernetes.io/infra -o wide
  PLUGIN map --by pool,zone")]
pub struct Arguments {
    /// The format of stdout
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: MapFormat,
    /// Only the nodes with these labels
    #[arg(short = 'l', long)]
    selector: Option<LabelSelector>,
    /// Count the nodes by these facts, in a grid
    #[arg(long, value_name = "FACT,...", value_delimiter = ',')]
    by: Vec<String>,
    /// Do not exit 2 for a refused read, a broken file or a failed policy
    #[arg(long)]
    allow_incomplete: bool,
    #[command(flatten)]
    session: SessionFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::start(&arguments.session, Purpose::Facts)?;
    session.demand.add(&Query::all(Resource::nodes()), []);
    let map = session.examine(&session.source()?, |subject| {
        let nodes = choose_nodes(subject, arguments.selector.as_ref())?;
        Ok(survey(&session, subject, nodes, &Answers::default()))
    })?;
    if map.items.is_empty() {
        terminal::warn("no node matches the selector");
    }
    let by: Vec<String> = arguments.by.iter().map(|key| key.to_lowercase()).collect();
    require_facts(&by, &map)?;

    let format = match arguments.output {
        MapFormat::Text | MapFormat::Wide => Format::Text,
        MapFormat::Json => Format::Json,
        MapFormat::Yaml => Format::Yaml,
    };
    format.print("Map", &map, || {
        if by.is_empty() {
            map::table(&map, arguments.output == MapFormat::Wide)
        } else {
            map::grid(&map, &by)
        }
    })?;
    Ok(Exit::of_problems(&map.problems, arguments.allow_incomplete))
}

fn choose_nodes(subject: &Subject, selector: Option<&LabelSelector>) -> Result<Vec<ObjectRef>> {
    let reading = &subject.reading;
    let resource = Resource::nodes();
    let mut nodes: Vec<_> = reading.snapshot.of_kind(&resource).collect();
    if nodes.is_empty() {
        super::warn_of(&reading.problems);
        bail!("no nodes could be read from {}", reading.source);
    }
    if let Some(selector) = selector {
        nodes.retain(|node| selector.matches(&node.labels()));
    }
    Ok(nodes.iter().map(|node| node.id.as_ref().clone()).collect())
}

fn require_facts(wanted: &[String], map: &Map) -> Result<()> {
    let keys: Vec<&str> = map.keys.iter().map(|key| key.key.as_str()).collect();
    for key in wanted {
        ensure!(
            keys.contains(&key.as_str()),
            "there is no fact `{key}`, only {}{}",
            keys.join(", "),
            suggest(key, &keys)
        );
    }
    Ok(())
}

/// The facts and findings of some objects.
pub fn survey(
    session: &Session,
    subject: &Subject,
    objects: Vec<ObjectRef>,
    explanations: &Answers<Explanation>,
) -> Map {
    let report = session.report(subject, session.context());
    let answers = subject.scenario.facts();
    let mut problems = report.problems;
    // Facts are worth showing even where no rule has anything to run on.
    problems.retain(|problem| problem.code != ProblemCode::NothingChecked);
    problems.extend(answers.problems().chain(explanations.problems()));
    problems.sort();
    problems.dedup();
    let mut table = FactTable::explained(&answers, explanations);
    let mut findings = Distribution::new(report.findings, &objects);
    let row = |object| Row::of(object, &mut table, &mut findings);
    let items = objects.into_iter().map(row).collect();
    Map {
        complete: problems.is_empty(),
        source: report.source,
        keys: table.keys,
        explained_keys: table.explained_keys,
        items,
        shared_findings: findings.shared,
        problems,
    }
}
