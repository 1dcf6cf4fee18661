//! All the nodes, indexed so that a selector is answered without visiting them.

use super::FEW;
use super::barriers::Barriers;
use crate::{
    Cluster, Need, Node, NodeSet, NotRun, Operator, Placement, Requirement, Selector, Taint, Term,
    evidence,
};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

/// The positions of the nodes that share each value of one label.
type Groups = HashMap<&'static str, Vec<usize>>;

/// What a requirement is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Label(&'static str),
    NodeName,
}

/// Every node of the cluster. Nodes are grouped by a label the first time that anything selects on it.
pub struct NodeIndex {
    nodes: Vec<Node>,
    all: NodeSet,
    groups: RefCell<HashMap<Key, &'static Groups>>,
    groups_by_label: OnceCell<&'static HashMap<&'static str, Groups>>,
    /// The nodes that meet each requirement on a label, where that took many nodes to work out.
    cached_matches: RefCell<HashMap<Requirement, NodeSet>>,
    barriers: OnceCell<Barriers>,
    /// Nodes that took recent placements, and so will probably take the next.
    recent_fits: RefCell<Vec<Node>>,
}

impl NodeIndex {
    pub fn needs() -> Vec<Need> {
        let mut needs = evidence::needs();
        needs.push(Node::need().fields(Node::SCHEDULING));
        needs
    }

