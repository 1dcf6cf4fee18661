//! The plugin, under the name that `oc` looks for first.

fn main() -> std::process::ExitCode {
    oc_noderoles::main()
}
