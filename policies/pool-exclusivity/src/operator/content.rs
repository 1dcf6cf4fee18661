//! What a config holds, as far as digests show it, and how two configs differ.

use noderoles_sdk::Json;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// What the daemon compares, and decides a cost for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// Something that cannot be changed on a running host, in words.
    Fixed(&'static str),
    /// Something that only a reboot changes, in words.
    Host(&'static str),
    File(&'static str),
    Unit(&'static str),
    /// SSH keys and the password.
    Login,
    /// Whatever the config of this name holds, as its contents were not read.
    Unread(&'static str),
}

pub const OS_IMAGE: Item = Item::Host("the OS image");

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(words) | Self::Host(words) => f.write_str(words),
            Self::File(name) | Self::Unit(name) => f.write_str(name),
            Self::Login => f.write_str("the SSH keys or the password"),
            Self::Unread(_) => f.write_str("contents that were not read"),
        }
    }
}

/// A part of an item that is merged by itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    /// The bytes of a file. They replace the settings that earlier configs made in it.
    Bytes,
    /// The last config that has it wins.
    Field(&'static str),
    /// The values of all configs are joined.
    List,
    /// Something that a controller writes into the item, where no digest can be foreseen.
    Setting(&'static str),
    /// The same, for a mirror that serves only pulls by digest.
    DigestMirror(&'static str),
}

impl Facet {
    fn is_setting(self) -> bool {
        matches!(self, Self::Setting(_) | Self::DigestMirror(_))
    }
}

type Key = (Item, Facet);

#[derive(Clone, Default, PartialEq)]
pub struct Content(BTreeMap<Key, String>);

impl Content {
    /// A value that is absent or empty sets nothing.
    pub fn set(&mut self, item: Item, facet: Facet, value: Json) {
        if !is_blank(value) {
            self.insert(item, facet, value.to_string());
        }
    }

    pub fn insert(&mut self, item: Item, facet: Facet, value: impl Into<String>) {
        self.0.insert((item, facet), value.into());
    }

    /// Adds the items of a list to those that are there.
    pub fn append(&mut self, item: Item, list: Json) {
        for value in list.items() {
            *self.0.entry((item, Facet::List)).or_default() += &value.to_string();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.0.keys().map(|&(item, _)| item)
    }

    pub fn has_files(&self) -> bool {
        self.items().any(|item| matches!(item, Item::File(_)))
    }

    /// Lays a later config over this one.
    pub fn merge(&mut self, later: &Self) {
        for (&(item, facet), value) in &later.0 {
            if facet == Facet::Bytes {
                self.forget_settings_in(item);
            }
            let merged = self.0.entry((item, facet)).or_default();
            if facet != Facet::List {
                merged.clear();
            }
            *merged += value;
        }
    }

    fn forget_settings_in(&mut self, item: Item) {
        let keys = self
            .0
            .range((item, Facet::Setting(""))..)
            .map(|(&key, _)| key);
        let settings: Vec<_> = keys.take_while(|&(other, _)| other == item).collect();
        for key in settings {
            self.0.remove(&key);
        }
    }

    /// A rendered config shows no settings, so it borrows them to be compared with a merged one.
    pub fn with_settings_of(mut self, other: &Self) -> Self {
        let settings = other.0.iter().filter(|((_, facet), _)| facet.is_setting());
        self.0
            .extend(settings.map(|(&key, value)| (key, value.clone())));
        self
    }

    pub fn without_if_absent_in(mut self, other: &Self, item: Item, facet: Facet) -> Self {
        if !other.0.contains_key(&(item, facet)) {
            self.0.remove(&(item, facet));
        }
        self
    }

    /// With the same changes that lead from `old` to `new`.
    pub fn changed_like(mut self, old: &Self, new: &Self) -> Self {
        for key in old.differing_keys(new) {
            match new.0.get(&key) {
                Some(value) => self.0.insert(key, value.clone()),
                None => self.0.remove(&key),
            };
        }
        self
    }

    pub fn difference_to(&self, new: &Self) -> Difference {
        let mut difference = Difference::default();
        for key @ (item, facet) in self.differing_keys(new) {
            let is_new_mirror =
                matches!(facet, Facet::DigestMirror(_)) && !self.0.contains_key(&key);
            difference.items.insert(item);
            if !is_new_mirror {
                difference.beyond_new_mirrors.insert(item);
            }
            if facet == Facet::Bytes {
                difference.rewritten.insert(item);
            }
        }
        difference
    }

    fn differing_keys<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Key> {
        let changed = self
            .0
            .iter()
            .filter(|(key, value)| other.0.get(key) != Some(value));
        let gained = other.0.iter().filter(|(key, _)| !self.0.contains_key(key));
        changed.chain(gained).map(|(&key, _)| key)
    }
}

pub fn is_blank(value: Json) -> bool {
    match value {
        Json::Null | Json::Text("") => true,
        Json::List(items) => items.iter().copied().all(is_blank),
        _ => false,
    }
}

#[derive(Clone, Default)]
pub struct Difference {
    pub items: BTreeSet<Item>,
    /// Those that do more than gain digest mirrors.
    pub beyond_new_mirrors: BTreeSet<Item>,
    /// The files that have other bytes, for all that is known of them.
    pub rewritten: BTreeSet<Item>,
}

impl Difference {
    pub fn of(item: Item) -> Self {
        let mut difference = Self::default();
        difference.add(item);
        difference
    }

    pub fn add(&mut self, item: Item) {
        self.items.insert(item);
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The first that cannot be changed on a running host.
    pub fn fixed_item(&self) -> Option<Item> {
        let mut items = self.items.iter().copied();
        items.find(|item| matches!(item, Item::Fixed(_)))
    }
}
