//! The format of `cases.yaml`: a map from a sentence that says what is shown to the cases that
//! show it.
//!
//! ```yaml
//! A paused pool is a note:
//!   - base: healthy/standard.yaml
//!     steps:
//!       - live
//!       - patch:
//!           MachineConfigPool/worker: { spec: { paused: true } }
//!     expect: finding
//! ```
//!
//! A case with a `change`, which is more steps, is about the forecast of that change.

use super::clusters::{self, DEMO, FIXTURES, NOW};
use super::running::{Budget, Running, Volume};
use crate::policy;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Coverage, Kind};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use std::marker::PhantomData;
use std::{fmt, fs};

const DRAIN_FLAGS: &str = "{ ignore-daemonsets: true, delete-emptydir-data: true, force: true }";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    base: Base,
    #[serde(default)]
    steps: Vec<Step>,
    #[serde(default)]
    change: Vec<Step>,
    pub expect: Verdict,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a base is a path, `demo` or an object")]
enum Base {
    /// A file or folder below `tests/fixtures`, or `demo`.
    Named(String),
    /// An object, a `List` of them or an install-config.
    Inline(Map<String, Value>),
}

/// Most are the method of [`Fixture`] that has the same name.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Step {
    Live,
    With(Map<String, Value>),
    /// `Kind`, `Kind/name`, or `SourceFile/` and a path below the base.
    Without(String),
    /// Merge patches, by `Kind` or `Kind/name`.
    Patch(Entries<Map<String, Value>>),
    /// `Kind` or `Kind/name`.
    Part(String),
    /// `key=value` or `key-`, by the node's name.
    Label(Entries<String>),
    Setting(Entries<Value>),
    At(String),
    /// By kind.
    Coverage(Entries<CoverageName>),
    Select(String),
    Run(Running),
    Budget(Budget),
    Volume(Volume),
    /// With the three flags that operators drain with.
    Drain(Vec<String>),
    DrainWith {
        nodes: Vec<String>,
        flags: Map<String, Value>,
    },
    Outage(Vec<String>),
    /// With its flags.
    Upgrade(Map<String, Value>),
}

#[derive(Deserialize)]
struct CoverageName(#[serde(with = "CoverageVariants")] Coverage);

#[derive(Deserialize)]
#[serde(remote = "Coverage", rename_all = "kebab-case")]
enum CoverageVariants {
    Whole,
    Partial,
    NotServed,
    NotCollected,
    Refused,
}

/// What one rule makes of a case, whatever the other rules find.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// One or more.
    Finding,
    /// The rule runs, and finds nothing.
    Nothing,
    NotRun,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Finding => "finding",
            Self::Nothing => "nothing",
            Self::NotRun => "not-run",
        })
    }
}

/// The cases of a file in their order, each with a title made from its sentence.
pub fn read(path: &str) -> Result<Vec<(String, Case)>, String> {
    let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let groups: Entries<Vec<Case>> =
        serde_saphyr::from_str(&text).map_err(|error| format!("{path}: {error}"))?;

    let mut titled = Vec::new();
    for (sentence, cases) in groups.0 {
        let count = cases.len();
        if count == 0 {
            return Err(format!("{path}: {sentence:?} has no cases"));
        }
        for (number, case) in (1..).zip(cases) {
            let title = match count {
                1 => sentence.clone(),
                _ => format!("{sentence} (case {number})"),
            };
            titled.push((title, case));
        }
    }
    Ok(titled)
}

impl Case {
    /// The base after every step. Panics, as [`Fixture`] does, on a mistake in the case.
    pub fn fixture(&self) -> Fixture {
        self.apply(&self.steps, self.base.load())
    }

    /// The fixture after the change, if the case has one.
    pub fn changed(&self, fixture: &Fixture) -> Option<Fixture> {
        (!self.change.is_empty()).then(|| self.apply(&self.change, fixture.clone()))
    }

