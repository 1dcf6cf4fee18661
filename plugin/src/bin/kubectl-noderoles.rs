//! The same plugin for `kubectl`, as `cargo install` makes no links.

fn main() -> std::process::ExitCode {
    oc_noderoles::main()
}
