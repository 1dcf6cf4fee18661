//! One call into a policy, within its limits.

use super::guest::{Guest, OutOfMemory};
use super::meter;
use crate::{runtime, terminal};
use anyhow::{Result, bail, ensure};
use noderoles_engine::model::{Consequences, Input, Outcome, State};
use std::ops::Add;
use std::time::{Duration, Instant};
use wasmtime::{Engine, Store, Trap};

// Each limit has a base, and grows with the input so that it fits a cluster of any size.
const BASE_TIME: Duration = Duration::from_secs(10);
const INPUT_BYTES_PER_SECOND: usize = 1 << 20;
const TIME_PER_OBJECT: Duration = Duration::from_millis(1);
const BASE_MEMORY: usize = 256 << 20;
const MEMORY_PER_INPUT_BYTE: usize = 16;
const BASE_ANSWER_BYTES: usize = 64 << 20;
/// Room for a finding with a fix about each object, both in memory and in the answer.
const BYTES_PER_OBJECT: usize = 64 << 10;
const BASE_RESULTS: usize = 10_000;
const RESULTS_PER_OBJECT: usize = 20;

const LOG_LINES_IN_ERROR: usize = 8;

/// How much a policy is given.
#[derive(Clone, Copy, Default)]
pub struct Size {
    bytes: usize,
    objects: usize,
}

impl Size {
    pub fn of_input(input: &Input) -> Self {
        let collections = || input.collections.iter();
        Self {
            bytes: collections().map(|collection| collection.json.len()).sum(),
            objects: collections().map(|collection| collection.spans.len()).sum(),
        }
    }

    pub fn of_state(state: &State) -> Self {
        let splices = state.iter().flat_map(|delta| &delta.splices);
        let objects = splices.filter_map(|splice| splice.inserts.as_ref());
        Self {
            bytes: objects.clone().map(String::len).sum(),
            objects: objects.count(),
        }
    }

    fn time_limit(self) -> Duration {
        let for_bytes = Duration::from_secs((self.bytes / INPUT_BYTES_PER_SECOND) as u64);
        BASE_TIME + for_bytes + TIME_PER_OBJECT * self.objects as u32
    }

    fn memory_limit(self) -> usize {
        BASE_MEMORY + MEMORY_PER_INPUT_BYTE * self.bytes + BYTES_PER_OBJECT * self.objects
    }

    fn answer_limit(self) -> usize {
        BASE_ANSWER_BYTES + BYTES_PER_OBJECT * self.objects
    }

    pub fn admit_outcome(self, outcome: &Outcome) -> Result<()> {
        self.admit(outcome.findings.len() + outcome.not_run.len(), "findings")
    }

    pub fn admit_consequences(self, answer: &Consequences) -> Result<()> {
        self.admit(answer.findings.len(), "findings")?;
        self.admit(answer.harmless.len(), "harmless changes")?;
        let rows = answer.summary.iter().flat_map(|summary| &summary.rows);
        self.admit(rows.map(|row| row.len().max(1)).sum(), "cells of a table")?;
        self.admit(answer.effects.len() + answer.reactions.len(), "effects")
    }

    pub fn admit(self, count: usize, what: &str) -> Result<()> {
        let limit = BASE_RESULTS + RESULTS_PER_OBJECT * self.objects;
        ensure!(
            count <= limit,
            "it gave {count} {what}, past its limit of {limit}"
        );
        Ok(())
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            objects: self.objects + other.objects,
        }
    }
}

/// What a call is, for the user who asks for timings.
pub struct Call<'a> {
    pub policy: &'a str,
    pub function: &'static str,
    pub size: Size,
}

impl Call<'_> {
    /// The policy has no name until this call has returned.
    pub const DESCRIBE: Call<'static> = Call {
        policy: "a manifest",
        function: "describe",
        size: Size {
            bytes: 0,
            objects: 0,
        },
    };
}

#[derive(Clone)]
pub struct Runner {
    pub engine: Engine,
    /// The user's, in place of one that grows with the input.
    pub time_limit: Option<Duration>,
}

impl Runner {
    /// `time` is what the policy's clock shows.
    pub fn store(&self, time: i64) -> Store<Guest> {
        Guest::store(&self.engine, time)
    }

    pub fn run<T>(
        &self,
        store: &mut Store<Guest>,
        call: &Call,
        work: impl AsyncFnOnce(&mut Store<Guest>) -> Result<T>,
    ) -> Result<T> {
        let Call {
            policy,
            function,
            size,
        } = call;
        let time_limit = self.time_limit.unwrap_or(size.time_limit());
        store.data_mut().allow_memory(size.memory_limit());
        store.set_hostcall_fuel(size.answer_limit());

        let start = Instant::now();
        let outcome = runtime::get().block_on(meter::within(time_limit, work(store)));
        let log = store.data_mut().take_log_lines();
        for line in &log {
            terminal::policy_log(format_args!("{policy}: {line}"));
        }
        if size.bytes > 0 {
            let Size { bytes, objects } = size;
            let elapsed = start.elapsed();
            terminal::trace(format_args!(
                "{policy} took {elapsed:.1?} for {function}, on {objects} objects, {bytes} bytes"
            ));
        }
        let mut message = match outcome {
            Some(Ok(value)) => return Ok(value),
            Some(Err(error)) => explain(&error),
            None => format!("it went past its time limit of {time_limit:?}"),
        };
        for line in &log[log.len().saturating_sub(LOG_LINES_IN_ERROR)..] {
            message += &format!("\n| {line}");
        }
        bail!(message)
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
