//! Objects and settings as the values of variables.

use super::functions::environment;
use crate::path::Path;
use cel::Context;
use cel::common::traits::Indexer;
use cel::common::types::{
    CelBool, CelDouble, CelInt, CelList, CelMap, CelMapKey, CelNull, CelString, MAP_TYPE, Type,
};
use cel::common::value::Val;
use noderoles_sdk::{Json, Node, Object};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

const ROLES: &str = "roles";
const ZONE: &str = "zone";

type Boxed = Box<dyn Val>;
type Entries = Vec<(&'static str, Json)>;

/// The variables that are the same for every object of a rule.
pub struct Bindings(Context<'static, 'static>);

/// All the variables of one evaluation.
pub struct Given<'a>(pub(super) Context<'a, 'static>);

impl Default for Bindings {
    fn default() -> Self {
        Self(Context::with_env(environment().clone()))
    }
}

impl Bindings {
    pub fn set_map(&mut self, name: &str, entries: &[(&'static str, Json)]) {
        self.0
            .add_variable_as_val(name, Box::new(map_of_json(entries)));
    }

    pub fn set_objects(&mut self, name: &str, objects: &[Object]) {
        self.0.add_variable_as_val(name, list_of(objects));
    }

    pub fn set_groups(&mut self, name: &str, groups: &BTreeMap<&'static str, Vec<Object>>) {
        let entries = groups.iter().map(|(key, objects)| (*key, list_of(objects)));
        self.0.add_variable_as_val(name, Box::new(map_of(entries)));
    }

    pub fn with_object(&self, name: &str, object: Object) -> Given<'_> {
        self.with(name, Box::new(SharedObject::of(object)))
    }

    pub fn with_objects(&self, name: &str, objects: &[Object]) -> Given<'_> {
        self.with(name, list_of(objects))
    }

    fn with(&self, name: &str, value: Boxed) -> Given<'_> {
        let mut context = self.0.new_inner_scope();
        context.add_variable_as_val(name, value);
        Given(context)
    }
}

/// Whether a node has this key only in expressions.
pub fn is_derived(key: &str) -> bool {
    key == ROLES || key == ZONE
}

/// The values at a path of an object, as expressions see it.
pub fn values_at(object: Object, path: &Path) -> Vec<Json> {
    path.values_in(SharedObject::of(object).json)
}

fn entries_of(object: Object) -> Entries {
    let mut entries = object.get("").entries().to_vec();
    // Those that the plugin adds.
    entries.retain(|(key, value)| !key.starts_with('_') && !value.is_null());
    if object.kind() != "Node" || object.get("apiVersion").text() != Some("v1") {
        return entries;
    }
    // The API server gives these to every node, and a file need not.
    for key in ["spec", "status"] {
        if object.get(key).is_null() {
            entries.push((key, Json::Map(&[])));
        }
    }
    let roles: Vec<_> = object
        .labels()
        .roles()
        .into_iter()
        .map(Json::Text)
        .collect();
    entries.push((ROLES, Json::List(roles.leak())));
    // An empty text in its place would count as one more zone.
    entries.extend(Node(object).zone().map(|zone| (ZONE, Json::Text(zone))));
    entries
}

fn value_of(json: Json) -> Boxed {
    match json {
        Json::Null => Box::new(CelNull),
        Json::Bool(value) => Box::new(CelBool::from(value)),
        Json::Int(value) => Box::new(CelInt::from(value)),
        Json::Float(value) => Box::new(CelDouble::from(value)),
        Json::Text(text) => Box::new(CelString::from(text)),
        Json::List(items) => {
            let items: Vec<_> = items.iter().copied().map(value_of).collect();
            Box::new(CelList::from(items))
        }
        Json::Map(entries) => Box::new(map_of_json(entries)),
    }
}

/// A null counts as absent, as it does for the API server.
fn map_of_json(entries: &[(&'static str, Json)]) -> CelMap<'static> {
    let stated = entries.iter().filter(|(_, value)| !value.is_null());
    map_of(stated.map(|&(key, value)| (key, value_of(value))))
}

fn map_of(entries: impl Iterator<Item = (&'static str, Boxed)>) -> CelMap<'static> {
    let entries = entries.map(|(key, value)| (CelMapKey::from(key), value));
    entries.collect::<HashMap<_, _>>().into()
}

fn list_of(objects: &[Object]) -> Boxed {
    let boxed = |&object| Box::new(SharedObject::of(object)) as Boxed;
    Box::new(CelList::from(objects.iter().map(boxed).collect::<Vec<_>>()))
}

/// An object that costs nothing to copy, as the crate does with each item that it loops over. It can
/// only be indexed: an expression that would use it as a whole is refused when it is compiled.
#[derive(Clone, Copy, Debug)]
struct SharedObject {
    json: Json,
    map: &'static CelMap<'static>,
}

impl SharedObject {
    /// It is converted once for all rules and calls. The SDK frees no object, so its address tells it from others.
    fn of(object: Object) -> Self {
        thread_local! {
            static CONVERTED: RefCell<HashMap<usize, SharedObject>> = RefCell::default();
        }
        let convert = || {
            let entries = entries_of(object).leak();
            Self {
                json: Json::Map(entries),
                map: Box::leak(Box::new(map_of_json(entries))),
            }
        };
        let address = object.get("").entries().as_ptr().addr();
        CONVERTED.with_borrow_mut(|converted| *converted.entry(address).or_insert_with(convert))
    }
}

impl Val for SharedObject {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        &MAP_TYPE
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)>
    where
        Self: 'v,
    {
        Some(self.map)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        Box::new(*self)
    }
}