    fn apply(&self, steps: &[Step], mut fixture: Fixture) -> Fixture {
        for step in steps {
            fixture = step.apply(fixture, &self.base);
        }
        fixture
    }
}

impl Base {
    fn load(&self) -> Fixture {
        match self {
            Self::Named(name) => clusters::load(&path_of(name)),
            Self::Inline(object) => Fixture::yaml(&to_yaml(object)).at(NOW),
        }
    }

    /// A `SourceFile` is named by the whole path that it was read from, which a case leaves out.
    fn full_name(&self, name: &str) -> String {
        match (self, name.strip_prefix("SourceFile/")) {
            (Self::Named(base), Some(file)) => format!("SourceFile/{}/{file}", path_of(base)),
            _ => name.to_owned(),
        }
    }
}

impl Step {
    fn apply(&self, mut fixture: Fixture, base: &Base) -> Fixture {
        match self {
            Self::Live => fixture = fixture.live(),
            Self::With(object) => fixture = fixture.with(&to_yaml(object)),
            Self::Without(name) => fixture = fixture.without(&base.full_name(name)),
            Self::Part(name) => fixture = fixture.part(name),
            Self::At(time) => fixture = fixture.at(time),
            Self::Select(rule) => fixture = fixture.select(rule),
            Self::Run(workload) => fixture = fixture.with(&workload.objects().to_string()),
            Self::Budget(budget) => fixture = fixture.with(&budget.object().to_string()),
            Self::Volume(volume) => fixture = fixture.with(&volume.objects().to_string()),
            Self::Drain(nodes) => fixture = fixture.operation("drain", &names(nodes), DRAIN_FLAGS),
            Self::DrainWith { nodes, flags } => {
                fixture = fixture.operation("drain", &names(nodes), &to_yaml(flags))
            }
            Self::Outage(nodes) => fixture = fixture.operation("outage", &names(nodes), "{}"),
            Self::Upgrade(flags) => fixture = fixture.operation("upgrade", &[], &to_yaml(flags)),
            Self::Patch(Entries(patches)) => {
                for (name, patch) in patches {
                    fixture = fixture.patch(name, &to_yaml(patch));
                }
            }
            Self::Label(Entries(labels)) => {
                for (node, label) in labels {
                    fixture = fixture.label(node, label);
                }
            }
            Self::Setting(Entries(settings)) => {
                for (key, value) in settings {
                    assert_declared(key);
                    fixture = fixture.setting(key, value.clone());
                }
            }
            Self::Coverage(Entries(coverages)) => {
                for (kind, CoverageName(coverage)) in coverages {
                    fixture = fixture.coverage(needed_kind(kind), *coverage);
                }
            }
        }
        fixture
    }
}

fn names(nodes: &[String]) -> Vec<&str> {
    nodes.iter().map(String::as_str).collect()
}

fn path_of(base: &str) -> String {
    match base {
        "demo" => DEMO.to_owned(),
        _ => format!("{FIXTURES}/{base}"),
    }
}

/// JSON is YAML too.
fn to_yaml(object: &Map<String, Value>) -> String {
    serde_json::to_string(object).expect("its keys are strings")
}

/// A misspelt setting would be ignored, and a near miss would then pass for the wrong reason.
fn assert_declared(key: &str) {
    let settings = policy().manifest().settings;
    let is_declared = settings.iter().any(|setting| setting.key == key);
    assert!(is_declared, "the policy has no setting {key}");
}

fn needed_kind(name: &str) -> Kind {
    let needs = policy().manifest().needs;
    let Some(need) = needs.into_iter().find(|need| need.kind == name) else {
        panic!("the policy reads no {name}");
    };
    // A `Kind` holds static text.
    Kind {
        group: need.group.leak(),
        version: need.version.leak(),
        name: need.kind.leak(),
        plural: need.plural.leak(),
        namespaced: need.namespaced,
    }
}

/// A map that keeps the order in which it was written.
struct Entries<V>(Vec<(String, V)>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for EntriesVisitor<V> {
    type Value = Entries<V>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Entries(entries))
    }
}
