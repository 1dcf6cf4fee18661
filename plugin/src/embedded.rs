//! The built-in policies, the interpreter, the demo cluster and what `policy new` writes. See `build.rs`.

pub struct Component {
    pub digest: &'static str,
    pub wasm: &'static [u8],
    /// Only a release has it.
    pub native: Option<&'static [u8]>,
}

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub fn native_code(digest: &str) -> Option<&'static [u8]> {
    let mut components = POLICIES.iter().chain([&INTERPRETER]);
    components.find(|one| one.digest == digest)?.native
}
