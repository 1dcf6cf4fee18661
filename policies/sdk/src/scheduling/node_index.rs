//! All the nodes, indexed so that a selector is answered without visiting them.

use crate::{
    Cluster, Need, Node, NodeSet, NotRun, Operator, Placement, Requirement, Selector, Taint, Term,
    evidence,
};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

/// So few nodes that trying each is cheaper than working with sets.
const FEW: usize = 16;

/// The positions of the nodes that share each value of one label.
type Groups = HashMap<&'static str, Vec<usize>>;

/// A label's key or, with none, the node's name.
type Key = Option<&'static str>;

/// Every node of the cluster. Nodes are grouped by a label the first time that anything selects on it.
pub struct NodeIndex {
    nodes: Vec<Node>,
    all: NodeSet,
    groups: RefCell<Vec<(Key, &'static Groups)>>,
    /// The answers that took many nodes to work out.
    answers: RefCell<HashMap<Requirement, NodeSet>>,
    barriers: OnceCell<Vec<(Taint, NodeSet)>>,
    /// Nodes that took recent placements, and so will probably take the next.
    witnesses: RefCell<Vec<Node>>,
}

impl NodeIndex {
    pub fn needs() -> Vec<Need> {
        let mut needs = evidence::needs();
        needs.push(Node::need().fields(Node::SCHEDULING));
        needs
    }

    /// Fails unless there are nodes and they can be taken to be all of them.
    pub fn of(cluster: &Cluster) -> Result<&'static Self, NotRun> {
        cluster
            .derived(|cluster| evidence::every_node(cluster).map(Self::new))
            .as_ref()
            .map_err(Clone::clone)
    }

    fn new(nodes: Vec<Node>) -> Self {
        let all = NodeSet::new(nodes.len(), 0..nodes.len());
        let (groups, answers, barriers, witnesses) = Default::default();
        Self {
            nodes,
            all,
            groups,
            answers,
            barriers,
            witnesses,
        }
    }

    pub fn all(&self) -> &NodeSet {
        &self.all
    }

    pub fn nodes<'a>(&'a self, set: &'a NodeSet) -> impl Iterator<Item = Node> + 'a {
        set.positions().map(|position| self.nodes[position])
    }

    /// Whether any node would take such pods. Usually this takes no longer on a large cluster than on a small one.
    pub fn can_place(&self, placement: &Placement) -> bool {
        let takes = |node: Node| {
            placement.selects(node) && node.barriers().all(|taint| placement.tolerates(taint))
        };
        if let Some(pinned) = self.pinned(placement) {
            return pinned
                .into_iter()
                .any(|position| takes(self.nodes[position]));
        }
        let mut witnesses = self.witnesses.borrow_mut();
        if witnesses.iter().copied().any(takes) {
            return true;
        }
        let Some(found) = self.nodes(&self.fitting(placement)).next() else {
            return false;
        };
        witnesses.insert(0, found);
        witnesses.truncate(FEW);
        true
    }

    /// The nodes that would take such pods.
    pub fn fitting(&self, placement: &Placement) -> NodeSet {
        let mut set = self.matching(&placement.selector);
        if let Some(terms) = &placement.affinity {
            set.keep(&self.matching_any(terms));
        }
        self.barriers()
            .iter()
            .filter(|(taint, _)| !placement.tolerates(*taint))
            .for_each(|(_, nodes)| set.remove(nodes));
        set
    }

    pub fn meeting(&self, requirement: &Requirement) -> NodeSet {
        self.answer(Some(requirement.key), requirement)
    }

    pub fn matching(&self, selector: &Selector) -> NodeSet {
        let mut set = self.all.clone();
        selector
            .requirements
            .iter()
            .for_each(|requirement| set.keep(&self.meeting(requirement)));
        set
    }

    /// The nodes that meet any term of a required node affinity.
    pub fn matching_any(&self, terms: &[Term]) -> NodeSet {
        let mut any = self.none();
        for term in terms {
            let mut set = self.matching(&term.labels);
            term.names
                .iter()
                .for_each(|name| set.keep(&self.answer(None, name)));
            any.add(&set);
        }
        any
    }

    /// Each distinct [barrier](Node::barriers), with the nodes that have it.
    pub fn barriers(&self) -> &[(Taint, NodeSet)] {
        self.barriers.get_or_init(|| {
            let (mut barriers, mut slots) = (Vec::new(), HashMap::new());
            for (position, node) in self.nodes.iter().enumerate() {
                for taint in node.barriers() {
                    let slot = *slots.entry(taint).or_insert(barriers.len());
                    if slot == barriers.len() {
                        barriers.push((taint, self.none()));
                    }
                    barriers[slot].1.insert(position);
                }
            }
            barriers
        })
    }

    fn none(&self) -> NodeSet {
        NodeSet::new(self.nodes.len(), [])
    }

    /// The only nodes that can fit, if a requirement leaves few, as one on the hostname does.
    fn pinned(&self, placement: &Placement) -> Option<Vec<usize>> {
        let few = |key: Key, requirement: &Requirement| {
            let groups = (requirement.operator == Operator::In)
                .then(|| self.exceptions(key, requirement))?;
            (size(&groups) <= FEW).then(|| groups.concat())
        };
        let by_label = |selector: &Selector| {
            selector
                .requirements
                .iter()
                .find_map(|it| few(Some(it.key), it))
        };
        let by_term = |term: &Term| {
            by_label(&term.labels).or_else(|| term.names.iter().find_map(|it| few(None, it)))
        };
        let by_affinity = || {
            Some(
                placement
                    .affinity
                    .as_ref()?
                    .iter()
                    .map(by_term)
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            )
        };
        by_label(&placement.selector).or_else(by_affinity)
    }

    fn answer(&self, key: Key, requirement: &Requirement) -> NodeSet {
        if let Some(known) = self
            .answers
            .borrow()
            .get(requirement)
            .filter(|_| key.is_some())
        {
            return known.clone();
        }
        let exceptions = self.exceptions(key, requirement);
        let mut set = NodeSet::new(self.nodes.len(), exceptions.concat());
        if requirement.accepts(None) {
            let failing = std::mem::replace(&mut set, self.all.clone());
            set.remove(&failing);
        }
        if size(&exceptions) > FEW && key.is_some() {
            self.answers
                .borrow_mut()
                .insert(requirement.clone(), set.clone());
        }
        set
    }

    /// The groups that the requirement judges otherwise than a node without the label.
    fn exceptions(&self, key: Key, requirement: &Requirement) -> Vec<&'static [usize]> {
        let groups = self.groups_by(key);
        if matches!(requirement.operator, Operator::In | Operator::NotIn) {
            return requirement
                .values
                .iter()
                .filter_map(|value| groups.get(value))
                .map(Vec::as_slice)
                .collect();
        }
        let differing = groups
            .iter()
            .filter(|(value, _)| requirement.accepts(Some(value)) != requirement.accepts(None));
        differing.map(|(_, group)| group.as_slice()).collect()
    }

    fn groups_by(&self, key: Key) -> &'static Groups {
        if let Some((_, groups)) = self.groups.borrow().iter().find(|(known, _)| *known == key) {
            return groups;
        }
        let groups = Box::leak(Box::new(Groups::new()));
        for (position, node) in self.nodes.iter().enumerate() {
            if let Some(value) = key.map_or_else(|| Some(node.name()), |key| node.label(key)) {
                groups.entry(value).or_default().push(position);
            }
        }
        self.groups.borrow_mut().push((key, groups));
        groups
    }
}

fn size(groups: &[&[usize]]) -> usize {
    groups.iter().map(|group| group.len()).sum()
}
