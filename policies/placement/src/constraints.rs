//! Everything that narrows down where some pods can run, and which part is to blame when nothing is left.

use noderoles_sdk::{
    Node, NodeIndex, NodeSet, Placement, ProjectSelector, Requirement, Taint, text,
};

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
        self.project
            .and_then(|project| project.parsed.as_ref().ok())
            .map_or(&[], |selector| &selector.requirements)
    }

    pub fn project_source(&self) -> &'static str {
        match self.project {
            Some(project) if project.is_default() => "the default node selector",
            _ => "its namespace's node selector",
        }
    }

    /// An own and an inherited requirement that give one key two values, for which admission refuses the pod.
    pub fn conflict(&self) -> Option<(&Requirement, &Requirement)> {
        let rival = |own: &Requirement| {
            self.inherited()
                .iter()
                .find(|it| it.key == own.key && it.values != own.values)
        };
        self.own
            .selector
            .requirements
            .iter()
            .find_map(|own| Some((own, rival(own)?)))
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
    pub fn explain(&self, node_index: &NodeIndex) -> String {
        let mut left = node_index.all().clone();
        let mut steps = Vec::new();
        let mut narrow =
            |nodes: &NodeSet, narrowing: fn(&mut NodeSet, &NodeSet), term: &dyn Fn() -> String| {
                let before = left.len();
                narrowing(&mut left, nodes);
                if left.len() < before {
                    steps.push(format!("{} shuts out {}", term(), before - left.len()));
                }
            };
        for (requirements, source) in [
            (&self.own.selector.requirements[..], self.own_source),
            (self.inherited(), self.project_source()),
        ] {
            for requirement in requirements {
                narrow(&node_index.meeting(requirement), NodeSet::keep, &|| {
                    format!("{requirement} from {source}")
                });
            }
        }
        if let Some(terms) = &self.own.affinity {
            let spelled = || {
                terms
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(" or ")
            };
            let spelled = || {
                if terms.is_empty() {
                    "no valid term".into()
                } else {
                    spelled()
                }
            };
            narrow(&node_index.matching_any(terms), NodeSet::keep, &|| {
                format!("its node affinity ({})", spelled())
            });
        }
        for (taint, nodes) in node_index
            .barriers()
            .iter()
            .filter(|(taint, _)| !self.own.tolerates(*taint))
        {
            let term = || {
                if *taint == Taint::CORDON {
                    "a cordon".into()
                } else {
                    format!("the taint {taint}")
                }
            };
            narrow(nodes, NodeSet::remove, &term);
        }
        match text::count(node_index.all().len(), "node") {
            all if steps.is_empty() => format!("The cluster has only {all}."),
            all => format!("Of {all}, {}.", text::list(steps)),
        }
    }
}
