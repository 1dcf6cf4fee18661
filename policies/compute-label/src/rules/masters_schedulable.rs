use crate::nodes::is_compute;
use crate::scheduler::{self, MASTERS_SCHEDULABLE};
use noderoles_sdk::{
    Cluster, Distribution, Finding, Fix, InstallConfig, Need, Node, NotRun, Profile, Rule,
    RuleWithNeeds, Severity, Topology, Verdict, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "masters-schedulable",
    severity: Severity::Note,
    summary: "Masters take workloads although there are workers",
    documentation: "\
## What it finds
An OpenShift 4 cluster whose masters accept ordinary pods although it has workers of its own. Before an install, an
install-config with no compute replicas, which makes the installer turn `mastersSchedulable` on.

## Why it matters
Workloads compete with etcd and the API server, and a router that lands on a master may be out of the load balancer's
reach. For a compact cluster it is intended. On a user-provisioned one it is often left over from the install.

## What to do
If the masters should run only the control plane, set `spec.mastersSchedulable: false` in the Scheduler `cluster`.
Running pods stay where they are.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(scheduler::needs());
    needs.push(Node::need().fields(Node::SCHEDULING));
    needs.push(InstallConfig::need());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let scheduler = cluster.named(kinds::SCHEDULER, "cluster").ok().flatten();
    let configs = InstallConfig::seen(cluster);
    let nodes = Node::all(cluster);
    let is_before_install = nodes.is_err() && scheduler.is_none() && !configs.is_empty();
    if is_before_install {
        return Ok(configs.into_iter().filter_map(without_workers).collect());
    }
    let nodes = nodes?;
    let profile = Profile::of(cluster);
    if profile.distribution != Distribution::OpenShift4 || profile.is_hosted() {
        return Err(NotRun::not_applicable(
            "the cluster has no OpenShift 4 masters",
        ));
    }
    let (masters, workers): (Vec<_>, Vec<_>) = nodes
        .into_iter()
        .filter(|&node| is_compute(node))
        .partition(|node| node.is_control_plane());
    // A single-node cluster keeps its schedulable master when workers are added.
    let is_single_node = profile.control_plane == Topology::SingleReplica;
    if masters.is_empty() || workers.is_empty() || is_single_node {
        return Ok(Vec::new());
    }
    let message = format!(
        "The masters take ordinary pods although the cluster has {}.",
        text::count(workers.len(), "worker")
    );
    let finding = match scheduler {
        Some(scheduler) if scheduler.get(MASTERS_SCHEDULABLE).bool() == Some(true) => {
            Finding::new(scheduler, message).field(MASTERS_SCHEDULABLE)
        }
        _ => Finding::new(masters[0], message).field("spec.taints"),
    };
    let fix = Fix::manual("Make the masters unschedulable, unless this is intended");
    let help = match scheduler {
        Some(scheduler) if scheduler.get(MASTERS_SCHEDULABLE).bool() != Some(true) => String::from(
            "The Scheduler does not ask for this, so the machine-config operator should close them again.",
        ),
        _ => format!(
            "If the masters should run only the control plane:\n$ {}",
            scheduler::command_to_set(false)
        ),
    };
    Ok(vec![finding.help(help).related(masters).fix(fix)])
}

fn without_workers(config: InstallConfig) -> Option<Finding> {
    let pools = config.pools();
    let control_plane = &pools[0];
    let has_compute = pools
        .iter()
        .any(|pool| pool.path.starts_with("compute") && pool.replicas > 0);
    if has_compute || control_plane.replicas <= 1 {
        return None;
    }
    let message =
        "It has no compute replicas, so the installer makes the masters take ordinary pods.";
    let help = "That is right for a compact cluster. If you will add workers by hand, set \
                mastersSchedulable to false in manifests/cluster-scheduler-02-config.yml.";
    let fix = Fix::manual("Edit the Scheduler manifest, unless this is intended");
    Some(
        Finding::new(config, message)
            .field("compute")
            .help(help)
            .fix(fix),
    )
}
