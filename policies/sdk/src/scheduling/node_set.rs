//! A set of nodes, one bit each.

/// Some of the nodes of a [`NodeIndex`](crate::NodeIndex).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeSet(Vec<Word>);

/// The members among 64 neighbouring nodes. A set holds its words in order, and no empty one, so a small set is
/// small in a cluster of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Word {
    index: usize,
    bits: u64,
}

impl Word {
    fn of(position: usize) -> Self {
        Self {
            index: position / 64,
            bits: 1 << (position % 64),
        }
    }

    fn first(self) -> usize {
        self.index * 64 + self.bits.trailing_zeros() as usize
    }
}

impl NodeSet {
    /// From the nodes' positions in their index.
    pub fn new(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(Vec::new());
        for position in members {
            set.insert(position);
        }
        set
    }

    pub fn insert(&mut self, position: usize) {
        self.add_word(Word::of(position));
    }

    pub fn discard(&mut self, position: usize) {
        let word = Word::of(position);
        let Ok(place) = self.find(word.index) else {
            return;
        };
        self.0[place].bits &= !word.bits;
        if self.0[place].bits == 0 {
            self.0.remove(place);
        }
    }

    pub fn contains(&self, position: usize) -> bool {
        let word = Word::of(position);
        self.find(word.index)
            .is_ok_and(|place| self.0[place].bits & word.bits != 0)
    }

    /// The first member at or after a position or, failing that, the first of all.
    pub fn next_around(&self, position: usize) -> Option<usize> {
        let start = Word::of(position);
        let place = self.0.partition_point(|word| word.index < start.index);
        for &word in self.0[place..].iter().take(2) {
            let passed = if word.index == start.index {
                start.bits - 1
            } else {
                0
            };
            let bits = word.bits & !passed;
            if bits != 0 {
                return Some(Word { bits, ..word }.first());
            }
        }
        self.0.first().map(|word| word.first())
    }

    fn add_word(&mut self, word: Word) {
        match self.find(word.index) {
            Ok(place) => self.0[place].bits |= word.bits,
            Err(place) => self.0.insert(place, word),
        }
    }

    fn find(&self, index: usize) -> Result<usize, usize> {
        // A large set seldom has a gap, so the word is usually where it would be without one.
        let guess = index.wrapping_sub(self.0.first().map_or(0, |first| first.index));
        if self.0.get(guess).is_some_and(|word| word.index == index) {
            return Ok(guess);
        }
        self.0.binary_search_by_key(&index, |word| word.index)
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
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

    pub fn shared_with(&self, other: &Self) -> Self {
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
