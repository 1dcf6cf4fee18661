//! Servers that end with the test run, however that ends.

use std::fs::File;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Daemon(Child);

impl Daemon {
    /// Runs in `folder`, and logs to a file there.
    pub fn start(folder: &Path, command_line: &str) -> Self {
        let program = command_line.split(' ').next().unwrap();
        let log = File::create(folder.join(program).with_extension("log")).unwrap();
        Self::supervise(
            &format!("{command_line} & read -r _; kill -9 $!; wait"),
            |shell| {
                shell
                    .current_dir(folder)
                    .stdout(log.try_clone().unwrap())
                    .stderr(log);
            },
        )
    }

    /// Removes a folder once the daemons in it have had time to go. A `static` is never dropped.
    pub fn sweeper(folder: &Path) -> Self {
        Self::supervise("read -r _; sleep 1; rm -rf \"$1\"", |shell| {
            shell
                .arg("sweeper")
                .arg(folder)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
        })
    }

    /// The script waits for its stdin to close, which it also does if this process is killed.
    fn supervise(script: &str, configure: impl FnOnce(&mut Command)) -> Self {
        let mut shell = Command::new("sh");
        configure(shell.args(["-c", script]).stdin(Stdio::piped()));
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        Self(shell.spawn().unwrap())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

pub fn free_ports<const N: usize>() -> [u16; N] {
    [(); N]
        .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
        .map(|held| held.local_addr().unwrap().port())
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(
            start.elapsed() < Duration::from_secs(180),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(50));
    }
}
