//! Everything that one call is given.

use crate::collection::{self, Collection};
use crate::step::Step;
use crate::{Coverage, Foreseen, Json, Kind, Need, NotRun, Object, ObjectRef, Operation, Rule};
use std::any::Any;
use std::cell::RefCell;

/// The objects, settings and time of one call.
///
/// Methods that take a kind go by all of the policy's needs of that kind together. A need that
/// names one object, or is read on demand, counts only where the kind has no plainer one.
/// [`Cluster::objects_of`] reaches each need by itself.
///
/// # Panics
/// If it is asked for a kind of which the policy has no need.
pub struct Cluster {
    pub(crate) policy_name: &'static str,
    pub(crate) rules: &'static [String],
    pub(crate) collections: Vec<Collection>,
    pub(crate) settings: Json,
    pub(crate) time: i64,
    pub(crate) step: Step,
    /// The objects of the kinds that have several needs.
    pub(crate) joined: RefCell<Vec<(Kind, &'static [Object])>>,
    pub(crate) derived: RefCell<Vec<&'static dyn Any>>,
}

impl Cluster {
    /// The objects of a kind, sorted by namespace and name.
    pub fn objects(&self, kind: Kind) -> Result<&'static [Object], NotRun> {
        match NotRun::lacking(kind, self.coverage(kind)) {
            Some(why) => Err(why),
            None => Ok(self.seen(kind)),
        }
    }

