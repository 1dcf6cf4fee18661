//! Stage 3: compiles components and calls them within limits.

mod cache;
mod instance;
mod interface;
mod v1_0;

pub use interface::*;

use crate::{runtime, terminal};
use anyhow::{Context, Result, anyhow, bail, ensure};
use cache::Cache;
use instance::{Guest, OutOfMemory};
use std::borrow::Cow;
use std::time::{Duration, Instant};
use wasmtime::component::{Component, Linker};
use wasmtime::{Config, Engine, Store, Trap};

/// The newest interface that this plugin speaks.
pub const INTERFACE: &str = v1_0::VERSION;
pub const MAX_MODULE_BYTES: u64 = 64 << 20;

const EXPORT_PREFIX: &str = "noderoles:policy/guest@";
const TICK: Duration = Duration::from_millis(20);

// Each limit has a base, and grows with the input so that it fits a cluster of any size.
const BASE_TIME: Duration = Duration::from_secs(10);
const INPUT_BYTES_PER_SECOND: usize = 1 << 20;
const BASE_MEMORY: usize = 256 << 20;
const MEMORY_PER_INPUT_BYTE: usize = 16;
const BASE_RESULTS: usize = 10_000;
const RESULTS_PER_OBJECT: usize = 20;

const LOG_LINES_IN_ERROR: usize = 8;

pub struct Sandbox {
    engine: Engine,
    linker: Linker<Guest>,
    cache: Option<Cache>,
    time_limit: Option<Duration>,
}

impl Sandbox {
    pub fn new(time_limit: Option<Duration>) -> Result<Self> {
        let engine = Engine::new(
            Config::new()
                .epoch_interruption(true)
                .wasm_backtrace_max_frames(None)
                .generate_address_map(false),
        )?;
        let ticking = engine.weak();
        std::thread::spawn(move || {
            while ticking.upgrade().inspect(Engine::increment_epoch).is_some() {
                std::thread::sleep(TICK);
            }
        });
        let mut linker = Linker::new(&engine);
        wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
        v1_0::link(&mut linker)?;
        Ok(Self {
            cache: Cache::open(&engine),
            engine,
            linker,
            time_limit,
        })
    }

    /// Fails if the bytes are no policy at all. `digest` must be theirs. They are asked for only if the cache lacks them.
    pub fn compile<'a>(
        &self,
        digest: &str,
        bytes: impl FnOnce() -> Result<Cow<'a, [u8]>>,
    ) -> Result<Compiled> {
        let component = match self.cache.as_ref().map(|cache| cache.load(digest)) {
            Some(Ok(component)) => component,
            _ => self.compile_afresh(&bytes()?, digest)?,
        };
        let shape = component.component_type();
        let version = shape
            .exports(&self.engine)
            .find_map(|(name, _)| name.strip_prefix(EXPORT_PREFIX).map(str::to_owned));
        let version = version.context("it does not export the interface noderoles:policy/guest")?;
        Ok(Compiled { component, version })
    }

    fn compile_afresh(&self, bytes: &[u8], digest: &str) -> Result<Component> {
        match bytes.get(..8) {
            Some([0, b'a', b's', b'm', 1, 0, 0, 0]) => {
                bail!("it is a core module, not a component; `policy build` makes one")
            }
            Some([0, b'a', b's', b'm', ..]) => {}
            _ => bail!("it is not WebAssembly"),
        }
        let start = Instant::now();
        let component = Component::new(&self.engine, bytes)
            .map_err(|error| anyhow!("{}", error.root_cause()))?;
        terminal::trace(format_args!("compiled {digest} in {:.0?}", start.elapsed()));
        if let Some(Err(error)) = self
            .cache
            .as_ref()
            .map(|cache| cache.store(digest, &component))
        {
            terminal::trace(format_args!("not cached: {error:#}"));
        }
        Ok(component)
    }

    /// The one place that picks an interface version.
    pub fn link(&self, compiled: &Compiled) -> Result<Module> {
        let version = compiled
            .version
            .rsplit_once('.')
            .map_or("", |(release, _patch)| release);
        ensure!(
            version == v1_0::VERSION,
            "it is built for interface {version}, and this plugin speaks {INTERFACE}. Upgrade the plugin"
        );
        let linked = self
            .linker
            .instantiate_pre(&compiled.component)
            .map_err(|error| anyhow!("the sandbox lacks what it imports: {error}"))?;
        Ok(Module {
            exports: v1_0::Exports::new(linked)?,
            engine: self.engine.clone(),
            time_limit: self.time_limit,
            interface: v1_0::VERSION,
        })
    }
}

