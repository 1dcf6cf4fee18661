//! Times commands side by side, and prints ratios against their targets.

use noderoles_tests::User;
use std::ops::RangeBounds;
use std::time::Instant;

pub struct Measured {
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// The peak resident memory of the command's largest process.
    pub mebibytes: f64,
    pub stdout: String,
}

/// Runs the commands in turn, once to warm up and then `rounds` times, and gives each one's median.
pub fn side_by_side<const N: usize>(
    user: &User,
    rounds: usize,
    commands: [(&str, &str); N],
) -> [Measured; N] {
    let mut all = commands.map(|(label, _)| (label, Vec::new()));
    for round in 0..=rounds {
        for ((_, command), (_, runs)) in commands.iter().zip(&mut all) {
            runs.extend(Some(once(user, command)).filter(|_| round > 0));
        }
    }
    all.map(|(label, mut runs): (_, Vec<Measured>)| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let spread = format!(
            "({:.3} to {:.3})",
            runs[0].seconds,
            runs[rounds - 1].seconds
        );
        let median = runs.swap_remove(rounds / 2);
        println!(
            "  {label:<44}{:>8.3} s {spread:<20}{:>6.0} MiB",
            median.seconds, median.mebibytes
        );
        median
    })
}

fn once(user: &User, command: &str) -> Measured {
    user.write("command", command);
    let start = Instant::now();
    let run = user.does("exec time -f '%M %U %S' -o usage bash -euo pipefail command");
    let seconds = start.elapsed().as_secs_f64();
    let usage = user.read("usage");
    let mut figures = usage
        .split_whitespace()
        .map(|figure| figure.parse::<f64>().unwrap());
    Measured {
        seconds,
        mebibytes: figures.next().unwrap() / 1024.0,
        cpu_seconds: figures.sum(),
        stdout: run.stdout,
    }
}

pub fn target(what: &str, value: f64, wanted: impl RangeBounds<f64> + std::fmt::Debug) {
    let verdict = if wanted.contains(&value) {
        "met"
    } else {
        "MISSED"
    };
    println!("  -> {what}: {value:.2} (target {wanted:?}: {verdict})");
}
