//! All that a running policy can touch: capped memory, a log, and a WASI with nothing in it.

use std::fmt;
use std::time::Duration;
use wasmtime::component::ResourceTable;
use wasmtime::{Engine, ResourceLimiter, Store};
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxView, WasiView};

const MAX_LOG_BYTES: usize = 1 << 20;
const MAX_MESSAGE_BYTES: usize = 4096;
const MAX_LINE_CHARACTERS: usize = 1000;
const MAX_TABLE_ELEMENTS: usize = 1_000_000;
const MAX_INSTANCES: usize = 200;

pub struct Guest {
    wasi: WasiCtx,
    resources: ResourceTable,
    printed: MemoryOutputPipe,
    /// How much of `printed` has been shown.
    shown_bytes: usize,
    logged: String,
    memory_limit: usize,
    memory_used: usize,
}

impl Guest {
    pub fn store(engine: &Engine, time: i64) -> Store<Self> {
        let printed = MemoryOutputPipe::new(MAX_LOG_BYTES);
        let clock = StoppedClock(Duration::from_secs(time.max(0).unsigned_abs()));
        let wasi = WasiCtx::builder()
            .stdout(printed.clone())
            .stderr(printed.clone())
            .wall_clock(clock)
            .monotonic_clock(clock)
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .max_random_size(1 << 20)
            .build();
        let guest = Self {
            wasi,
            resources: ResourceTable::new(),
            printed,
            logged: String::new(),
            shown_bytes: 0,
            memory_limit: 0,
            memory_used: 0,
        };
        let mut store = Store::new(engine, guest);
        store.limiter(|guest| guest);
        // Yielding at each tick lets one timeout stop a loop and a sleep alike.
        store.epoch_deadline_async_yield_and_update(1);
        store
    }

    /// The limit never falls, as the memory of an instance never shrinks.
    pub fn allow_memory(&mut self, bytes: usize) {
        self.memory_limit = self.memory_limit.max(bytes);
    }

    /// Of its memory, or of the room for what it prints.
    pub fn has_used_half(&self) -> bool {
        self.memory_used > self.memory_limit / 2 || self.shown_bytes > MAX_LOG_BYTES / 2
    }

    /// The latest lines are kept: a panic's message comes last.
    pub fn record(&mut self, message: &str) {
        if self.logged.len() > MAX_LOG_BYTES {
            let older_half = self.logged.ceil_char_boundary(MAX_LOG_BYTES / 2);
            self.logged.drain(..older_half);
        }
        self.logged += &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)];
        self.logged.push('\n');
    }

    /// What it has logged or printed since this was last asked.
    pub fn take_log_lines(&mut self) -> Vec<String> {
        let printed = self.printed.contents();
        let mut text = std::mem::take(&mut self.logged);
        text += &String::from_utf8_lossy(&printed[self.shown_bytes..]);
        self.shown_bytes = printed.len();
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        lines
            .map(|line| format!("{line:.MAX_LINE_CHARACTERS$}"))
            .collect()
    }

    /// Memories and tables share one budget, however many a component has.
    fn charge(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.memory_used = self.memory_used.saturating_add(bytes);
        if self.memory_used > self.memory_limit {
            return Err(OutOfMemory(self.memory_limit).into());
        }
        Ok(true)
    }
}

#[derive(Debug)]
pub struct OutOfMemory(usize);

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it went past its memory limit of {} MiB", self.0 >> 20)
    }
}

impl std::error::Error for OutOfMemory {}

impl ResourceLimiter for Guest {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.charge(desired.saturating_sub(current))
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(desired <= MAX_TABLE_ELEMENTS
            && self.charge(desired.saturating_sub(current) * size_of::<usize>())?)
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES
    }
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView {
            ctx: &mut self.wasi,
            table: &mut self.resources,
        }
    }
}

/// Always shows the time of the snapshot.
#[derive(Clone, Copy)]
struct StoppedClock(Duration);

impl HostWallClock for StoppedClock {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn now(&self) -> Duration {
        self.0
    }
}

impl HostMonotonicClock for StoppedClock {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        0
    }
}
