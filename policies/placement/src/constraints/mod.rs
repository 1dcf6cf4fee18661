//! Everything that narrows down where some pods can run.

mod blame;

use crate::volumes::Volume;
use noderoles_sdk::{
    Json, NodeIndex, NodeSet, Object, Placement, ProjectSelector, Requirement, RuntimeClass, Term,
    Toleration,
};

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

/// The keys of the `topologySpreadConstraints` that are binding. A node that lacks one is refused.
pub fn spread_keys(object: Object, constraints: Json) -> Vec<&'static str> {
    let is_binding = |item: &&Json| item.key("whenUnsatisfiable").text() == Some("DoNotSchedule");
    let binding = constraints.items().iter().filter(is_binding);
    binding
        .filter_map(|item| object.trusted(item.key("topologyKey")))
        .collect()
}

#[derive(Clone, PartialEq)]
pub struct Constraints {
    pub own: Placement,
    /// Where the own selector came from, as messages put it.
    pub own_source: &'static str,
    /// The selector that admission adds.
    pub project: Option<&'static ProjectSelector>,
    pub runtime_class: Option<RuntimeClass>,
    pub spread_keys: Vec<&'static str>,
    pub volumes: Vec<Volume>,
}

impl From<Placement> for Constraints {
    fn from(own: Placement) -> Self {
        Self {
            own,
            own_source: "its node selector",
            project: None,
            runtime_class: None,
            spread_keys: Vec::new(),
            volumes: Vec::new(),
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

    /// Each requirement of the admitted pod's node selector, with where it came from.
    fn selector_terms(&self) -> Vec<(&Requirement, Source)> {
        let own = self.own.selector.requirements.iter();
        let mut terms: Vec<_> = own.map(|term| (term, Source::Own)).collect();
        terms.extend(self.inherited().iter().map(|term| (term, Source::Project)));
        if let Some(class) = &self.runtime_class {
            let of_class = class.placement.selector.requirements.iter();
            terms.extend(of_class.map(|term| (term, Source::RuntimeClass(class.name))));
        }
        terms
    }

    fn source_in_words(&self, source: Source) -> String {
        match source {
            Source::Own => self.own_source.into(),
            Source::Project => self.project_source().into(),
            Source::RuntimeClass(name) => format!("its RuntimeClass {name}"),
        }
    }

    /// Two requirements that give one key two values, for which admission refuses the pod. In words.
    pub fn conflict(&self) -> Option<String> {
        if self.inherited().is_empty() && self.runtime_class.is_none() {
            return None;
        }
        let terms = self.selector_terms();
        for (position, &(first, first_source)) in terms.iter().enumerate() {
            for &(second, source) in &terms[position + 1..] {
                if first.key == second.key && first.values != second.values {
                    let selects = match first_source {
                        Source::Own => format!("It selects {first}"),
                        _ => format!(
                            "It gets {first} from {}",
                            self.source_in_words(first_source)
                        ),
                    };
                    return Some(format!(
                        "{selects}, but {} has {second}",
                        self.source_in_words(source)
                    ));
                }
            }
        }
        None
    }

    /// The placement of the pods once they are admitted, with the keys that they spread over.
    pub fn admitted(&self) -> Placement {
        let mut placement = self.own.clone();
        let requirements = &mut placement.selector.requirements;
        requirements.extend_from_slice(self.inherited());
        requirements.extend(self.spread_keys.iter().copied().map(Requirement::exists));
        if let Some(class) = &self.runtime_class {
            class.admit(&mut placement);
        }
        placement
    }

    /// The same, narrowed to where the volumes say that they are. For nodes that are yet to come.
    pub fn on_new_nodes(&self) -> Placement {
        let mut placement = self.admitted();
        let reaches = self.volumes.iter().flat_map(|volume| &volume.reaches);
        for stated in reaches.filter_map(|reach| reach.stated()) {
            for term in placement
                .affinity
                .get_or_insert_with(|| vec![Term::default()])
            {
                term.labels
                    .requirements
                    .extend_from_slice(&stated.labels.requirements);
                term.names.extend_from_slice(&stated.names);
            }
        }
        placement
    }

    pub fn fitting(&self, index: &NodeIndex) -> NodeSet {
        let mut fitting = index.fitting(&self.admitted());
        for reach in self.volumes.iter().flat_map(|volume| &volume.reaches) {
            fitting.keep(&reach.nodes(index));
        }
        fitting
    }

    pub fn can_place(&self, index: &NodeIndex) -> bool {
        if self.volumes.iter().all(|volume| volume.reaches.is_empty()) {
            return index.can_place(&self.admitted());
        }
        !self.fitting(index).is_empty()
    }
}

/// Where a requirement of a pod's node selector came from.
#[derive(Clone, Copy)]
enum Source {
    Own,
    Project,
    RuntimeClass(&'static str),
}
