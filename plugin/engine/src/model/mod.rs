//! What passes between the engine and a policy, in the form of the newest interface.
//!
//! `wit/` explains each field.

/// Declares an enum whose variants are the same words in JSON, YAML and text.
macro_rules! word_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),*
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $word),* })
            }
        }
    };
}

mod effect;
mod finding;
mod input;
mod manifest;

pub use effect::*;
pub use finding::*;
pub use input::*;
pub use manifest::*;
