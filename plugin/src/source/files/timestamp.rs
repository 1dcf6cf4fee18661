//! The `timestamp` file of a must-gather.

use super::decode;
use jiff::Timestamp;
use std::io::{self, BufRead, Read};

/// The latest time in a `timestamp` file, which has one line for the start of a dump and one for its end.
pub fn read_time(content: &mut dyn Read) -> Option<Timestamp> {
    let text = decode::to_utf8(content.take(4096));
    let lines = io::BufReader::new(text).lines().map_while(Result::ok);
    lines.filter_map(|line| parse_time(&line)).max()
}

/// Takes RFC 3339, or Go's spelling: `2021-08-03 12:14:13.632016778 +0200 CEST m=+138.3`.
fn parse_time(line: &str) -> Option<Timestamp> {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        [date, time, offset, ..] => format!("{date}T{time}{offset}").parse().ok(),
        _ => line.trim().parse().ok(),
    }
}
