//! Turns YAML and JSON text into cut-down objects. Files and the live cluster both come through here.

mod chunks;
pub mod client_output;
mod collector;
mod cut;
mod document;
mod fields;
mod found;
mod insights;
mod json;
mod kustomization;
mod mentions;
mod mistakes;
mod pod_logs;
mod recognise;
mod repeated_keys;
mod unopened;
mod wrappers;
mod yaml;

pub use chunks::not_utf8;
pub use collector::Collector;
pub use found::Found;
pub use insights::{config_map_of, insights_root};
pub use json::{continue_token, parse as json};
pub use kustomization::{Kustomization, NAMES as KUSTOMIZATION_NAMES};
pub use mentions::kinds_named_in;
pub use noderoles_yaml::SyntaxError;
pub use repeated_keys::settle as settle_repeated_keys;
pub use unopened::CHART_FILE;
pub use wrappers::names_a_wrapper;
pub use yaml::{parse as yaml, to_value as yaml_value, to_value_as_sent as yaml_as_sent};

fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// serde_json's message without the position that it appends, which counts from the start of a fragment.
fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ") {
        Some((cause, _)) => cause.to_owned(),
        None => message,
    }
}
