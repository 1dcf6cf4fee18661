//! The clusters that tests start from.

use noderoles_sdk::testing::Fixture;
use std::fs;
use std::path::Path;

/// Relative to the policy's crate, where Cargo runs its tests. Findings quote the paths of files,
/// and must read the same in every checkout.
pub const FIXTURES: &str = "../../tests/fixtures";
pub const DEMO: &str = "../demo";

/// A day after the fixtures' Machines were made.
pub const NOW: &str = "2026-01-06T10:00:00Z";

/// A file or folder, at the time that it states or else at [`NOW`].
pub fn load(path: &str) -> Fixture {
    let fixture = Fixture::load(path);
    if Path::new(path).join("timestamp").exists() {
        fixture
    } else {
        fixture.at(NOW)
    }
}

/// A healthy cluster, as files.
pub fn files(shape: &str) -> Fixture {
    load(&format!("{FIXTURES}/healthy/{shape}.yaml"))
}

pub fn live(shape: &str) -> Fixture {
    files(shape).live()
}

/// Such as `windows-no-role/faulty`.
pub fn founding(twin: &str) -> Fixture {
    load(&format!("{FIXTURES}/founding/{twin}"))
}

pub fn demo() -> Fixture {
    load(DEMO)
}

/// The names of what a folder holds, sorted. Hidden files are an editor's or the system's.
pub fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut names: Vec<_> = entries
        .map(|entry| entry.expect("the folder can be listed").file_name())
        .map(|name| name.to_string_lossy().into_owned())
        .filter(|name| !name.starts_with('.'))
        .collect();
    names.sort();
    names
}
