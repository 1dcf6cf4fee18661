//! The flags that choose a source and the policies.

use crate::policy::PolicyFlags;
use crate::source::files::Inputs;
use crate::source::live::ConnectionFlags;
use crate::source::paths;
use clap::Args;
use std::path::PathBuf;

#[derive(Args, Clone, Default)]
pub struct SessionFlags {
    /// Read these files, folders or archives instead of a cluster; - is stdin
    #[arg(short = 'f', long, value_name = "PATH", help_heading = "Source")]
    pub from: Vec<PathBuf>,
    /// Read what `oc kustomize` renders of this folder. For `check`, several are several clusters
    #[arg(
        short = 'k',
        long,
        alias = "kustomize",
        value_name = "DIR",
        help_heading = "Source"
    )]
    pub from_kustomize: Vec<PathBuf>,
    /// Read a small built-in cluster with typical faults
    #[arg(long, conflicts_with_all = ["from", "from_kustomize"], help_heading = "Source")]
    pub demo: bool,
    /// Merge these objects over the source, as `oc apply` would, and let controllers react
    #[arg(long, value_name = "PATH", help_heading = "Source")]
    pub with: Vec<PathBuf>,
    #[command(flatten)]
    pub policies: PolicyFlags,
    /// Waive the findings in this file, which `check --write-baseline` wrote
    #[arg(long, value_name = "FILE", help_heading = "Policies")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub connection: ConnectionFlags,
}

impl SessionFlags {
    pub fn is_offline(&self) -> bool {
        self.demo || !self.from.is_empty() || !self.from_kustomize.is_empty()
    }

    pub fn inputs(&self) -> Inputs {
        Inputs {
            paths: self.from.clone(),
            kustomization: self.from_kustomize.first().cloned(),
            ..Inputs::default()
        }
    }

    /// These flags once for each `-k`.
    pub fn for_each_kustomization(&self) -> impl Iterator<Item = Self> {
        self.from_kustomize.iter().map(|folder| Self {
            from_kustomize: vec![folder.clone()],
            ..self.clone()
        })
    }

    /// The words that choose the same files and policies again.
    pub fn words(&self) -> Vec<String> {
        let policies = &self.policies;
        let mut words = Vec::new();
        if self.demo {
            words.push("--demo".into());
        }
        if policies.no_builtin {
            words.push("--no-builtin".into());
        }
        for (flag, files) in [
            ("-f", &self.from[..]),
            ("-k", &self.from_kustomize),
            ("--with", &self.with),
            ("--config", policies.config.as_slice()),
            ("--baseline", self.baseline.as_slice()),
        ] {
            for path in files {
                words.extend(flag_with_value(flag, &paths::display(path)));
            }
        }
        for (flag, values) in [
            ("--policy", &policies.policy),
            ("--select", &policies.select),
            ("--ignore", &policies.ignore),
            ("--set", &policies.set),
        ] {
            for value in values {
                words.extend(flag_with_value(flag, value));
            }
        }
        words
    }
}

/// A value that starts with a dash is joined to its flag, so that it is not taken for another.
fn flag_with_value(flag: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') && value != "-" {
        vec![format!("{flag}={value}")]
    } else {
        vec![flag.into(), value.into()]
    }
}