    /// Fails unless there are nodes and they can be taken to be all of them. It also fails while most are
    /// unreachable, as the taints of that would be all that it showed.
    pub fn of(cluster: &Cluster) -> Result<&'static Self, NotRun> {
        let index = cluster.derived(Self::of_every_node);
        index.as_ref().map_err(Clone::clone)
    }

    fn of_every_node(cluster: &Cluster) -> Result<Self, NotRun> {
        let nodes = evidence::every_node(cluster)?;
        if Node::are_mostly_unreachable(&nodes) {
            return Err(NotRun::partial("most nodes are unreachable"));
        }
        Ok(Self::new(nodes))
    }

    /// Of any nodes. A [`NodeSet`] goes by their positions.
    pub fn new(nodes: Vec<Node>) -> Self {
        let all = NodeSet::new(0..nodes.len());
        Self {
            nodes,
            all,
            groups: RefCell::default(),
            groups_by_label: OnceCell::new(),
            cached_matches: RefCell::default(),
            barriers: OnceCell::new(),
            recent_fits: RefCell::default(),
        }
    }

    pub fn node(&self, position: usize) -> Node {
        self.nodes[position]
    }

    pub fn all(&self) -> &NodeSet {
        &self.all
    }

    pub fn nodes<'a>(&'a self, set: &'a NodeSet) -> impl Iterator<Item = Node> + 'a {
        set.positions().map(|position| self.nodes[position])
    }

    /// Whether any node would take such pods. Usually this takes no longer on a large cluster than on a small one.
    pub fn can_place(&self, placement: &Placement) -> bool {
        let fits = |node: Node| {
            placement.selects(node) && node.barriers().all(|taint| placement.tolerates(taint))
        };
        if let Some(candidates) = self.few_candidates(placement) {
            return candidates
                .into_iter()
                .any(|position| fits(self.nodes[position]));
        }
        let mut recent_fits = self.recent_fits.borrow_mut();
        if recent_fits.iter().copied().any(fits) {
            return true;
        }
        let fitting = self.fitting(placement);
        let Some(found) = self.nodes(&fitting).next() else {
            return false;
        };
        recent_fits.insert(0, found);
        recent_fits.truncate(FEW);
        true
    }

    /// The nodes that would take such pods.
    pub fn fitting(&self, placement: &Placement) -> NodeSet {
        self.tolerated(self.selected(placement), placement)
    }

    /// The nodes that the selector and the affinity allow.
    pub fn selected(&self, placement: &Placement) -> NodeSet {
        let mut set = self.matching(&placement.selector);
        if let Some(terms) = &placement.affinity {
            set.keep(&self.matching_any(terms));
        }
        set
    }

    /// Those of some nodes whose [barriers](Node::barriers) are all tolerated.
    pub fn tolerated(&self, set: NodeSet, placement: &Placement) -> NodeSet {
        self.indexed_barriers()
            .passable(set, &self.nodes, placement)
    }

    pub fn meeting(&self, requirement: &Requirement) -> NodeSet {
        if let Some(cached) = self.cached_matches.borrow().get(requirement) {
            return cached.clone();
        }
        let groups = self.deciding_groups(Key::Label(requirement.key), requirement);
        let set = self.accepted(requirement, &groups);
        if node_count(&groups) > FEW {
            self.cached_matches
                .borrow_mut()
                .insert(requirement.clone(), set.clone());
        }
        set
    }

    pub fn matching(&self, selector: &Selector) -> NodeSet {
        let mut set = self.all.clone();
        for requirement in &selector.requirements {
            set.keep(&self.meeting(requirement));
        }
        set
    }

    /// The nodes that meet any term of a required node affinity.
    pub fn matching_any(&self, terms: &[Term]) -> NodeSet {
        let mut any = NodeSet::new([]);
        for term in terms {
            let mut set = self.matching(&term.labels);
            for requirement in &term.names {
                let groups = self.deciding_groups(Key::NodeName, requirement);
                set.keep(&self.accepted(requirement, &groups));
            }
            any.add(&set);
        }
        any
    }

    /// Each distinct [barrier](Node::barriers), with the nodes that have it.
    pub fn barriers(&self) -> &[(Taint, NodeSet)] {
        &self.indexed_barriers().all
    }

    /// The nodes that have one barrier.
    pub fn closed_by(&self, barrier: Taint) -> NodeSet {
        let closed = self.indexed_barriers().closed_by(barrier);
        closed.cloned().unwrap_or(NodeSet::new([]))
    }

    fn indexed_barriers(&self) -> &Barriers {
        self.barriers.get_or_init(|| Barriers::of(&self.nodes))
    }

    /// The positions of the only nodes that can fit, if a requirement leaves few, as one on the hostname does.
    fn few_candidates(&self, placement: &Placement) -> Option<Vec<usize>> {
        if let Some(candidates) = self.few_for_selector(&placement.selector) {
            return Some(candidates);
        }
        // Terms are alternatives, so each of them must leave few.
        let mut candidates = Vec::new();
        for term in placement.affinity.as_ref()? {
            candidates.extend(self.few_for_term(term)?);
        }
        Some(candidates)
    }

    fn few_for_term(&self, term: &Term) -> Option<Vec<usize>> {
        if let Some(candidates) = self.few_for_selector(&term.labels) {
            return Some(candidates);
        }
        term.names
            .iter()
            .find_map(|requirement| self.few_for_requirement(Key::NodeName, requirement))
    }

    fn few_for_selector(&self, selector: &Selector) -> Option<Vec<usize>> {
        selector.requirements.iter().find_map(|requirement| {
            self.few_for_requirement(Key::Label(requirement.key), requirement)
        })
    }

    fn few_for_requirement(&self, key: Key, requirement: &Requirement) -> Option<Vec<usize>> {
        if requirement.operator != Operator::In {
            return None;
        }
        let groups = self.deciding_groups(key, requirement);
        if node_count(&groups) > FEW {
            return None;
        }
        Some(groups.concat())
    }

    /// The nodes that meet a requirement, given its deciding groups.
    fn accepted(&self, requirement: &Requirement, groups: &[&[usize]]) -> NodeSet {
        let in_groups = NodeSet::new(groups.concat());
        if !requirement.accepts(None) {
            return in_groups;
        }
        let mut others = self.all.clone();
        others.remove(&in_groups);
        others
    }

    /// The groups that meet the requirement or, if a node without the label meets it, the groups that fail it.
    fn deciding_groups(&self, key: Key, requirement: &Requirement) -> Vec<&'static [usize]> {
        let groups = self.groups_by(key);
        let mut deciding = Vec::new();
        if matches!(requirement.operator, Operator::In | Operator::NotIn) {
            for value in &requirement.values {
                if let Some(group) = groups.get(value) {
                    deciding.push(group.as_slice());
                }
            }
        } else {
            for (value, group) in groups {
                if requirement.accepts(Some(value)) != requirement.accepts(None) {
                    deciding.push(group.as_slice());
                }
            }
        }
        deciding
    }

    fn groups_by(&self, key: Key) -> &'static Groups {
        let mut known = self.groups.borrow_mut();
        // Each key takes a pass over the nodes, so after a few, one pass serves all the others.
        if let Key::Label(label) = key
            && known.len() >= FEW
            && !known.contains_key(&key)
        {
            let all = self
                .groups_by_label
                .get_or_init(|| self.group_by_every_label());
            if let Some(groups) = all.get(label) {
                return groups;
            }
            return known.entry(key).or_insert(Box::leak(Box::default()));
        }
        known.entry(key).or_insert_with(|| self.group_by(key))
    }

    fn group_by(&self, key: Key) -> &'static Groups {
        let groups = Box::leak(Box::new(Groups::new()));
        for (position, node) in self.nodes.iter().enumerate() {
            let value = match key {
                Key::Label(label) => node.label(label),
                Key::NodeName => Some(node.name()),
            };
            if let Some(value) = value {
                groups.entry(value).or_default().push(position);
            }
        }
        groups
    }

    fn group_by_every_label(&self) -> &'static HashMap<&'static str, Groups> {
        let all = Box::leak(Box::new(HashMap::<_, Groups>::new()));
        for (position, node) in self.nodes.iter().enumerate() {
            for (key, value) in node.labels().iter() {
                let groups = all.entry(key).or_default();
                groups.entry(value).or_default().push(position);
            }
        }
        all
    }
}

fn node_count(groups: &[&[usize]]) -> usize {
    groups.iter().map(|group| group.len()).sum()
}
