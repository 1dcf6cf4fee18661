//! Which pools take a MachineConfig, which nodes run it, and why the others do not.

use super::by_reason;
use crate::configs;
use crate::facts;
use crate::members::{self, Member};
use noderoles_sdk::{Cluster, Fact, FactKey, Need, Object, Pool, Pools, evidence, keys, text};
use std::collections::HashMap;

pub const POOLS: &str = "pools";
const RUN_BY: &str = "run-by";
const NOT_RUN_BY: &str = "not-run-by";
const CONFIGURATIONS: [&str; 2] = ["spec.configuration", "status.configuration"];

pub fn need() -> Need {
    let mut need = Pool::need();
    for configuration in CONFIGURATIONS {
        need = need.fields(&[
            &format!("{configuration}.name"),
            &format!("{configuration}.source[*].name"),
        ]);
    }
    need
}

pub fn keys() -> [FactKey; 3] {
    [
        FactKey::new(POOLS, "The pools that take a MachineConfig"),
        FactKey::new(RUN_BY, "The nodes that run it"),
        FactKey::new(NOT_RUN_BY, "The other nodes, with the reasons"),
    ]
}

pub fn facts(cluster: &Cluster, pools: &Pools, config: Object) -> Vec<Fact> {
    let spread = Spread::of(cluster, config);
    let names = spread.takers.iter().map(|pool| pool.name());
    let mut facts = vec![Fact::listing(config, POOLS, names, spread.why_taken())];
    let members = match Member::all(cluster) {
        Ok(members) => members,
        Err(why) => {
            facts.push(Fact::unknown(config, RUN_BY, why));
            return facts;
        }
    };
    let mut running = Vec::new();
    let mut others = Vec::new();
    for member in members {
        match spread.why_not_run(pools, member) {
            None => running.push(member.node.name()),
            Some(reason) => others.push((reason, member.node.name())),
        }
    }
    let mut lines = vec![match running.is_empty() {
        true => "No node is known to have a config that holds it.".into(),
        false => text::list(&running),
    }];
    if !evidence::has_every_node(cluster) {
        lines.push("The input lacks some nodes.".into());
    }
    facts.push(Fact::new(
        config,
        RUN_BY,
        text::count(running.len(), "node"),
        lines.join("\n"),
    ));
    if !others.is_empty() {
        let count = text::count(others.len(), "node");
        facts.push(Fact::new(
            config,
            NOT_RUN_BY,
            count,
            by_reason(others).join("\n"),
        ));
    }
    facts
}

/// How far one MachineConfig has got.
struct Spread {
    config: Object,
    takers: Vec<Pool>,
    /// Whether it went into each rendered config, as far as the pools say.
    is_in: HashMap<&'static str, bool>,
}

impl Spread {
    fn of(cluster: &Cluster, config: Object) -> Self {
        let mut spread = Self {
            config,
            takers: Vec::new(),
            is_in: HashMap::new(),
        };
        let name = config.name();
        for pool in Pool::seen(cluster) {
            let target = pool.target().map(|target| target.name());
            let takes_it = target == Some(name)
                || configs::taken_by(cluster, pool)
                    .iter()
                    .any(|taken| taken.name() == name);
            if takes_it {
                spread.takers.push(pool);
            }
            // A dump may leave the sources out. A pool that renders has all that it takes in its target.
            if configs::is_render_degraded(pool) != Some(true) {
                spread.is_in.extend(target.map(|target| (target, takes_it)));
            }
            for configuration in CONFIGURATIONS.map(|field| pool.get(field)) {
                let sources = configuration.key("source").items();
                if let Some(rendered) = configuration
                    .key("name")
                    .text()
                    .filter(|_| !sources.is_empty())
                {
                    let is_source = sources
                        .iter()
                        .any(|source| source.key("name").text() == Some(name));
                    spread.is_in.insert(rendered, is_source);
                }
            }
        }
        spread.is_in.insert(name, true);
        spread
    }

    fn why_taken(&self) -> String {
        if configs::is_rendered(self.config) {
            return match self.takers.is_empty() {
                true => "it is a rendered config, and no pool's target any more".into(),
                false => "it is the rendered config that is its pool's target".into(),
            };
        }
        match (self.config.label(keys::CONFIG_ROLE), self.takers.is_empty()) {
            (Some(role), false) => {
                format!("it has the role {role}, which the config selector of each takes")
            }
            (Some(role), true) => {
                format!("it has the role {role}, which no pool's config selector takes")
            }
            (None, false) => "the config selector of each matches its labels".into(),
            (None, true) => {
                "it has no role label, and no pool's config selector matches its labels".into()
            }
        }
    }

    /// None if the node runs it.
    fn why_not_run(&self, pools: &Pools, member: &Member) -> Option<String> {
        let current = member.node.current_config();
        let holds_it = current.and_then(|current| self.is_in.get(current.name()));
        if holds_it == Some(&true) {
            return None;
        }
        let Some(pool) = member.membership.pool() else {
            return Some(format!("in no pool: {}", facts::reason(pools, member)));
        };
        let name = pool.name();
        if !self.takers.iter().any(|taker| taker.name() == name) {
            let is_also_selected = pools
                .matching(member.node.labels())
                .any(|other| self.takers.iter().any(|taker| taker.name() == other.name()));
            let reason = format!("in pool {name}, which does not take it");
            return Some(match is_also_selected {
                true => format!(
                    "{reason}; only one pool counts: {}",
                    facts::reason(pools, member)
                ),
                false => reason,
            });
        }
        let is_in_target = pool
            .target()
            .and_then(|target| self.is_in.get(target.name()));
        let reason = if is_in_target != Some(&true) {
            format!("pool {name} has not rendered it")
        } else if members::is_paused(pool) {
            format!("pool {name} is paused")
        } else {
            format!("not yet on the target of pool {name}")
        };
        Some(match current {
            None => format!("{reason}, and no config is reported"),
            Some(current) if holds_it.is_none() => {
                format!("{reason}; whether {current} holds it is not known")
            }
            Some(_) => reason,
        })
    }
}
