//! `explain`

use super::session::Session;
use super::session_flags::SessionFlags;
use super::{Exit, Output, map};
use crate::oc::{Run, TargetFlags, Targets, Workspace, find_resource};
use crate::report::{self, policies};
use anyhow::{Result, bail};
use clap::Args;
use noderoles_engine::model::Rule;
use noderoles_engine::policy::{Catalog, Purpose};
use noderoles_engine::snapshot::{Query, Resource};
use noderoles_engine::suggest;

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN explain node/worker-0
  PLUGIN explain pod/web-7d4b9-x2x8p -n shop
  PLUGIN explain mc/99-worker-chrony
  PLUGIN explain mcp/worker
  PLUGIN explain pool-exclusivity/master-in-custom-pool
  PLUGIN explain no-role")]
pub struct Arguments {
    /// A node, pod, workload, MachineConfig, pool or MachineSet; or a rule, or a policy
    #[arg(required = true, value_name = "KIND/NAME|RULE")]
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
    session.catalog.demand_for_explanations(&mut session.demand);
    let topic = arguments.topic[0].as_str();
    let format = arguments.output.format;
    let catalog = &session.catalog;

    if let Some(policy) = catalog.active().find(|policy| policy.name() == topic) {
        let inspection = policies::Inspection::of(policy);
        format.print("Policy", &inspection, || policies::inspection(&inspection))?;
        return Ok(Exit::Clean);
    }
    if let Some(rule) = find_rule(topic, catalog)? {
        format.print("Rule", rule, || policies::rule(rule))?;
        return Ok(Exit::Clean);
    }
    let kind = topic.split('/').next().unwrap_or_default();
    if find_resource(kind, &session.demand).is_ok() {
        return explain_objects(session, arguments);
    }
    let suggestion = suggest(topic, catalog.rules().map(|rule| &rule.id));
    if suggestion.is_empty() && topic.contains('/') && catalog.require_known(kind).is_err() {
        bail!("no policy reads the kind `{kind}`, and none has that name");
    }
    if suggestion.is_empty() {
        bail!("no rule is named `{topic}`; an object is written KIND/NAME, such as node/NAME");
    }
    bail!("no rule is named `{topic}`{suggestion}")
}

/// The policy's name may be left out, unless that is ambiguous.
fn find_rule<'a>(topic: &str, catalog: &'a Catalog) -> Result<Option<&'a Rule>> {
    let suffix = format!("/{topic}");
    let rules: Vec<_> = catalog
        .rules()
        .filter(|rule| rule.id == topic || rule.id.ends_with(&suffix))
        .collect();
    if rules.len() > 1 {
        let ids: Vec<_> = rules.iter().map(|rule| rule.id.as_str()).collect();
        bail!("which one? {}", ids.join(", "));
    }
    Ok(rules.first().copied())
}

fn explain_objects(mut session: Session, arguments: &Arguments) -> Result<Exit> {
    let words: Vec<&str> = arguments.topic.iter().map(String::as_str).collect();
    let targets = Targets::parse(
        &words,
        &TargetFlags::default(),
        &Workspace::default(),
        &mut session.demand,
    )?;
    let source = session.source()?;
    let map = session.examine(&source, |subject| {
        let mut run = Run::new(
            subject.scenario.now(),
            &session.demand,
            session.namespaces(&source),
        );
        let objects = targets.resolve_all(&mut run)?;
        let explanations = subject.scenario.explain(&objects);
        Ok(map::survey(&session, subject, objects, &explanations))
    })?;
    let format = arguments.output.format;
    format.print("Map", &map, || report::map::explanation(&map))?;
    Ok(Exit::of_problems(&map.problems, arguments.allow_incomplete))
}
