//! A set of nodes, one bit each.

/// Some of the nodes of a [`NodeIndex`](crate::NodeIndex).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSet(Vec<Word>);

/// The members among 64 neighbouring nodes. A set holds its words in order, and no empty one, so a small set is
/// small in a cluster of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Word {
    index: usize,
    bits: u64,
}

impl NodeSet {
    pub(crate) fn new(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(Vec::new());
        for position in members {
            set.insert(position);
        }
        set
    }

    pub(crate) fn insert(&mut self, position: usize) {
        self.add_word(Word {
            index: position / 64,
            bits: 1 << (position % 64),
        });
    }

    fn add_word(&mut self, word: Word) {
        match self.find(word.index) {
            Ok(place) => self.0[place].bits |= word.bits,
            Err(place) => self.0.insert(place, word),
        }
    }

    fn find(&self, index: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&index, |word| word.index)
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|word| {
            (0..64)
                .filter(move |bit| (word.bits >> bit) & 1 == 1)
                .map(move |bit| word.index * 64 + bit)
        })
    }

    pub fn len(&self) -> usize {
        let counts = self.0.iter().map(|word| word.bits.count_ones() as usize);
        counts.sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps the nodes that are also in the other set.
    pub fn keep(&mut self, other: &Self) {
        *self = self.shared_with(other);
    }

    pub(crate) fn shared_with(&self, other: &Self) -> Self {
        if other.0.len() < self.0.len() {
            return other.shared_with(self);
        }
        let shared = |word: &Word| {
            let theirs = other.0[other.find(word.index).ok()?];
            let bits = word.bits & theirs.bits;
            (bits != 0).then_some(Word { bits, ..theirs })
        };
        Self(self.0.iter().filter_map(shared).collect())
    }

    pub fn remove(&mut self, other: &Self) {
        for theirs in &other.0 {
            if let Ok(place) = self.find(theirs.index) {
                self.0[place].bits &= !theirs.bits;
            }
        }
        self.0.retain(|word| word.bits != 0);
    }

    pub fn add(&mut self, other: &Self) {
        for &word in &other.0 {
            self.add_word(word);
        }
    }
}
