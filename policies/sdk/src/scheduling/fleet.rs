//! All the nodes, indexed so that a selector is answered without visiting them.

use crate::{Cluster, Need, Node, NodeSet, NotRun, Operator, Requirement, Selector, Taint, Term, Toleration, evidence};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

/// The positions of the nodes that share each value of one key.
type Groups = HashMap<&'static str, Vec<usize>>;

/// Every node of the cluster. Nodes are grouped by a label the first time that anything selects on it, and each
/// distinct requirement is worked out once.
pub struct Fleet {
    nodes: Vec<Node>,
    all: NodeSet,
    groups: RefCell<HashMap<Option<&'static str>, Groups>>,
    answers: RefCell<HashMap<(bool, Requirement), &'static NodeSet>>,
    barriers: OnceCell<Vec<(Taint, NodeSet)>>,
    barred: RefCell<HashMap<Vec<Toleration>, &'static NodeSet>>,
}

impl Fleet {
    pub fn needs() -> Vec<Need> {
        let mut needs = evidence::needs();
        needs.push(Node::need().fields(Node::SCHEDULING));
        needs
    }

    /// Fails unless there are nodes and they can be taken to be all of them.
    pub fn of(cluster: &Cluster) -> Result<&'static Self, NotRun> {
        cluster.derived(|cluster| evidence::every_node(cluster).map(Self::new)).as_ref().map_err(Clone::clone)
    }

    fn new(nodes: Vec<Node>) -> Self {
        let all = NodeSet::new(nodes.len(), 0..nodes.len());
        let (groups, answers, barriers, barred) = Default::default();
        Self { nodes, all, groups, answers, barriers, barred }
    }

    pub fn all(&self) -> &NodeSet {
        &self.all
    }

    pub fn nodes<'a>(&'a self, set: &'a NodeSet) -> impl Iterator<Item = Node> + 'a {
        self.nodes.iter().enumerate().filter(|(position, _)| set.contains(*position)).map(|(_, node)| *node)
    }

    pub fn meeting(&self, requirement: &Requirement) -> &NodeSet {
        self.answer(Some(requirement.key), requirement)
    }

    pub fn matching(&self, selector: &Selector) -> NodeSet {
        let mut set = self.all.clone();
        selector.requirements.iter().for_each(|requirement| set.keep(self.meeting(requirement)));
        set
    }

    /// The nodes that meet any term of a required node affinity.
    pub fn matching_any(&self, terms: &[Term]) -> NodeSet {
        let mut any = self.none();
        for term in terms {
            let mut set = self.matching(&term.labels);
            term.names.iter().for_each(|name| set.keep(self.answer(None, name)));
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

    /// The nodes with a barrier that these tolerations do not cover.
    pub fn barred(&self, tolerations: &[Toleration]) -> &NodeSet {
        if let Some(known) = self.barred.borrow().get(tolerations) {
            return known;
        }
        let mut set = self.none();
        let is_covered = |taint| tolerations.iter().any(|toleration| toleration.covers(taint));
        self.barriers().iter().filter(|(taint, _)| !is_covered(*taint)).for_each(|(_, nodes)| set.add(nodes));
        self.barred.borrow_mut().entry(tolerations.to_vec()).or_insert(Box::leak(Box::new(set)))
    }

    fn none(&self) -> NodeSet {
        NodeSet::new(self.nodes.len(), [])
    }

    /// The nodes whose label, or with no label whose name, meets the requirement.
    fn answer(&self, label: Option<&'static str>, requirement: &Requirement) -> &'static NodeSet {
        let mut answers = self.answers.borrow_mut();
        answers.entry((label.is_some(), requirement.clone())).or_insert_with(|| {
            let mut groups = self.groups.borrow_mut();
            let groups = groups.entry(label).or_insert_with(|| self.group_by(label));
            // Only the nodes that are judged otherwise than one without the label are looked at.
            let without_label = requirement.accepts(None);
            let exceptions: Vec<_> = match requirement.operator {
                Operator::In | Operator::NotIn => requirement.values.iter().filter_map(|v| groups.get(v)).collect(),
                _ => {
                    let differing =
                        groups.iter().filter(|(value, _)| requirement.accepts(Some(value)) != without_label);
                    differing.map(|(_, group)| group).collect()
                }
            };
            let mut set = NodeSet::new(self.nodes.len(), exceptions.into_iter().flatten().copied());
            if without_label {
                let exceptions = std::mem::replace(&mut set, self.all.clone());
                set.remove(&exceptions);
            }
            Box::leak(Box::new(set))
        })
    }

    fn group_by(&self, label: Option<&str>) -> Groups {
        let mut groups = Groups::new();
        for (position, node) in self.nodes.iter().enumerate() {
            if let Some(value) = label.map_or(Some(node.name()), |key| node.label(key)) {
                groups.entry(value).or_default().push(position);
            }
        }
        groups
    }
}
