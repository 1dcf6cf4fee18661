//! Compiles a component to native code for some system. `plugin/build.rs` runs it for a release.

use anyhow::{Context, Result, bail};
use std::{env, fs};
use wasmtime::Engine;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [target, input, output] = &arguments[..] else {
        bail!("usage: noderoles-precompile TARGET COMPONENT OUTPUT");
    };
    let component = fs::read(input).with_context(|| format!("cannot read {input}"))?;
    let mut config = noderoles_codegen::config(target.contains("-windows-"));
    // With a target named, the code uses only what each of its processors has.
    config.target(target)?;
    let native = Engine::new(&config)?.precompile_component(&component)?;
    fs::write(output, native).with_context(|| format!("cannot write {output}"))
}
