//! How long ago something happened, as of the moment that the source shows.

use noderoles_sdk::{Cluster, Need, Node};

/// A kubelet reports its node's status at least this often, in seconds.
const REPORT_PERIOD: i64 = 300;

pub fn need() -> Need {
    Node::need().fields(&["status.conditions[*].lastHeartbeatTime"])
}

struct LatestHeartbeat(Option<i64>);

impl LatestHeartbeat {
    fn in_files(cluster: &Cluster) -> Self {
        let nodes = Node::seen(cluster)
            .into_iter()
            .filter(|node| node.file().is_some());
        let conditions = nodes.flat_map(|node| node.get("status.conditions").items());
        Self(
            conditions
                .filter_map(|condition| condition.key("lastHeartbeatTime").time())
                .max(),
        )
    }
}

/// Many dumps do not say when they were taken, and the cluster's time is then today's. Their
/// heartbeats tell, unless those had stopped before the event.
pub fn seconds_since(cluster: &Cluster, event: i64) -> i64 {
    let LatestHeartbeat(heartbeat) = cluster.derived(LatestHeartbeat::in_files);
    let taken_by = heartbeat.map(|heartbeat| heartbeat + REPORT_PERIOD);
    let taken_by = taken_by.filter(|&time| event <= time && time < cluster.time());
    taken_by.unwrap_or(cluster.time()) - event
}
