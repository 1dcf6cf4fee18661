//! Everything that narrows down where some pods can run, and which part is to blame when nothing is left.

use noderoles_sdk::{
    Node, NodeIndex, NodeSet, Object, Placement, ProjectSelector, Requirement, Taint, Term,
    Toleration, text,
};
use std::fmt::Display;

/// Each node may have a taint of its own.
const MAX_NAMED_BARRIERS: usize = 4;

/// The placement at a path of an object.
pub fn placement_of(object: Object, path: &str) -> Placement {
    let mut placement = Placement::new(object.get(path));
    placement
        .tolerations
        .extend(unknown_tolerations(object, path));
    placement
}

/// A part that states no tolerations may have any.
pub fn unknown_tolerations(object: Object, path: &str) -> Option<Toleration> {
    let are_unknown = object.is_part() && object.get(path).key("tolerations").is_null();
    are_unknown.then(|| Toleration::exists("", ""))
}

#[derive(Clone, PartialEq)]
pub struct Constraints {
    pub own: Placement,
    /// Where the own selector came from, as messages put it.
    pub own_source: &'static str,
    /// The selector that admission adds.
    pub project: Option<&'static ProjectSelector>,
}

impl From<Placement> for Constraints {
    fn from(own: Placement) -> Self {
        Self {
            own,
            own_source: "its node selector",
            project: None,
        }
    }
}

impl Constraints {
    /// The requirements that admission adds. An invalid selector is another policy's to report.
    pub fn inherited(&self) -> &'static [Requirement] {
        match self.project.map(|project| &project.parsed) {
            Some(Ok(selector)) => &selector.requirements,
            _ => &[],
        }
    }

    pub fn project_source(&self) -> &'static str {
        match self.project {
            Some(project) if project.is_default() => "the default node selector",
            _ => "its namespace's node selector",
        }
    }

    /// An own and an inherited requirement that give one key two values, for which admission refuses the pod.
    pub fn conflict(&self) -> Option<(&Requirement, &Requirement)> {
        for own in &self.own.selector.requirements {
            for inherited in self.inherited() {
                if own.key == inherited.key && own.values != inherited.values {
                    return Some((own, inherited));
                }
            }
        }
        None
    }

    /// Whether selectors and affinity allow one node. Taints are not looked at.
    pub fn selects(&self, node: Node) -> bool {
        self.own.selects(node)
            && self
                .inherited()
                .iter()
                .all(|requirement| requirement.matches(node.labels()))
    }

    /// The placement of the pods once they are admitted.
    pub fn admitted(&self) -> Placement {
        let mut placement = self.own.clone();
        placement
            .selector
            .requirements
            .extend_from_slice(self.inherited());
        placement
    }

    /// A sentence on how many nodes each term shuts out, of those that the terms before it left.
    pub fn explain(&self, index: &NodeIndex) -> String {
        let mut elimination = Elimination {
            remaining: index.all().clone(),
            steps: Vec::new(),
        };
        for requirement in &self.own.selector.requirements {
            let term = format_args!("{requirement} from {}", self.own_source);
            elimination.keep(&index.meeting(requirement), term);
        }
        for requirement in self.inherited() {
            let term = format_args!("{requirement} from {}", self.project_source());
            elimination.keep(&index.meeting(requirement), term);
        }
        if let Some(terms) = &self.own.affinity {
            elimination.keep(&index.matching_any(terms), describe_affinity(terms));
        }
        self.eliminate_by_barriers(index, &mut elimination);
        let all = text::count(index.all().len(), "node");
        if elimination.steps.is_empty() {
            return format!("The cluster has only {all}.");
        }
        format!("Of {all}, {}.", text::list(elimination.steps))
    }

    fn eliminate_by_barriers(&self, index: &NodeIndex, elimination: &mut Elimination) {
        let fitting = index.fitting(&self.admitted());
        for _ in 0..MAX_NAMED_BARRIERS {
            let mut closed = elimination.remaining.clone();
            closed.remove(&fitting);
            let mut barriers = index.nodes(&closed).flat_map(Node::barriers);
            let Some(barrier) = barriers.find(|&taint| !self.own.tolerates(taint)) else {
                return;
            };
            let nodes = index.closed_by(barrier);
            if barrier == Taint::CORDON {
                elimination.remove(&nodes, "a cordon");
            } else {
                elimination.remove(&nodes, format_args!("the taint {barrier}"));
            }
        }
        elimination.keep(&fitting, "some other taint");
    }
}

/// Narrows a set of nodes term by term, and notes each term that shuts some out.
struct Elimination {
    remaining: NodeSet,
    steps: Vec<String>,
}

impl Elimination {
    fn keep(&mut self, nodes: &NodeSet, term: impl Display) {
        let before = self.remaining.len();
        self.remaining.keep(nodes);
        self.note(before, term);
    }

    fn remove(&mut self, nodes: &NodeSet, term: impl Display) {
        let before = self.remaining.len();
        self.remaining.remove(nodes);
        self.note(before, term);
    }

    fn note(&mut self, count_before: usize, term: impl Display) {
        let shut_out = count_before - self.remaining.len();
        if shut_out > 0 {
            let term = term.to_string();
            let term = text::shortened(&term);
            self.steps.push(format!("{term} shuts out {shut_out}"));
        }
    }
}

fn describe_affinity(terms: &[Term]) -> String {
    if terms.is_empty() {
        return "its node affinity (no valid term)".into();
    }
    let terms: Vec<_> = terms.iter().map(ToString::to_string).collect();
    format!("its node affinity ({})", terms.join(" or "))
}
