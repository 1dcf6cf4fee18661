//! Keys of a monitoring stack's ConfigMap that were meant to place something, and do not.
//!
//! The operator has many other keys, and gains more with each release. So only one that is close
//! to a key of placement counts as a mistake.

use super::stacks::{self, Stack};
use noderoles_sdk::{Json, Object, Profile, Version};

const PLACEMENT_KEYS: [&str; 4] = [
    "nodeSelector",
    "tolerations",
    "topologySpreadConstraints",
    "volumeClaimTemplate",
];
/// Components that older guides place, and that cannot be placed.
const FIXED: [&str; 2] = ["grafana", "nodeExporter"];
const MOST_EDITS: usize = 2;

pub struct Misspelling {
    pub config_map: Object,
    /// As it is written, with its component's key before it.
    pub path: String,
    /// A sentence.
    pub correction: String,
    /// Whether the operator refuses the whole ConfigMap for it. Otherwise it ignores the key.
    pub is_refused: bool,
}

impl Misspelling {
    pub fn all(profile: &Profile, config_map: Object, config: Json, stack: &Stack) -> Vec<Self> {
        let components: Vec<_> = stack
            .components
            .iter()
            .map(|component| component.key)
            .collect();
        let mut mistakes = Vec::new();
        for &(key, settings) in config.entries() {
            let mistake =
                Mistake::among(key, &components).or_else(|| Mistake::of_place(key, &components));
            mistakes.extend(mistake.map(|mistake| (key.to_owned(), mistake)));
            let is_component = components
                .iter()
                .any(|known| known.eq_ignore_ascii_case(key));
            for &(inner, value) in settings.entries() {
                let places_fixed = FIXED.contains(&key) && PLACEMENT_KEYS.contains(&inner);
                let mistake = match is_component {
                    true => Mistake::in_component(inner, value),
                    false => places_fixed.then_some(Mistake::Fixed),
                };
                mistakes.extend(mistake.map(|mistake| (format!("{key}.{inner}"), mistake)));
            }
        }
        let mut misspellings = Vec::new();
        for (path, mistake) in mistakes {
            let refused_from = match mistake {
                Mistake::Case(_) => Version(4, 19),
                _ => Version(4, 18),
            };
            let is_refused =
                matches!(mistake, Mistake::Nested) || profile.is_at_least(refused_from);
            // Grafana could be placed until it was removed.
            if path.starts_with("grafana") && !profile.is_at_least(Version(4, 11)) {
                continue;
            }
            // Until then it works.
            if is_refused || !matches!(mistake, Mistake::Case(_)) {
                let correction = mistake.correction();
                misspellings.push(Self {
                    config_map,
                    path,
                    correction,
                    is_refused,
                });
            }
        }
        misspellings
    }
}

enum Mistake {
    Case(&'static str),
    Spelling(&'static str),
    OutsideComponent,
    LabelOutsideSelector,
    /// A node selector that is no plain map, which no release can read.
    Nested,
    Fixed,
    /// It belongs in the ConfigMap of this name.
    OtherStack(&'static str),
}

impl Mistake {
    fn among(key: &str, known: &[&'static str]) -> Option<Self> {
        if known.contains(&key) {
            return None;
        }
        let lower = key.to_ascii_lowercase();
        known.iter().find_map(|&meant| {
            match strsim::osa_distance(&lower, &meant.to_ascii_lowercase()) {
                0 => Some(Self::Case(meant)),
                1..=MOST_EDITS => Some(Self::Spelling(meant)),
                _ => None,
            }
        })
    }

    fn in_component(key: &str, value: Json) -> Option<Self> {
        if key.contains('/') {
            return Some(Self::LabelOutsideSelector);
        }
        let is_nested = |(_, inner): &(&str, Json)| matches!(inner, Json::Map(_) | Json::List(_));
        if key == "nodeSelector" && value.entries().iter().any(is_nested) {
            return Some(Self::Nested);
        }
        Self::among(key, &PLACEMENT_KEYS)
    }

    /// For a key at the top of a ConfigMap that has these components.
    fn of_place(key: &str, components: &[&str]) -> Option<Self> {
        if PLACEMENT_KEYS.contains(&key) {
            return Some(Self::OutsideComponent);
        }
        let has_it = |stack: &Stack| {
            stack
                .components
                .iter()
                .any(|component| component.key == key)
        };
        let home = stacks::ALL.into_iter().find(has_it)?;
        (!components.contains(&key)).then_some(Self::OtherStack(home.config_map))
    }

    fn correction(&self) -> String {
        match self {
            Self::Case(meant) | Self::Spelling(meant) => format!("Write it {meant}."),
            Self::OutsideComponent => "Indent it under each component that it is for.".into(),
            Self::LabelOutsideSelector => "Indent it under nodeSelector.".into(),
            Self::Nested => "Write the labels directly under it, with no matchLabels.".into(),
            Self::Fixed => "Remove it: that component cannot be placed.".into(),
            Self::OtherStack(config_map) => {
                format!("That component is set in the ConfigMap {config_map}.")
            }
        }
    }
}
