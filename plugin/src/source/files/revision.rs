//! The two sides of `--base`. A git revision is read without touching the working tree or the index.

use super::{Folders, Inputs, folders, kustomize};
use crate::source::paths;
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::reading::Unexamined;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;
use walkdir::WalkDir;

pub struct Versions {
    pub base: Inputs,
    pub head: Inputs,
    /// What keeps the two from showing all that is deleted.
    pub doubt: Option<Unexamined>,
    /// Holds the files of a revision.
    _checkout: Option<TempDir>,
}

impl Versions {
    pub fn new(mut base: Inputs, mut head: Inputs) -> Self {
        if head.folders != Folders::Flat {
            head.folders = Folders::Synced;
        }
        base.folders = head.folders;
        Self {
            base,
            head,
            doubt: None,
            _checkout: None,
        }
    }

    /// `base` is a path, or a revision of the repository in which the head lies.
    pub fn of(base: &str, head: Inputs) -> Result<Self> {
        let first = head.all().next();
        let repository = Repository::around(first.map_or(Path::new("."), PathBuf::as_path));
        let commit = repository
            .as_ref()
            .ok()
            .and_then(|repository| repository.commit(base));
        match (Path::new(base).exists(), commit) {
            (true, Some(_)) => {
                bail!("`{base}` is both a path and a git revision. Write `./{base}` or `{base}^0`")
            }
            (true, None) => Ok(Self::new(read_like(&head, base.into()), head)),
            (false, Some(commit)) => Self::of_commit(&repository?, &commit, base, head),
            (false, None) => {
                repository.with_context(|| {
                    format!("there is no path `{base}`, and it can be no git revision")
                })?;
                bail!(
                    "`{base}` is neither a path nor a git revision. A shallow clone may lack it: `git fetch` it"
                )
            }
        }
    }

    fn of_commit(
        repository: &Repository,
        commit: &str,
        name: &str,
        mut head: Inputs,
    ) -> Result<Self> {
        if repository
            .git(&["merge-base", "--is-ancestor", commit, "HEAD"], None)
            .is_err()
        {
            terminal::warn(format_args!(
                "{name} is not known to be part of this checkout. What it has gained since the two parted counts as deleted"
            ));
        }
        let checkout = TempDir::new().context("cannot make a temporary folder")?;
        let tree = checkout.path().join("tree");
        repository
            .check_out(commit, &tree)
            .with_context(|| format!("cannot read {name}"))?;

        // A path that only one side has was added or deleted as a whole.
        let earlier = |path: &PathBuf| -> Result<Option<PathBuf>> {
            let inside = repository.path_inside(path)?;
            repository.require_no_submodule(commit, &inside)?;
            let earlier = Some(tree.join(inside)).filter(|earlier| earlier.exists());
            ensure!(
                earlier.is_some() || path.exists(),
                "there is no {}, here or in {name}",
                path.display()
            );
            Ok(earlier)
        };
        let mut base = Inputs::default();
        for path in &head.paths {
            base.paths.extend(earlier(path)?);
        }
        if let Some(folder) = &head.kustomization
            && let Some(folder) = earlier(folder)?
        {
            base = read_like(&head, folder);
        }
        let mut doubt = None;
        let may_be_moved = base.all().count() < head.all().count();
        if may_be_moved && let Some(file) = repository.vanished_manifest(&tree, &base) {
            let reason = format!(
                "it is gone since {name}, and a path that was named is new. If that was moved, name its old place too"
            );
            doubt = Some(Unexamined::in_file(&file, None, reason));
        }
        base.alias = Some((tree, format!("{name}:.").into()));
        head.paths.retain(|path| path.exists());
        head.kustomization.take_if(|folder| !folder.exists());
        Ok(Self {
            doubt,
            _checkout: Some(checkout),
            ..Self::new(base, head)
        })
    }
}

/// It is rendered if the head is, unless it has no kustomization.
fn read_like(head: &Inputs, path: PathBuf) -> Inputs {
    if head.kustomization.is_some() && kustomize::file_in(&path).is_some() {
        Inputs::of_kustomization(path)
    } else {
        Inputs::of_paths(&[path])
    }
}

struct Repository {
    root: PathBuf,
}

impl Repository {
    fn around(path: &Path) -> Result<Self> {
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

    fn commit(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        let found = self.git(
            &["rev-parse", "--verify", "--end-of-options", &commit],
            None,
        );
        Some(found.ok()?.trim().into())
    }

    /// Unlike `git archive`, a checkout has the files that are marked `export-ignore` too.
    fn check_out(&self, commit: &str, tree: &Path) -> Result<()> {
        let index = tree.with_file_name("index");
        std::fs::create_dir(tree)?;
        self.git(&["read-tree", commit], Some(&index))?;
        let prefix = format!("--prefix={}/", tree.display());
        self.git(&["checkout-index", "--all", &prefix], Some(&index))?;
        Ok(())
    }

    /// One that a checkout has outside of `read`, and the working tree lacks.
    fn vanished_manifest(&self, tree: &Path, read: &Inputs) -> Option<String> {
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

    fn path_inside(&self, path: &Path) -> Result<PathBuf> {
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

    fn require_no_submodule(&self, commit: &str, inside: &Path) -> Result<()> {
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
    let mut resolved = there.canonicalize()?;
    resolved.extend(whole.strip_prefix(there)?);
    Ok(resolved)
}
