//! Which pods may run on which nodes.

mod admission;
mod barriers;
mod node_index;
mod node_set;
mod placement;
mod project;
mod prospect;
mod reach;
mod runtime_class;
mod selector;
mod selector_index;
mod taint;

pub use admission::Admission;
pub use node_index::NodeIndex;
pub use node_set::NodeSet;
pub use placement::{Placement, Term};
pub use project::{ProjectSelector, SelectorOrigin};
pub use prospect::Prospect;
pub use reach::Reach;
pub use runtime_class::RuntimeClass;
pub use selector::{Operator, Requirement, Selector};
pub use selector_index::SelectorIndex;
pub use taint::{Taint, Toleration};

/// So few that trying each is cheaper than an index.
const FEW: usize = 16;
