//! Variables, and the fields of objects that their values come from.

use crate::path::Path;

/// Where a variable's values come from.
#[derive(Clone, Copy)]
pub enum Root {
    Subject,
    Lookup(usize),
    Settings,
}

pub enum Shape {
    One,
    List,
    /// A map of lists.
    Groups,
}

#[derive(Clone)]
pub struct Read {
    pub path: Path,
    pub extent: Extent,
    pub line: u32,
}

impl Read {
    pub fn whole(path: Path, line: u32) -> Self {
        Self {
            path,
            extent: Extent::Whole,
            line,
        }
    }
}

/// How much of a field matters.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// Only whether it is there.
    Presence,
    /// Some fields of its items, which are reads of their own. It has to be a list.
    Items,
}

#[derive(Clone)]
pub struct Variable {
    pub(super) name: String,
    pub(super) origins: Vec<Origin>,
}

impl Variable {
    pub fn new(name: &str, root: Root, shape: Shape) -> Self {
        let wrappers = match shape {
            Shape::One => vec![],
            Shape::List => vec![Wrapper::List],
            Shape::Groups => vec![Wrapper::List, Wrapper::Map],
        };
        let origin = Origin {
            root,
            path: Path::default(),
            wrappers,
            node: 0,
            of_loop: None,
        };
        Self::bound(name, vec![origin])
    }

    pub(super) fn bound(name: &str, origins: Vec<Origin>) -> Self {
        Self {
            name: name.into(),
            origins,
        }
    }
}

/// A field that a value may be, or may hold. Optionals make no difference.
#[derive(Clone)]
pub(super) struct Origin {
    pub root: Root,
    pub path: Path,
    /// The collections around it that are not of the object, the outermost last.
    pub wrappers: Vec<Wrapper>,
    /// Of the expression that names it.
    pub node: u64,
    /// It is the variable of this loop in `Finder::open_loops`.
    pub of_loop: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    List,
    Map,
}

impl Origin {
    pub fn outermost(&self) -> Option<Wrapper> {
        self.wrappers.last().copied()
    }

    pub fn unwrapped(mut self) -> Self {
        self.wrappers.pop();
        self
    }
}
