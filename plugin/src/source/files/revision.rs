//! The two sides of `--base`.

use super::git::Repository;
use super::{Folders, Inputs, render};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::reading::Unexamined;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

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
        if !repository.has_in_its_history(commit) {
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
    if head.kustomization.is_some() && render::file_in(&path).is_some() {
        Inputs::of_kustomization(path)
    } else {
        Inputs::of_paths(&[path])
    }
}
