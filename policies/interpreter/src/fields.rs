//! What one rule reads of the objects of one selection.

use crate::expression::{self, Extent, Failure, Read};
use crate::mistake::{Mistake, Text, line_of};
use crate::path::Path;
use crate::placeholders;
use noderoles_sdk::{Kind, NotRun, Object, kinds};

/// The fields that the interface promises without being asked.
const IDENTITY: [&[&str]; 6] = [
    &["apiVersion"],
    &["kind"],
    &["metadata", "name"],
    &["metadata", "namespace"],
    &["metadata", "uid"],
    &["metadata", "labels"],
];

pub struct Fields {
    kind: Kind,
    /// Those under `fields`, each with its line.
    listed: Vec<(Path, u32)>,
    reads: Vec<Read>,
}

impl Fields {
    pub fn new(kind: Kind, written: &[Text]) -> Result<Self, Mistake> {
        let mut listed = Vec::new();
        for field in written {
            listed.push((Path::parse(field)?, line_of(field)));
        }
        Ok(Self {
            kind,
            listed,
            reads: Vec::new(),
        })
    }

    pub fn add(&mut self, read: Read) -> Result<(), Mistake> {
        match read.path.keys().first() {
            None if read.extent == Extent::Presence => {}
            None => {
                let message = "it uses an object as a whole. Name the field that is meant, such as `.metadata.name`";
                return Err(Mistake::on_line(read.line, message));
            }
            Some(key) if self.kind == kinds::NODE && expression::is_derived(key) => {
                let labels = Path::of(&["metadata", "labels"]);
                self.reads.push(Read::whole(labels, read.line));
            }
            Some(_) => self.reads.push(read),
        }
        Ok(())
    }

    /// Each with the line that calls for it. None lies below another.
    pub fn to_ask_for(&self) -> Vec<(Path, u32)> {
        let identity = IDENTITY.map(Path::of);
        let mut wanted = self.listed.clone();
        for read in &self.reads {
            let mut others = self.reads.iter().map(|other| &other.path).chain(&identity);
            // A field is there as soon as anything below it is asked for.
            let is_shown =
                read.extent != Extent::Whole && others.any(|other| read.path.is_above(other));
            let is_narrowed = self.listed.iter().any(|(path, _)| read.path.is_above(path));
            if !is_shown && !is_narrowed {
                wanted.push((read.path.clone(), read.line));
            }
        }
        let comes_anyway = |path: &Path| {
            identity.iter().any(|given| given.contains(path))
                || wanted.iter().any(|(other, _)| other.is_above(path))
        };
        let needed = wanted.iter().filter(|(path, _)| !comes_anyway(path));
        needed.cloned().collect()
    }

    /// Whether no expression can tell two objects apart.
    pub fn are_alike(&self, one: Object, other: Object) -> bool {
        let (one, other) = (one.get(""), other.get(""));
        let mut reads = self.reads.iter();
        reads.all(|read| read.path.is_alike_in(one, other))
    }

    pub fn are_templated(&self, object: Object) -> bool {
        let mut values = self
            .paths(Extent::Whole)
            .flat_map(|(path, _)| path.values_in(object.get("")));
        placeholders::may_be_in(object) && values.any(placeholders::are_in)
    }

    /// A map would have been cut down to nothing, and a loop over it would pass without a turn.
    pub fn require_lists(&self, object: Object) -> Result<(), NotRun> {
        for (path, line) in self.paths(Extent::Items) {
            if path.is_map_in(object.get("")) {
                let cause = "a loop over a map takes its keys, and those have no fields";
                let failure = Failure::new(line, cause.into());
                return Err(NotRun::failed(failure.on(object, 0)));
            }
        }
        Ok(())
    }

    fn paths(&self, extent: Extent) -> impl Iterator<Item = (&Path, u32)> {
        let reads = self.reads.iter().filter(move |read| read.extent == extent);
        reads.map(|read| (&read.path, read.line))
    }
}
