//! A set of nodes, one bit each.

/// Some of the nodes of a [`NodeIndex`](crate::NodeIndex).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSet(Vec<u64>);

impl NodeSet {
    pub(crate) fn new(node_count: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(vec![0; node_count.div_ceil(64)]);
        for position in members {
            set.insert(position);
        }
        set
    }

    pub(crate) fn insert(&mut self, position: usize) {
        self.0[position / 64] |= 1 << (position % 64);
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = usize> {
        let occupied = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        occupied.flat_map(|(index, word)| {
            (0..64)
                .filter(move |bit| (word >> bit) & 1 == 1)
                .map(move |bit| index * 64 + bit)
        })
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// Keeps the nodes that are also in the other set.
    pub fn keep(&mut self, other: &Self) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours &= theirs;
        }
    }

    pub fn remove(&mut self, other: &Self) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours &= !theirs;
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours |= theirs;
        }
    }
}
