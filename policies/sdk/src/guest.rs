//! Binds a [`Policy`] to the component's exports.

use crate::loaded::Loaded;
use crate::{Json, Policy, interface};
use std::marker::PhantomData;
use std::sync::OnceLock;

#[allow(unsafe_code)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit/v1.1",
        world: "policy",
        pub_export_macro: true,
        additional_derives: [PartialEq, Eq, Hash],
    });
}

/// Makes the given `fn() -> Policy` the policy of this component. It adds nothing to a native build.
///
/// A component that interprets policies writes `export_policy!(from_definition = FUNCTION)`, with a
/// `fn(Option<&str>) -> Result<Policy, String>` that is given the text of one.
#[macro_export]
macro_rules! export_policy {
    (from_definition = $policy:expr) => {
        #[cfg(target_arch = "wasm32")]
        #[allow(unsafe_code)]
        const _: () = {
            struct Provider;
            impl $crate::Provider for Provider {
                fn policy(
                    definition: ::core::option::Option<&str>,
                ) -> ::core::result::Result<$crate::Policy, ::std::string::String> {
                    ($policy)(definition)
                }
            }
            type Guest = $crate::Exported<Provider>;
    $crate::bindings::export!(Guest with_types_in $crate::bindings);
        };
    };
    ($policy:path) => {
        $crate::export_policy!(
            from_definition =
                |definition| $crate::refuse_definition(definition).map(|()| $policy())
        );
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
    fn policy(definition: Option<&str>) -> Result<Policy, String>;
}

pub fn refuse_definition(definition: Option<&str>) -> Result<(), String> {
    match definition {
        Some(_) => Err("this module is a policy of its own, and takes no definition".into()),
        None => Ok(()),
    }
}

pub struct Exported<P>(PhantomData<P>);

static LOADED: OnceLock<Loaded> = OnceLock::new();

fn loaded() -> Result<&'static Loaded, String> {
    LOADED.get().ok_or_else(|| "nothing has been loaded".into())
}

impl<P: Provider> Exported<P> {
    fn start(definition: Option<String>) -> Result<Policy, String> {
        // Without WASI a panic is a bare trap, so its message has to be carried out.
        std::panic::set_hook(Box::new(|panic| log(&panic.to_string())));
        P::policy(definition.as_deref())
    }
}

impl<P: Provider> bindings::exports::noderoles::policy::guest::Guest for Exported<P> {
    fn describe(
        definition: Option<String>,
        settings: Option<String>,
    ) -> Result<interface::Manifest, String> {
        let settings = settings.map_or(Ok(Json::Null), Json::parse)?;
        Ok(Self::start(definition)?.following(settings)?.describe())
    }

    fn load(definition: Option<String>, input: interface::Input) -> Result<(), String> {
        let loaded = Loaded::new(Self::start(definition)?, input)?;
        LOADED
            .set(loaded)
            .map_err(|_| "a cluster has been loaded already".into())
    }

    fn check(state: interface::State) -> Result<interface::Outcome, String> {
        Ok(loaded()?.check(state))
    }

    fn facts(state: interface::State) -> Result<Vec<interface::Fact>, String> {
        loaded()?.facts(state)
    }

    fn explain(
        state: interface::State,
        subjects: String,
    ) -> Result<interface::Explanation, String> {
        loaded()?.explain(state, subjects)
    }

    fn effects(step: interface::Step) -> Result<interface::Consequences, String> {
        loaded()?.effects(step)
    }
}
