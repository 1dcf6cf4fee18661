//! Binds a [`Policy`] to the component's exports.

use crate::{Policy, wire};
use std::marker::PhantomData;

#[allow(unsafe_code)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit/v1.0",
        world: "policy",
        pub_export_macro: true,
        additional_derives: [PartialEq, Eq, Hash],
    });
}

/// Makes the given `fn() -> Policy` the policy of this component. It adds nothing to a native build.
#[macro_export]
macro_rules! export_policy {
    ($policy:path) => {
        #[cfg(target_arch = "wasm32")]
        #[allow(unsafe_code)]
        const _: () = {
            struct Provider;
            impl $crate::Provider for Provider {
                fn policy() -> $crate::Policy {
                    $policy()
                }
            }
            type Guest = $crate::Exported<Provider>;
    $crate::bindings::export!(Guest with_types_in $crate::bindings);
        };
    };
}

/// Writes a line for the policy's author: `-v` and `policy test` show it.
pub fn log(message: &str) {
    if cfg!(target_arch = "wasm32") {
        bindings::noderoles::policy::host::log(message);
    } else {
        eprintln!("{message}");
    }
}

pub trait Provider {
    fn policy() -> Policy;
}

pub struct Exported<P>(PhantomData<P>);

impl<P: Provider> Exported<P> {
    fn start() -> Policy {
        // Without WASI a panic is a bare trap, so its message has to be carried out.
        std::panic::set_hook(Box::new(|panic| log(&panic.to_string())));
        P::policy()
    }
}

impl<P: Provider> bindings::exports::noderoles::policy::guest::Guest for Exported<P> {
    fn describe() -> wire::Manifest {
        Self::start().manifest()
    }

    fn check(input: wire::Input) -> Result<wire::Outcome, String> {
        Self::start().run_check(input)
    }

    fn facts(input: wire::Input) -> Result<Vec<wire::Fact>, String> {
        Self::start().run_facts(input)
    }

    fn effects(before: wire::Input, after: wire::Input) -> Result<wire::Consequences, String> {
        Self::start().run_effects(before, after)
    }
}
