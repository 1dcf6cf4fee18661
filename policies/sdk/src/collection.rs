//! The objects of one need: as they were loaded, and as they are in one call.

use crate::interface::{Delta, Splice};
use crate::{Coverage, Json, Kind, Need, NotRun, Object, parser};
use std::cell::{Cell, OnceCell};
use std::sync::OnceLock;

/// It is parsed when a call first looks at it, and then serves every later call.
pub(crate) struct LoadedCollection {
    need: Need,
    json: &'static str,
    objects: OnceLock<&'static [Object]>,
}

impl LoadedCollection {
    pub fn new(need: Need, json: String) -> Self {
        Self {
            need,
            json: json.leak(),
            objects: OnceLock::new(),
        }
    }

    fn objects(&self) -> &'static [Object] {
        self.objects.get_or_init(|| parse_objects(self.json).leak())
    }
}

fn parse_objects(json: &'static str) -> Vec<Object> {
    let array = parser::parse(json).expect("the plugin sends valid JSON");
    array.items().iter().copied().map(Object::new).collect()
}

pub(crate) struct Collection {
    loaded: &'static LoadedCollection,
    delta: Delta,
    objects: OnceCell<&'static [Object]>,
    is_looked_at: Cell<bool>,
}

impl Collection {
    pub fn new(loaded: &'static LoadedCollection, delta: Delta) -> Self {
        Self {
            loaded,
            delta,
            objects: OnceCell::new(),
            is_looked_at: Cell::new(false),
        }
    }

    pub fn need(&self) -> &'static Need {
        &self.loaded.need
    }

    pub fn coverage(&self) -> Coverage {
        self.is_looked_at.set(true);
        self.delta.coverage
    }

    pub fn was_read(&self) -> bool {
        matches!(self.coverage(), Coverage::Whole | Coverage::Partial)
    }

    /// Whether it is read only on demand, and the policy has missed it.
    pub fn is_wanted(&self) -> bool {
        self.need().record.on_demand
            && self.is_looked_at.get()
            && self.delta.coverage == Coverage::NotCollected
    }

    pub fn objects(&self, kind: Kind) -> Result<&'static [Object], NotRun> {
        match NotRun::lacking(kind, self.coverage()) {
            Some(why) => Err(why),
            None => Ok(self.seen()),
        }
    }

    pub fn seen(&self) -> &'static [Object] {
        if !self.was_read() {
            return &[];
        }
        self.objects
            .get_or_init(|| splice(self.loaded.objects(), &self.delta.splices))
    }
}

fn splice(loaded: &'static [Object], splices: &[Splice]) -> &'static [Object] {
    if splices.is_empty() {
        return loaded;
    }
    // Each parse takes a block of memory of its own, so the new objects are parsed as one array.
    let texts: Vec<&str> = splices.iter().filter_map(new_object).collect();
    let mut new_objects = parse_objects(format!("[{}]", texts.join(",")).leak()).into_iter();

    let mut objects = Vec::with_capacity(loaded.len() + texts.len());
    let mut next = 0;
    for splice in splices {
        let (position, removes) = match splice {
            Splice::Insert(placed) => (placed.position as usize, false),
            Splice::Replace(placed) => (placed.position as usize, true),
            Splice::Remove(position) => (*position as usize, true),
        };
        objects.extend_from_slice(&loaded[next..position]);
        if new_object(splice).is_some() {
            objects.extend(new_objects.next());
        }
        next = position + usize::from(removes);
    }
    objects.extend_from_slice(&loaded[next..]);
    objects.leak()
}

fn new_object(splice: &Splice) -> Option<&str> {
    match splice {
        Splice::Insert(placed) | Splice::Replace(placed) => Some(&placed.object),
        Splice::Remove(_) => None,
    }
}

/// The objects of several needs of one kind, in order. One that is in several gets the fields of all.
pub(crate) fn join<'a>(collections: impl Iterator<Item = &'a Collection>) -> &'static [Object] {
    merge_copies(collections.flat_map(Collection::seen).copied().collect()).leak()
}

pub(crate) fn merge_copies(mut objects: Vec<Object>) -> Vec<Object> {
    let key = |object: &Object| (object.kind(), object.identity());
    objects.sort_by_key(key);
    let namesakes = objects.chunk_by(|a, b| key(a) == key(b));
    let merged = namesakes.map(|copies| {
        let values = copies.iter().map(|copy| copy.get(""));
        Object::new(values.fold(Json::Null, with_fields_of))
    });
    merged.collect()
}

/// Both are cuts of one value, so wherever both have something they agree.
fn with_fields_of(ours: Json, theirs: Json) -> Json {
    match (ours, theirs) {
        (Json::Null, _) => theirs,
        (Json::List(our_items), Json::List(their_items)) => {
            let pairs = our_items.iter().zip(their_items);
            let items: Vec<_> = pairs
                .map(|(&our, &their)| with_fields_of(our, their))
                .collect();
            Json::List(items.leak())
        }
        (Json::Map(our_entries), Json::Map(their_entries)) => {
            let mut entries = our_entries.to_vec();
            for &(key, their) in their_entries {
                match entries.iter_mut().find(|(known, _)| *known == key) {
                    Some((_, our)) => *our = with_fields_of(*our, their),
                    None => entries.push((key, their)),
                }
            }
            Json::Map(entries.leak())
        }
        _ => ours,
    }
}
