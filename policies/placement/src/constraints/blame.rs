//! Which constraint is to blame when too few nodes are left.

use super::Constraints;
use crate::volumes::Volume;
use noderoles_sdk::{Node, NodeIndex, NodeSet, Requirement, Taint, Term, Toleration, text};
use std::fmt::Display;

/// Each node may have a taint of its own.
const MAX_NAMED_BARRIERS: usize = 4;

impl Constraints {
    /// Advice for pods that need more nodes than they have, where a cordon or a volume is all that
    /// stands in the way.
    pub fn plain_remedy(&self, index: &NodeIndex, nodes_needed: usize) -> Option<&'static str> {
        let mut uncordoned = self.clone();
        uncordoned
            .own
            .tolerations
            .push(Toleration::exists(Taint::CORDON.key, ""));
        if uncordoned.fitting(index).len() >= nodes_needed {
            return Some("Uncordon the nodes once their maintenance is over, or provide others.");
        }
        let is_only_the_volume = index.fitting(&self.admitted()).len() >= nodes_needed;
        is_only_the_volume.then_some("A bound volume cannot move. Provide a node where it is, or delete the claim and lose its data.")
    }

    /// A sentence on how many nodes each term shuts out, of those that the terms before it left.
    pub fn explain(&self, index: &NodeIndex) -> String {
        let steps = self.eliminations(index);
        let all = text::count(index.all().len(), "node");
        if steps.is_empty() {
            return format!("The cluster has only {all}.");
        }
        format!("Of {all}, {}.", text::list(steps))
    }

    /// For each term that shuts some nodes out, a clause that says how many.
    pub fn eliminations(&self, index: &NodeIndex) -> Vec<String> {
        let mut elimination = Elimination {
            remaining: index.all().clone(),
            steps: Vec::new(),
        };
        for (requirement, source) in self.selector_terms() {
            let term = format_args!("{requirement} from {}", self.source_in_words(source));
            elimination.keep(&index.meeting(requirement), term);
        }
        if let Some(terms) = &self.own.affinity {
            elimination.keep(&index.matching_any(terms), describe_affinity(terms));
        }
        self.eliminate_by_barriers(index, &mut elimination);
        for &key in &self.spread_keys {
            let term =
                format_args!("the lack of the label {key}, over which its pods must spread,");
            elimination.keep(&index.meeting(&Requirement::exists(key)), term);
        }
        for Volume { claim, reaches, .. } in &self.volumes {
            for reach in reaches {
                let term = format_args!(
                    "the volume of its claim {claim}, which needs {},",
                    reach.in_words()
                );
                elimination.keep(&reach.nodes(index), term);
            }
        }
        elimination.steps
    }

    fn eliminate_by_barriers(&self, index: &NodeIndex, elimination: &mut Elimination) {
        let admitted = self.admitted();
        let fitting = index.tolerated(elimination.remaining.clone(), &admitted);
        for _ in 0..MAX_NAMED_BARRIERS {
            let mut closed = elimination.remaining.clone();
            closed.remove(&fitting);
            let mut barriers = index.nodes(&closed).flat_map(Node::barriers);
            let Some(barrier) = barriers.find(|&taint| !admitted.tolerates(taint)) else {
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
