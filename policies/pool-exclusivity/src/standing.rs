//! Whether a node is fit to take a config, as the operator sees it.

use noderoles_sdk::{Need, Node};

pub fn need() -> Need {
    Node::need()
        .fields(Node::SCHEDULING)
        .fields(Node::CONDITIONS)
        .fields(Node::CONFIG)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Standing {
    /// It is joining or taking a config, and will be back by itself.
    pub is_updating: bool,
    /// A state in which it is passed over, such as `cordoned`.
    pub out_of_service: Option<&'static str>,
    /// `Degraded` or `Unreconcilable`.
    pub failure: Option<&'static str>,
    /// Whether it has yet to reach the config that it was last handed.
    pub is_on_its_way: bool,
}

impl Standing {
    pub const CORDONED: &str = "cordoned";

    pub fn of(node: Node) -> Self {
        let failure = failure(node);
        let is_on_its_way = node.current_config() != node.desired_config();
        let is_done = !is_on_its_way && matches!(node.config_state(), None | Some("Done"));
        let is_joining = node.current_config().is_none()
            && node.is_ready() == Some(false)
            && !node.is_cordoned();
        let is_updating = failure.is_none() && (!is_done || is_joining);
        Self {
            is_updating,
            out_of_service: out_of_service(node).filter(|_| !is_updating),
            failure,
            is_on_its_way,
        }
    }

    /// What keeps it from being fit, in a word or two.
    pub fn trouble(self) -> Option<&'static str> {
        self.failure.or(self.out_of_service)
    }

    /// How many places of its pool's budget it holds until someone acts. A node that failed on its
    /// way to the pool's target is counted for that, and once more if it is out of service too.
    pub fn places(self, is_retargeted: impl FnOnce() -> bool) -> usize {
        let has_drifted = self.failure.is_some() && !self.is_on_its_way;
        let is_unavailable = self.out_of_service.is_some() || has_drifted;
        let fails_on_target = self.failure.is_some() && self.is_on_its_way && !is_retargeted();
        usize::from(is_unavailable) + usize::from(fails_on_target)
    }
}

/// See [`Standing::failure`].
pub fn failure(node: Node) -> Option<&'static str> {
    let state = node.config_state();
    state.filter(|state| matches!(*state, "Degraded" | "Unreconcilable"))
}

/// Whether lifting its cordon is all that it takes to make it fit.
pub fn is_only_cordoned(node: Node) -> bool {
    Standing::of(node).trouble() == Some(Standing::CORDONED) && ailment(node).is_none()
}

fn out_of_service(node: Node) -> Option<&'static str> {
    match node.is_cordoned() {
        true => Some(Standing::CORDONED),
        false => ailment(node),
    }
}

fn ailment(node: Node) -> Option<&'static str> {
    // Anything but False counts, Unknown too.
    let may_have = |of_type| {
        let condition = node.condition(of_type);
        condition.is_some_and(|condition| condition.key("status").bool() != Some(false))
    };
    if node.is_ready() == Some(false) {
        Some("NotReady")
    } else if may_have("DiskPressure") {
        Some("short of disk")
    } else if may_have("NetworkUnavailable") {
        Some("without network")
    } else {
        None
    }
}
