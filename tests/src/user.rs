//! Someone with an empty home folder, a shell, and the installed plugin on PATH.

use crate::{assets, checkout};
use serde_json::Value;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::{env, fs};
use tempfile::TempDir;

/// What would let the developer's own set-up into a test.
const NOT_INHERITED: [&str; 13] = [
    "CARGO_TARGET_DIR",
    "CLICOLOR",
    "CLICOLOR_FORCE",
    "COLUMNS",
    "DOCKER_CONFIG",
    "KUBECONFIG",
    "KUBERNETES_SERVICE_HOST",
    "NO_COLOR",
    "REGISTRY_AUTH_FILE",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "XDG_STATE_HOME",
];

pub struct User {
    home: TempDir,
    variables: Vec<(&'static str, OsString)>,
    /// How they call the plugin.
    pub plugin: &'static str,
}

/// Their home is also the working directory, with links to `fixtures` and `modules`.
impl Default for User {
    fn default() -> Self {
        let home = TempDir::new().unwrap();
        std::os::unix::fs::symlink(
            checkout().join("tests/fixtures"),
            home.path().join("fixtures"),
        )
        .unwrap();
        std::os::unix::fs::symlink(assets().join("modules"), home.path().join("modules")).unwrap();
        let path = format!(
            "{}:{}",
            assets().join("bin").display(),
            env::var("PATH").unwrap()
        );
        let variables = vec![
            ("HOME", home.path().into()),
            ("PATH", path.into()),
            ("XDG_CACHE_HOME", assets().join("cache").into()),
            ("NO_PROXY", "127.0.0.1,localhost".into()),
            ("CHECKOUT", checkout().into()),
        ];
        Self {
            home,
            variables,
            plugin: "oc-noderoles",
        }
    }
}

impl User {
    pub fn set(&mut self, variable: &'static str, value: impl Into<OsString>) {
        self.variables.push((variable, value.into()));
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn command(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command
            .args(["-euo", "pipefail", "-c", script])
            .current_dir(self.home.path())
            .stdin(Stdio::null());
        for variable in NOT_INHERITED {
            command.env_remove(variable);
        }
        // cargo describes this crate to it. A build that saw that would take its own cache for stale.
        let is_about_this_crate =
            |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
        for (variable, _) in
            env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_about_this_crate))
        {
            command.env_remove(variable);
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn shell(&self, script: &str) -> Run {
        Run::new(script, self.command(script).output().unwrap())
    }

    /// Runs a script that has to succeed.
    #[track_caller]
    pub fn does(&self, script: &str) -> Run {
        self.shell(script).exits(0)
    }

    /// Runs the plugin.
    pub fn run(&self, arguments: &str) -> Run {
        self.shell(&format!("{} {arguments}", self.plugin))
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} -o json")).json()
    }
}

pub struct Run {
    script: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn new(script: &str, output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        let run = Self {
            script: script.into(),
            code: output.status.code(),
            stdout,
            stderr,
        };
        assert!(!run.stderr.contains("thread 'main'"), "it panicked: {run}");
        run
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "expected `{text}` in: {self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "did not expect {text:?} in: {self}"
        );
        self
    }

    /// It gave up with one message, and no report.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        let errors = self
            .stderr
            .lines()
            .filter(|line| line.starts_with("error:"))
            .count();
        assert!(
            errors == 1 && self.stdout.is_empty(),
            "expected one error and nothing else: {self}"
        );
        self.exits(2).says(text)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{error}: {self}"),
        }
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self {
            script,
            code,
            stdout,
            stderr,
        } = self;
        write!(
            f,
            "\n$ {script}\nexit: {code:?}\n--- stdout\n{stdout:.6000}\n--- stderr\n{stderr:.6000}"
        )
    }
}
