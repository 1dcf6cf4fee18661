//! Typed views of objects. Each derefs to [`Object`](crate::Object), and names the fields that its methods read.

/// Declares a `Copy` wrapper around the objects of one kind.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident $(of $kind:expr)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub $crate::Object);

        $(impl $name {
            /// Those that were read, or why none were.
            pub fn all(cluster: &$crate::Cluster) -> Result<Vec<Self>, $crate::NotRun> {
                Ok(cluster.objects($kind)?.iter().copied().map(Self).collect())
            }

            /// Those that were read, for a rule that can do without them.
            pub fn seen(cluster: &$crate::Cluster) -> Vec<Self> {
                Self::all(cluster).unwrap_or_default()
            }
        })?

        impl std::ops::Deref for $name {
            type Target = $crate::Object;

            fn deref(&self) -> &$crate::Object {
                &self.0
            }
        }

        impl From<$name> for $crate::ObjectRef {
            fn from(view: $name) -> Self {
                view.0.into()
            }
        }
    };
}

mod install_config;
mod machine;
mod machine_set;
mod node;
mod pool;
mod provider_spec;
mod workload;

pub use install_config::{InstallConfig, InstallPool};
pub use machine::Machine;
pub use machine_set::{ControlPlaneMachineSet, MachineSet};
pub use node::Node;
pub use pool::{Pool, RenderedConfig};
pub use provider_spec::ProviderSpec;
pub use workload::Workload;

const MACHINE_API_NAMESPACE: &str = "openshift-machine-api";
