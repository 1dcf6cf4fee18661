//! `map`

use super::session::{Session, SessionFlags};
use super::{Exit, Format};
use crate::evaluate::{self, FactTable};
use crate::policy::Purpose;
use crate::problem::ProblemCode;
use crate::report::map::{self, Map, Row};
use crate::snapshot::{LabelSelector, ObjectRef, Query, Resource};
use crate::source::Reading;
use crate::terminal;
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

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
    let nodes = Resource::nodes();
    session.demand.add(&Query::all(nodes.clone()), []);
    let reading = session.read(&session.source()?)?;
    if reading.snapshot.of_kind(&nodes).next().is_none() {
        super::warn_of(&reading.problems);
        anyhow::bail!("no nodes could be read from {}", reading.source);
    }
    let shown = reading.snapshot.of_kind(&nodes).filter(|node| {
        arguments
            .selector
            .as_ref()
            .is_none_or(|selector| selector.matches(&node.labels()))
    });
    let map = survey(
        &session,
        &reading,
        shown.map(|node| node.id.as_ref().clone()).collect(),
    );

    if map.items.is_empty() {
        terminal::warn("no node matches the selector");
    }
    let by: Vec<String> = arguments.by.iter().map(|key| key.to_lowercase()).collect();
    let keys: Vec<&str> = map.keys.iter().map(|key| key.key.as_str()).collect();
    for key in &by {
        ensure!(
            keys.contains(&key.as_str()),
            "there is no fact `{key}`, only {}{}",
            keys.join(", "),
            terminal::suggest(key, &keys)
        );
    }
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

/// The facts and findings of some objects.
pub fn survey(session: &Session, reading: &Reading, objects: Vec<ObjectRef>) -> Map {
    let report = session.report(reading, session.context());
    let answers = evaluate::facts(&session.catalog, &reading.snapshot, Purpose::Facts);
    let mut problems = report.problems;
    // Facts are worth showing even where no rule has anything to run on.
    problems.retain(|problem| problem.code != ProblemCode::NothingChecked);
    problems.extend(answers.problems());
    problems.sort();
    problems.dedup();
    let mut table = FactTable::of(answers);
    let items = Row::all(objects, &mut table, &report.findings);
    Map {
        complete: problems.is_empty(),
        source: report.source,
        keys: table.keys,
        items,
        problems,
    }
}