    /// The objects of a kind that were read, for a rule that can do without them.
    pub fn seen(&self, kind: Kind) -> &'static [Object] {
        let mut collections = self.plainest(kind);
        if let (Some(only), None) = (collections.next(), collections.next()) {
            return only.seen();
        }
        let mut joined = self.joined.borrow_mut();
        if let Some((_, objects)) = joined.iter().find(|(known, _)| *known == kind) {
            return objects;
        }
        let objects = collection::join(self.plainest(kind));
        joined.push((kind, objects));
        objects
    }

    /// The objects of the one need that selects the same as this one.
    pub fn objects_of(&self, need: &Need) -> Result<&'static [Object], NotRun> {
        self.collection_of(need).objects(need.kind())
    }

    /// The coverage of that one need.
    pub fn coverage_of(&self, need: &Need) -> Coverage {
        self.collection_of(need).coverage()
    }

    fn collection_of(&self, need: &Need) -> &Collection {
        let mut collections = self.collections.iter();
        let found = collections.find(|collection| collection.need().selects_same_as(need));
        found.unwrap_or_else(|| undeclared(need.kind()))
    }

    /// One object by name, from the needs that name it or else from those of its kind.
    pub fn named(&self, kind: Kind, name: &str) -> Result<Option<Object>, NotRun> {
        let is_it = |object: &&Object| object.name() == name;
        let mut answer = None;
        for collection in self
            .of_kind(kind)
            .filter(|collection| collection.need().name() == Some(name))
        {
            match collection.objects(kind) {
                Ok(objects) if !objects.is_empty() => {
                    return Ok(objects.iter().find(is_it).copied());
                }
                Ok(_) => answer = answer.or(Some(Ok(None))),
                Err(why) => answer = Some(Err(why)),
            }
        }
        answer.unwrap_or_else(|| {
            if self
                .of_kind(kind)
                .all(|collection| collection.need().name().is_some())
            {
                undeclared(kind);
            }
            let objects = self.objects(kind)?;
            if kind.namespaced {
                return Ok(objects.iter().find(is_it).copied());
            }
            let place = objects.binary_search_by_key(&name, |object| object.name());
            Ok(place.ok().map(|place| objects[place]))
        })
    }

    /// One object of a kind that has namespaces, if it was read.
    pub fn namespaced(&self, kind: Kind, namespace: &str, name: &str) -> Option<Object> {
        search(self.seen(kind), (Some(namespace), name))
    }

    /// `Whole` only if every need of the kind is.
    pub fn coverage(&self, kind: Kind) -> Coverage {
        let was_read = |coverage| matches!(coverage, Coverage::Whole | Coverage::Partial);
        let together = |a, b| {
            let differ_in_reading = a != b && (was_read(a) || was_read(b));
            if differ_in_reading {
                Coverage::Partial
            } else {
                a
            }
        };
        let coverages = self.plainest(kind).map(Collection::coverage);
        coverages
            .reduce(together)
            .unwrap_or_else(|| undeclared(kind))
    }

    /// The user's value for a setting, else its default, else null.
    pub fn setting(&self, key: &str) -> Json {
        self.settings.key(key)
    }

    /// Seconds since the Unix epoch: when a dump was taken if it says so, else now.
    pub fn time(&self) -> i64 {
        self.time
    }

    /// Whether a rule of this policy is being run. A rule may leave a fault to another only if that
    /// one is.
    pub fn runs(&self, rule: &Rule) -> bool {
        self.rules.iter().any(|id| id == rule.id)
    }

    /// In the cluster after a step: the drain, outage or upgrade that the step is, if it is one.
    pub fn operation(&self) -> Option<&Operation> {
        self.step.operation.as_ref()
    }

    /// In the cluster after a step: whether this object was deleted without what it owns.
    pub fn orphans_what_it_owns(&self, deleted: Object) -> bool {
        let is_meant = |target: &ObjectRef| {
            target.kind == deleted.kind()
                && target.name == deleted.name()
                && target.namespace.as_deref() == deleted.namespace()
        };
        self.orphaning().iter().any(is_meant)
    }

    /// In the cluster after a step: whether it orphans what some objects own, and all are of these kinds.
    pub fn orphans_only(&self, kinds: &[Kind]) -> bool {
        let is_of_them = |target: &ObjectRef| kinds.iter().any(|kind| kind.name == target.kind);
        !self.orphaning().is_empty() && self.orphaning().iter().all(is_of_them)
    }

    fn orphaning(&self) -> &[ObjectRef] {
        match self.operation() {
            Some(operation) if operation.name == Operation::ORPHANING => &operation.targets,
            _ => &[],
        }
    }

    /// In the cluster after a step: the effects of other policies that this one
    /// [builds on](crate::Policy::builds_on).
    pub fn foreseen(&self) -> &[Foreseen] {
        &self.step.foreseen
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

    pub(crate) fn policy_name(&self) -> &'static str {
        self.policy_name
    }

    /// The object, from whichever need of its kind has it.
    pub(crate) fn find(&self, kind: Kind, id: &ObjectRef) -> Option<Object> {
        let identity = (id.namespace.as_deref(), id.name.as_str());
        let mut named = self
            .of_kind(kind)
            .filter(|collection| collection.need().name().is_some());
        search(self.seen(kind), identity)
            .or_else(|| named.find_map(|collection| search(collection.seen(), identity)))
    }

    /// The positions of the on-demand needs that this call has missed.
    pub(crate) fn wanted(&self) -> impl Iterator<Item = u32> {
        let positions = (0..).zip(&self.collections);
        positions
            .filter(|(_, collection)| collection.is_wanted())
            .map(|(position, _)| position)
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Collection> {
        self.collections
            .iter()
            .filter(move |collection| collection.need().is_of(kind))
    }

    /// The collections that stand for a kind.
    fn plainest(&self, kind: Kind) -> impl Iterator<Item = &Collection> {
        let oddness = |collection: &Collection| {
            let need = collection.need();
            (need.record.on_demand, need.name().is_some())
        };
        let least = self
            .of_kind(kind)
            .map(oddness)
            .min()
            .unwrap_or_else(|| undeclared(kind));
        self.of_kind(kind)
            .filter(move |collection| oddness(collection) == least)
    }
}

fn search(objects: &[Object], identity: (Option<&str>, &str)) -> Option<Object> {
    let position = objects.binary_search_by_key(&identity, |object| object.identity());
    position.ok().map(|position| objects[position])
}

fn undeclared(kind: Kind) -> ! {
    panic!(
        "the policy reads {} but declares no need for them",
        kind.plural
    )
}
