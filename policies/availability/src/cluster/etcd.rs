//! etcd's members, and how many of them it needs.

use noderoles_sdk::{Cluster, Need, Node, NotRun, Profile, Topology, evidence, keys};

pub fn needs() -> Vec<Need> {
    let mut needs = evidence::needs();
    needs.extend(Profile::needs());
    needs.push(
        Node::need()
            .fields(Node::SCHEDULING)
            .fields(Node::CONDITIONS),
    );
    needs
}

pub fn is_member(node: Node) -> bool {
    node.is_control_plane() || node.labels().has(keys::ARBITER)
}

pub struct Etcd {
    /// None where the control plane is hosted elsewhere.
    pub members: Vec<Node>,
    /// How many of them have to be up.
    pub quorum: usize,
}

impl Etcd {
    pub fn of(cluster: &Cluster) -> Result<Self, NotRun> {
        let mut members = evidence::every_node(cluster)?;
        let profile = Profile::of(cluster);
        members.retain(|&node| is_member(node) && !profile.is_hosted());
        let quorum = match profile.control_plane {
            // The survivor fences the other node, and goes on alone.
            Topology::DualReplica => 1,
            _ => members.len() / 2 + 1,
        };
        Ok(Self { members, quorum })
    }

    /// Those that are up now. One that reboots for an update is not.
    pub fn members_up(&self) -> impl Iterator<Item = Node> {
        let is_up = |node: &Node| node.is_ready() != Some(false) && !node.is_unreachable();
        self.members.iter().copied().filter(is_up)
    }
}
