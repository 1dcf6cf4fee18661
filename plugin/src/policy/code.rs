//! A policy's bytes, known by their digest.

use crate::sandbox::MAX_MODULE_BYTES;
use crate::{digest, embedded};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// A WebAssembly component.
    #[default]
    Module,
    /// A text in YAML, for the interpreter.
    Definition,
}

impl Form {
    pub fn of_file(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let is_yaml = YAML_EXTENSIONS
            .iter()
            .any(|yaml| extension.eq_ignore_ascii_case(yaml));
        if is_yaml {
            Self::Definition
        } else {
            Self::Module
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Module => "wasm",
            Self::Definition => "yaml",
        }
    }
}

pub const YAML_EXTENSIONS: [&str; 2] = ["yaml", "yml"];

pub struct Code {
    pub form: Form,
    pub digest: String,
    place: Place,
}

enum Place {
    Memory(Cow<'static, [u8]>),
    /// Read again only if the module is not in the cache. Keeping a large one in memory would slow every start.
    File(PathBuf),
}

impl Code {
    pub fn of(form: Form, bytes: Vec<u8>) -> Self {
        Self {
            form,
            digest: digest::of_module(&bytes),
            place: Place::Memory(bytes.into()),
        }
    }

    pub fn embedded(component: &embedded::Component) -> Self {
        Self {
            form: Form::Module,
            digest: component.digest.into(),
            place: Place::Memory(component.wasm.into()),
        }
    }

    pub fn in_file(path: &Path) -> Result<Self> {
        let form = Form::of_file(path);
        // A definition is never cached, and a pipe can be read only once.
        if form == Form::Definition || !path.is_file() {
            return Ok(Self::of(form, read(path)?));
        }
        let mut digest = digest::OfModule::default();
        copy(path, &mut digest).with_context(|| unreadable(path))?;
        Ok(Self {
            form,
            digest: digest.finish(),
            place: Place::File(path.into()),
        })
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.place {
            Place::Memory(bytes) => Ok(bytes.as_ref().into()),
            Place::File(path) => {
                let bytes = read(path)?;
                ensure!(
                    digest::of_module(&bytes) == self.digest,
                    "{} changed while it was read",
                    path.display()
                );
                Ok(bytes.into())
            }
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    copy(path, &mut bytes).with_context(|| unreadable(path))?;
    Ok(bytes)
}

fn copy(path: &Path, sink: &mut impl Write) -> Result<()> {
    let limited = File::open(path)?.take(MAX_MODULE_BYTES + 1);
    let mut reader = BufReader::with_capacity(1 << 17, limited);
    let length = io::copy(&mut reader, sink)?;
    ensure!(
        length <= MAX_MODULE_BYTES,
        "it is larger than the limit of {} MiB",
        MAX_MODULE_BYTES >> 20
    );
    Ok(())
}

fn unreadable(path: &Path) -> String {
    format!("cannot read the policy {}", path.display())
}
