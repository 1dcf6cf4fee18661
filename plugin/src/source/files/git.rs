//! Asks git about a repository, without touching its working tree or its index.

use super::{Inputs, folders};
use crate::source::paths;
use anyhow::{Context, Result, bail, ensure};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use walkdir::WalkDir;

pub struct Repository {
    root: PathBuf,
}

impl Repository {
    pub fn around(path: &Path) -> Result<Self> {
        let path = resolved(path)?;
        let folder = path.ancestors().find(|folder| folder.is_dir());
        let inside = Self {
            root: folder.unwrap_or(&path).into(),
        };
        let root = inside.git(&["rev-parse", "--show-toplevel"], None)?;
        Ok(Self {
            root: resolved(Path::new(root.trim_end_matches('\n')))?,
        })
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        let found = self.git(
            &["rev-parse", "--verify", "--end-of-options", &commit],
            None,
        );
        Some(found.ok()?.trim().into())
    }

    pub fn has_in_its_history(&self, commit: &str) -> bool {
        let answer = self.git(&["merge-base", "--is-ancestor", commit, "HEAD"], None);
        answer.is_ok()
    }

    /// Unlike `git archive`, a checkout has the files that are marked `export-ignore` too.
    pub fn check_out(&self, commit: &str, tree: &Path) -> Result<()> {
        let index = tree.with_file_name("index");
        std::fs::create_dir(tree)?;
        self.git(&["read-tree", commit], Some(&index))?;
        let prefix = format!("--prefix={}/", tree.display());
        self.git(&["checkout-index", "--all", &prefix], Some(&index))?;
        Ok(())
    }

    /// One that a checkout has outside of `read`, and the working tree lacks.
    pub fn vanished_manifest(&self, tree: &Path, read: &Inputs) -> Option<String> {
        let is_read = |file: &Path| read.all().any(|path| file.starts_with(path));
        for entry in WalkDir::new(tree).sort_by_file_name().into_iter().flatten() {
            let inside = entry.path().strip_prefix(tree).ok()?;
            if folders::is_named_as_a_manifest(inside)
                && !is_read(entry.path())
                && !self.root.join(inside).exists()
            {
                return Some(paths::display(inside));
            }
        }
        None
    }

    pub fn path_inside(&self, path: &Path) -> Result<PathBuf> {
        ensure!(
            path != Path::new("-"),
            "stdin has no earlier revision. Give --base a file"
        );
        let whole = resolved(path)?;
        let inside = whole.strip_prefix(&self.root).ok();
        let outside = || {
            format!(
                "{} is not in the repository {}",
                path.display(),
                self.root.display()
            )
        };
        Ok(inside.with_context(outside)?.into())
    }

    pub fn require_no_submodule(&self, commit: &str, inside: &Path) -> Result<()> {
        let below = Path::new(".").join(inside);
        let arguments = [
            "ls-tree".as_ref(),
            "-r".as_ref(),
            commit.as_ref(),
            "--".as_ref(),
            below.as_os_str(),
        ];
        let listing = self.git::<&OsStr>(&arguments, None)?;
        if let Some(line) = listing.lines().find(|line| line.starts_with("160000 ")) {
            let (_, submodule) = line.split_once('\t').unwrap_or_default();
            bail!(
                "{submodule} is a submodule, whose files the revision lacks. Check the base out, and give its path"
            );
        }
        Ok(())
    }

    fn git<Word: AsRef<OsStr>>(&self, arguments: &[Word], index: Option<&Path>) -> Result<String> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.root).stdin(Stdio::null());
        // Each of these would run a program, write into the repository, or leave files out.
        for setting in [
            "hooksPath=/dev/null",
            "fsmonitor=false",
            "splitIndex=false",
            "sparseCheckout=false",
        ] {
            command.args(["-c", &format!("core.{setting}")]);
        }
        // On Windows, a checkout in a temporary folder may pass the usual limit on paths.
        command.args(["-c", "core.longpaths=true"]);
        command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
        let output = command.args(arguments).output().context("cannot run git")?;
        let message = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "git says: {}",
            message.lines().next().unwrap_or("nothing")
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// Absolute and without links, also if its end is not there.
fn resolved(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path)?;
    let there = whole
        .ancestors()
        .find(|part| part.exists())
        .unwrap_or(&whole);
    let mut resolved = dunce::canonicalize(there)?;
    resolved.extend(whole.strip_prefix(there)?);
    Ok(resolved)
}
