//! All talk with the user: data on stdout; warnings, progress and questions on stderr.

use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use indicatif::{MultiProgress, ProgressBar, ProgressState, ProgressStyle};
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const BLUE: Style = AnsiColor::Blue.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// A quick read shows no progress at all.
const QUIET_START: Duration = Duration::from_millis(500);

static VERBOSE: AtomicBool = AtomicBool::new(false);
static POLICY_LOGS: AtomicBool = AtomicBool::new(false);
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn set_verbose(verbose: bool) {
    VERBOSE.store(verbose, Ordering::Relaxed);
}

pub fn is_verbose() -> bool {
    VERBOSE.load(Ordering::Relaxed)
}

pub fn show_policy_logs() {
    POLICY_LOGS.store(true, Ordering::Relaxed);
}

/// Characters that steer a terminal or reorder what it shows.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Text from a cluster, a file or a policy as one line that can only be read.
pub fn plain(text: impl Display) -> String {
    let mut shown = String::new();
    for c in text.to_string().chars() {
        if is_unsafe(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
    }
    shown
}

/// The same, with line breaks kept.
pub fn plain_lines(text: impl Display) -> String {
    text.to_string()
        .lines()
        .map(plain)
        .collect::<Vec<_>>()
        .join("\n")
}

/// One word for a POSIX shell.
pub fn quote(word: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "-_./=:,@+".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_bare) {
        word.into()
    } else if word.contains(is_unsafe) {
        let escape = |byte: u8| {
            if byte.is_ascii_alphanumeric() {
                char::from(byte).into()
            } else {
                format!("\\x{byte:02x}")
            }
        };
        format!("$'{}'", word.bytes().map(escape).collect::<String>())
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(text))
}

/// Writes to stdout, with colour only where it is wanted. A reader that has gone away is no error, so that the exit
/// code keeps its meaning and a plan is never left half applied because of it.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout();
    let written = BARS.suspend(|| {
        stdout.write_all(text.as_bytes())?;
        stdout.flush()
    });
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::anyhow!("cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}

/// Writes text that is already fit to be shown to stderr.
pub fn tell(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = BARS.suspend(|| anstream::stderr().write_all(text.as_bytes()));
}

fn tagged(style: Style, tag: &str, message: impl Display) {
    tell(&format!(
        "{} {}\n",
        paint(style, tag),
        plain_lines(message).replace('\n', "\n  ")
    ));
}

pub fn error(message: impl Display) {
    tagged(RED, "error:", message);
}

pub fn warn(message: impl Display) {
    tagged(YELLOW, "warning:", message);
}

/// Shown with `-v`.
pub fn trace(message: impl Display) {
    if is_verbose() {
        tagged(DIM, "trace:", message);
    }
}

/// Shown with `-v`, and to a policy's author.
pub fn policy_log(message: impl Display) {
    if is_verbose() || POLICY_LOGS.load(Ordering::Relaxed) {
        tagged(DIM, "log:", message);
    }
}

/// Asks a yes-or-no question. `flag` is how to answer it without a terminal.
pub fn confirm(question: &str, flag: &str) -> Result<bool> {
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to ask on, so nothing was changed. Add {flag} to go ahead"
    );
    tell(&format!("{} [y/N] ", paint(BOLD, question)));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// A running count on stderr, if that is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(activity: impl Display, unit: &'static str) -> Self {
        if !io::stderr().is_terminal() {
            return Self(ProgressBar::hidden());
        }
        let activity = plain(activity);
        let status = move |state: &ProgressState, line: &mut dyn fmt::Write| {
            if state.elapsed() >= QUIET_START {
                let _ = write!(
                    line,
                    "{activity}: {} {unit}, {}s",
                    state.pos(),
                    state.elapsed().as_secs()
                );
            }
        };
        let style = ProgressStyle::with_template("{status}")
            .expect("the template is valid")
            .with_key("status", status);
        let bar = BARS.add(ProgressBar::no_length().with_style(style));
        bar.enable_steady_tick(Duration::from_millis(200));
        Self(bar)
    }

    pub fn advance(&self, count: usize) {
        self.0.inc(count as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn bash_reads_back_every_quoted_word() {
        for word in [
            "a=b",
            "",
            "it's",
            "$(date) `date` *",
            "a b\nc\u{1b}[0m\u{202e}f",
            "~",
            "{\"a\":[1]}",
        ] {
            let quoted = quote(word);
            assert!(!quoted.contains(is_unsafe));
            let output = std::process::Command::new("bash")
                .args(["-c", &format!("printf %s {quoted}")])
                .output()
                .unwrap();
            assert_eq!(output.stdout, word.as_bytes());
        }
    }
}
