//! Everything that one call is given.

use crate::{Coverage, Json, Kind, Need, NotRun, Object, Rule, wire};
use std::any::Any;
use std::cell::{OnceCell, RefCell};

struct Collection {
    need: Need,
    coverage: Coverage,
    unparsed: RefCell<String>,
    objects: OnceCell<&'static [Object]>,
}

impl Collection {
    fn was_read(&self) -> bool {
        matches!(self.coverage, Coverage::Whole | Coverage::Partial)
    }

    fn objects(&self, kind: Kind) -> Result<&'static [Object], NotRun> {
        if let Some(not_run) = NotRun::lacking(kind, self.coverage) {
            return Err(not_run);
        }
        Ok(self.objects.get_or_init(|| {
            let array = Json::parse(self.unparsed.take()).expect("the plugin sends valid JSON");
            array
                .items()
                .iter()
                .copied()
                .map(Object::new)
                .collect::<Vec<_>>()
                .leak()
        }))
    }
}

/// The objects, settings and time of one call.
pub struct Cluster {
    policy_name: &'static str,
    rules: Vec<String>,
    collections: Vec<Collection>,
    settings: Json,
    time: i64,
    derived: RefCell<Vec<&'static dyn Any>>,
}

impl Cluster {
    pub(crate) fn new(
        policy_name: &'static str,
        needs: &[Need],
        input: wire::Input,
    ) -> Result<Self, String> {
        let collections = needs
            .iter()
            .zip(input.collections)
            .map(|(need, given)| Collection {
                need: need.clone(),
                coverage: given.coverage,
                unparsed: RefCell::new(given.objects),
                objects: OnceCell::new(),
            });
        Ok(Self {
            policy_name,
            rules: input.rules,
            collections: collections.collect(),
            settings: Json::parse(input.settings)?,
            time: input.time,
            derived: RefCell::default(),
        })
    }

    /// The objects of a kind, sorted by namespace and name.
    ///
    /// # Panics
    /// If the policy has no need of that kind.
    pub fn objects(&self, kind: Kind) -> Result<&'static [Object], NotRun> {
        self.collection(kind, None).objects(kind)
    }

    /// The objects of a kind that were read, for a rule that can do without them.
    pub fn seen(&self, kind: Kind) -> &'static [Object] {
        let collection = self.collection(kind, None);
        if collection.was_read() {
            collection.objects(kind).unwrap_or_default()
        } else {
            &[]
        }
    }

    /// One object by name, from the need that names it or else from the need of its kind.
    pub fn named(&self, kind: Kind, name: &str) -> Result<Option<Object>, NotRun> {
        let objects = self.collection(kind, Some(name)).objects(kind)?;
        Ok(objects.iter().copied().find(|object| object.name() == name))
    }

    pub fn coverage(&self, kind: Kind) -> Coverage {
        self.collection(kind, None).coverage
    }

    /// The user's value for a setting, else its default, else null.
    pub fn setting(&self, key: &str) -> Json {
        self.settings.key(key)
    }

    /// Seconds since the Unix epoch: when a dump was taken if it says so, else now.
    pub fn time(&self) -> i64 {
        self.time
    }

    /// Whether a rule of this policy is being run. A rule may leave a fault to another only if that one is.
    pub fn runs(&self, rule: &Rule) -> bool {
        self.rules.iter().any(|id| id == rule.id)
    }

    pub(crate) fn policy_name(&self) -> &'static str {
        self.policy_name
    }

    /// Works out a `T` the first time that any rule asks for one, so that rules can share an analysis.
    pub fn derived<T: Any>(&self, derive: impl FnOnce(&Self) -> T) -> &'static T {
        let known = self
            .derived
            .borrow()
            .iter()
            .find_map(|&value| value.downcast_ref());
        known.unwrap_or_else(|| {
            let value: &'static T = Box::leak(Box::new(derive(self)));
            self.derived.borrow_mut().push(value);
            value
        })
    }

    fn collection(&self, kind: Kind, name: Option<&str>) -> &Collection {
        let of_kind = || {
            self.collections
                .iter()
                .filter(|collection| collection.need.is_of(kind))
        };
        let with_name =
            |name| of_kind().find(|collection| collection.need.0.name.as_deref() == name);
        with_name(name)
            .or_else(|| with_name(None))
            .or_else(|| of_kind().find(|_| name.is_none()))
            .unwrap_or_else(|| {
                panic!(
                    "the policy reads {} but declares no need for them",
                    kind.plural
                )
            })
    }
}
