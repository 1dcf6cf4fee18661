//! Compiles components, and lets the engine call them within limits.

mod cache;
mod call;
mod guest;
mod meter;
mod v1_0;
mod v1_1;

use crate::{embedded, terminal};
use anyhow::{Context, Result, anyhow, bail, ensure};
use cache::Cache;
use call::Runner;
use guest::Guest;
use noderoles_engine::model::Manifest;
use noderoles_engine::policy::Program;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};
use wasmtime::Engine;
use wasmtime::component::{Component, Linker};

/// The newest interface that this plugin speaks.
pub const INTERFACE: &str = v1_1::VERSION;
pub const MAX_MODULE_BYTES: u64 = 64 << 20;

const EXPORT_PREFIX: &str = "noderoles:policy/guest@";
const WASM_MAGIC: &[u8] = b"\0asm";
const CORE_MODULE_MAGIC: &[u8] = b"\0asm\x01\0\0\0";
const TICK: Duration = Duration::from_millis(20);
/// Under a limit on address space, a policy's memory is moved whenever it has grown by this much.
const ROOM_TO_GROW: u64 = 32 << 20;
const SMALL_GUARD: u64 = 64 << 10;

pub struct Sandbox {
    runner: Runner,
    linker: Linker<Guest>,
    /// Opened at its first use, which the built-in policies of a release never make.
    cache: OnceLock<Option<Cache>>,
    /// By digest. The interpreter is asked for once for each definition, and there may be no cache.
    components: Mutex<HashMap<String, Component>>,
}

pub struct Compiled {
    component: Component,
    digest: String,
    /// Of the interface that it exports, without the patch number.
    version: String,
}

impl Sandbox {
    pub fn new(time_limit: Option<Duration>) -> Result<Self> {
        let mut config = noderoles_codegen::config(cfg!(windows));
        if has_limited_address_space() {
            // By default each instance reserves 4 GiB, which spares its code the bounds checks.
            config
                .memory_reservation(0)
                .memory_reservation_for_growth(ROOM_TO_GROW)
                .memory_guard_size(SMALL_GUARD);
        }
        let engine = Engine::new(&config)?;
        start_ticking(&engine);
        let mut linker = Linker::new(&engine);
        wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
        v1_0::link(&mut linker)?;
        v1_1::link(&mut linker)?;
        Ok(Self {
            cache: OnceLock::new(),
            components: Mutex::default(),
            linker,
            runner: Runner { engine, time_limit },
        })
    }

    /// Fails if the bytes are no policy at all. `digest` must be theirs. They are asked for only if
    /// neither the plugin nor the cache has their native code.
    pub fn compile<'a>(
        &self,
        digest: &str,
        bytes: impl FnOnce() -> Result<Cow<'a, [u8]>>,
    ) -> Result<Compiled> {
        let components = || {
            self.components
                .lock()
                .expect("nothing panics under this lock")
        };
        let known = components().get(digest).cloned();
        let compiled_before = known
            .or_else(|| self.load_embedded(digest))
            .or_else(|| self.cache()?.load(digest).ok());
        let component = match compiled_before {
            Some(component) => component,
            None => self.compile_afresh(&bytes()?, digest)?,
        };
        components().insert(digest.into(), component.clone());
        let version = self.exported_version(&component);
        let version = version.context("it does not export the interface noderoles:policy/guest")?;
        Ok(Compiled {
            component,
            digest: digest.into(),
            version,
        })
    }

    /// It does not fit an engine whose address space is limited.
    fn load_embedded(&self, digest: &str) -> Option<Component> {
        let native = embedded::native_code(digest)?;
        // SAFETY: wasmtime made these bytes when the plugin was built, and they are part of its executable.
        #[allow(unsafe_code)]
        let loaded = unsafe { Component::deserialize(&self.runner.engine, native) };
        let trace = |error: &_| terminal::trace(format_args!("not precompiled: {error:#}"));
        loaded.inspect_err(trace).ok()
    }

    fn cache(&self) -> Option<&Cache> {
        let open = || Cache::open(&self.runner.engine);
        self.cache.get_or_init(open).as_ref()
    }

    fn compile_afresh(&self, bytes: &[u8], digest: &str) -> Result<Component> {
        ensure!(
            bytes.starts_with(WASM_MAGIC),
            "it is not WebAssembly. A policy in YAML needs a name that ends in .yaml"
        );
        ensure!(
            !bytes.starts_with(CORE_MODULE_MAGIC),
            "it is a core module, not a component; `policy build` makes one"
        );
        let start = Instant::now();
        let component = Component::new(&self.runner.engine, bytes);
        let component = component.map_err(|error| anyhow!("{}", error.root_cause()))?;
        terminal::trace(format_args!("compiled {digest} in {:.0?}", start.elapsed()));
        if let Some(cache) = self.cache()
            && let Err(error) = cache.store(digest, &component)
        {
            terminal::trace(format_args!("not cached: {error:#}"));
        }
        Ok(component)
    }

    fn exported_version(&self, component: &Component) -> Option<String> {
        let shape = component.component_type();
        let mut exports = shape.exports(&self.runner.engine);
        let version = exports.find_map(|(name, _)| name.strip_prefix(EXPORT_PREFIX))?;
        let (release, _patch) = version.rsplit_once('.').unwrap_or_default();
        Some(release.into())
    }

    /// Asks a module for its manifest. One that interprets policies is given the text of one as
    /// `definition`. This is the one place that picks an interface version.
    pub fn open(
        &self,
        compiled: Compiled,
        definition: Option<String>,
    ) -> Result<(Manifest, Program)> {
        let runner = self.runner.clone();
        let link = || {
            let linked = self.linker.instantiate_pre(&compiled.component);
            linked.map_err(|error| anyhow!("the sandbox lacks what it imports: {error}"))
        };
        let digest = compiled.digest.clone();
        match compiled.version.as_str() {
            v1_0::VERSION => {
                let (manifest, start) = v1_0::open(link()?, runner)?;
                let program = Program {
                    interface: v1_0::VERSION,
                    digest,
                    start,
                    describe_with: None,
                };
                Ok((manifest, program))
            }
            v1_1::VERSION => v1_1::open(link()?, runner, definition, digest),
            other => bail!(
                "it is built for interface {other}, and this plugin speaks {INTERFACE}. Upgrade the plugin"
            ),
        }
    }
}

/// As by `ulimit -v`.
#[cfg(unix)]
fn has_limited_address_space() -> bool {
    use rustix::process::{Resource, getrlimit};
    getrlimit(Resource::As).current.is_some()
}

#[cfg(not(unix))]
fn has_limited_address_space() -> bool {
    false
}

/// A running policy yields at each tick, which lets its time limit stop it.
fn start_ticking(engine: &Engine) {
    let engine = engine.weak();
    std::thread::spawn(move || {
        while let Some(engine) = engine.upgrade() {
            engine.increment_epoch();
            std::thread::sleep(TICK);
        }
    });
}
