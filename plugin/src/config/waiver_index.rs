//! Finds the few waivers that may cover a finding, so that not each of them is tried on each finding.

use noderoles_engine::model::Finding;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const WILDCARDS: [char; 2] = ['*', '?'];

/// Something about a finding that can be looked up.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Clue {
    Fingerprint(String),
    Name(Part),
    Namespace(Part),
    /// No value stands for any.
    Label(String, Option<String>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Part {
    Whole(String),
    Start(String),
    End(String),
}

impl Part {
    /// What every text has that fits a pattern.
    fn of_pattern(pattern: &str) -> Vec<Self> {
        match (
            pattern.split_once(WILDCARDS),
            pattern.rsplit_once(WILDCARDS),
        ) {
            (Some((start, _)), Some((_, end))) => {
                vec![Self::Start(start.into()), Self::End(end.into())]
            }
            _ => vec![Self::Whole(pattern.into())],
        }
    }
}

impl Clue {
    pub fn of_name(pattern: &str) -> impl Iterator<Item = Self> {
        Part::of_pattern(pattern).into_iter().map(Self::Name)
    }

    pub fn of_namespace(pattern: &str) -> impl Iterator<Item = Self> {
        Part::of_pattern(pattern).into_iter().map(Self::Namespace)
    }

    pub fn of_label(key: &str, values: Option<&[String]>) -> Vec<Self> {
        let clue = |value: Option<&String>| Self::Label(key.into(), value.cloned());
        match values {
            Some(values) => values.iter().map(Some).map(clue).collect(),
            None => vec![clue(None)],
        }
    }
}

#[derive(Default)]
pub struct WaiverIndex {
    positions: HashMap<Clue, Vec<usize>>,
    /// Of the waivers without a clue.
    always_tried: Vec<usize>,
    /// Of the starts and ends that are looked for.
    part_lengths: BTreeSet<usize>,
}

impl WaiverIndex {
    /// Takes the conditions of each waiver, and files it under the one that it shares with the fewest others.
    pub fn new(waivers: Vec<Vec<Vec<Clue>>>) -> Self {
        let mut uses = HashMap::<&Clue, usize>::new();
        for clue in waivers.iter().flatten().flatten() {
            *uses.entry(clue).or_default() += 1;
        }
        let commonness = |clues: &&Vec<Clue>| clues.iter().map(|clue| uses[clue]).sum::<usize>();
        let mut index = Self::default();
        for (position, conditions) in waivers.iter().enumerate() {
            match conditions.iter().min_by_key(commonness) {
                Some(clues) => clues.iter().for_each(|clue| index.file(clue, position)),
                None => index.always_tried.push(position),
            }
        }
        index
    }

    fn file(&mut self, clue: &Clue, position: usize) {
        if let Clue::Name(part) | Clue::Namespace(part) = clue
            && let Part::Start(text) | Part::End(text) = part
        {
            self.part_lengths.insert(text.len());
        }
        self.positions
            .entry(clue.clone())
            .or_default()
            .push(position);
    }

    pub fn candidates(
        &self,
        finding: &Finding,
        labels: Option<&BTreeMap<String, String>>,
    ) -> Vec<usize> {
        let id = &finding.object;
        let namespace = id.namespace.as_deref().unwrap_or_default();
        let mut clues = vec![Clue::Fingerprint(finding.fingerprint.clone())];
        clues.extend(self.parts_of(&id.name).into_iter().map(Clue::Name));
        clues.extend(self.parts_of(namespace).into_iter().map(Clue::Namespace));
        for (key, value) in labels.into_iter().flatten() {
            clues.push(Clue::Label(key.clone(), Some(value.clone())));
            clues.push(Clue::Label(key.clone(), None));
        }
        let filed = clues.iter().filter_map(|clue| self.positions.get(clue));
        filed.flatten().chain(&self.always_tried).copied().collect()
    }

    fn parts_of(&self, text: &str) -> Vec<Part> {
        let mut parts = vec![Part::Whole(text.into())];
        for &length in self.part_lengths.range(..=text.len()) {
            let start = text.get(..length);
            let end = text.get(text.len() - length..);
            parts.extend(start.map(|start| Part::Start(start.into())));
            parts.extend(end.map(|end| Part::End(end.into())));
        }
        parts
    }
}