pub struct Compiled {
    component: Component,
    version: String,
}

/// A policy's code, ready to run. Each call gets a fresh instance.
pub struct Module {
    exports: v1_0::Exports,
    engine: Engine,
    time_limit: Option<Duration>,
    pub interface: &'static str,
}

impl Module {
    pub fn describe(&self) -> Result<Manifest> {
        self.call("a manifest", &Scale::default(), async |store| {
            self.exports.describe(store).await
        })
    }

    pub fn check(&self, manifest: &Manifest, input: Input) -> Result<Outcome> {
        let scale = Scale::of(&[&input]);
        let outcome = self.call(&manifest.name, &scale, async |store| {
            self.exports.check(store, manifest, input).await
        })?;
        scale
            .admit(outcome.findings.len() + outcome.not_run.len(), "findings")
            .map(|()| outcome)
    }

    pub fn facts(&self, manifest: &Manifest, input: Input) -> Result<Vec<Fact>> {
        let scale = Scale::of(&[&input]);
        let facts = self.call(&manifest.name, &scale, async |store| {
            self.exports.facts(store, input).await
        })?;
        scale.admit(facts.len(), "facts").map(|()| facts)
    }

    pub fn effects(
        &self,
        manifest: &Manifest,
        before: Input,
        after: Input,
    ) -> Result<Consequences> {
        let scale = Scale::of(&[&before, &after]);
        let answer = self.call(&manifest.name, &scale, async |store| {
            self.exports.effects(store, before, after).await
        })?;
        scale
            .admit(answer.effects.len() + answer.reactions.len(), "effects")
            .map(|()| answer)
    }

    fn call<T>(
        &self,
        label: &str,
        scale: &Scale,
        call: impl AsyncFnOnce(&mut Store<Guest>) -> Result<T>,
    ) -> Result<T> {
        let limit = self.time_limit.unwrap_or(
            BASE_TIME + Duration::from_secs((scale.bytes / INPUT_BYTES_PER_SECOND) as u64),
        );
        let mut store = Guest::store(
            &self.engine,
            BASE_MEMORY + MEMORY_PER_INPUT_BYTE * scale.bytes,
            scale.time,
        );
        let start = Instant::now();
        let outcome =
            runtime::get().block_on(async { tokio::time::timeout(limit, call(&mut store)).await });
        let log = store.data().log_lines();
        log.iter()
            .for_each(|line| terminal::policy_log(format_args!("{label}: {line}")));
        if scale.bytes > 0 {
            terminal::trace(format_args!(
                "{label} took {:.1?} for {} objects, {} bytes",
                start.elapsed(),
                scale.objects,
                scale.bytes
            ));
        }
        let cause = match outcome {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) => explain(&error),
            Err(_) => format!("it went past its time limit of {limit:?}"),
        };
        let last_words = log[log.len().saturating_sub(LOG_LINES_IN_ERROR)..]
            .iter()
            .map(|line| format!("\n| {line}"));
        bail!("{cause}{}", last_words.collect::<String>())
    }
}

fn explain(error: &anyhow::Error) -> String {
    let cause = error.root_cause();
    match error.downcast_ref::<Trap>().or(cause.downcast_ref()) {
        Some(Trap::StackOverflow) => "it overflowed its stack".into(),
        Some(Trap::UnreachableCodeReached) => "it crashed".into(),
        Some(trap) => format!("it crashed ({trap})"),
        None if cause.is::<OutOfMemory>() => cause.to_string(),
        None => format!("{error:#}"),
    }
}

/// The size of a call's input.
#[derive(Default)]
struct Scale {
    bytes: usize,
    objects: usize,
    time: i64,
}

impl Scale {
    fn of(inputs: &[&Input]) -> Self {
        Self {
            bytes: inputs
                .iter()
                .flat_map(|input| &input.collections)
                .map(|(_, json)| json.len())
                .sum(),
            objects: inputs.iter().map(|input| input.object_count).sum(),
            time: inputs.first().map_or(0, |input| input.time),
        }
    }

    fn admit(&self, count: usize, what: &str) -> Result<()> {
        let limit = BASE_RESULTS + RESULTS_PER_OBJECT * self.objects;
        ensure!(
            count <= limit,
            "it gave {count} {what}, past its limit of {limit}"
        );
        Ok(())
    }
}
