//! The little of the shell's language that a runbook may use.

use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;

pub type Variables = BTreeMap<String, String>;

pub struct Pipeline {
    pub line: usize,
    pub commands: Vec<Command>,
}

/// Pipelines that are joined by `&&`.
pub struct List {
    pub pipelines: Vec<Pipeline>,
    /// Whether `|| true` follows it.
    pub may_fail: bool,
}

#[derive(Default)]
pub struct Command {
    pub words: Vec<Word>,
    pub input: Option<Input>,
    /// The file that stdout goes to, and whether it is appended to.
    pub output: Option<(Word, bool)>,
}

pub enum Input {
    File(Word),
    HereDocument { first_line: usize, body: Word },
}

#[derive(Clone, Default)]
pub struct Word(pub Vec<Piece>);

#[derive(Clone)]
pub enum Piece {
    Quoted(char),
    Bare(char),
    Variable {
        name: String,
        is_quoted: bool,
    },
    /// The quotes of `""`, which make a word of nothing.
    Nothing,
}

impl Word {
    /// Its characters up to the first that is quoted or comes from a variable.
    pub fn bare_start(&self) -> String {
        let bare = |piece: &Piece| match piece {
            Piece::Bare(c) => Some(*c),
            _ => None,
        };
        self.0.iter().map_while(bare).collect()
    }

    /// The name and the value, if it is `NAME=value`.
    pub fn assignment(&self) -> Option<(String, Self)> {
        let start = self.bare_start();
        let (name, _) = start.split_once('=')?;
        let is_name = name.starts_with(starts_a_name) && name.chars().all(is_in_a_name);
        is_name.then(|| (name.into(), Self(self.0[name.len() + 1..].into())))
    }

    /// As the value of a variable or the body of a here-document, where nothing is split.
    pub fn text(&self, variables: &Variables) -> Result<String> {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Quoted(c) | Piece::Bare(c) => text.push(*c),
                Piece::Variable { name, .. } => text += value_of(name, variables)?,
                Piece::Nothing => {}
            }
        }
        Ok(text)
    }

    /// As arguments. A variable outside quotes is split at its spaces.
    pub fn arguments(&self, variables: &Variables) -> Result<Vec<String>> {
        let mut pieces = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Variable {
                    name,
                    is_quoted: false,
                } => pieces.extend(value_of(name, variables)?.chars().map(Piece::Bare)),
                other => pieces.push(other.clone()),
            }
        }
        let is_space = |piece: &Piece| matches!(piece, Piece::Bare(' ' | '\t' | '\n'));
        let mut arguments = Vec::new();
        for part in pieces.split(is_space).filter(|part| !part.is_empty()) {
            require_no_pattern(part)?;
            arguments.push(Self(part.into()).text(variables)?);
        }
        Ok(arguments)
    }
}

pub fn starts_a_name(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}

pub fn is_in_a_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn value_of<'a>(name: &str, variables: &'a Variables) -> Result<&'a str> {
    let value = variables.get(name).map(String::as_str);
    value.with_context(|| format!("the script does not set ${name}, so its value is unknown"))
}

fn require_no_pattern(pieces: &[Piece]) -> Result<()> {
    let has = |wanted: char| {
        pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Bare(c) if *c == wanted))
    };
    if matches!(pieces.first(), Some(Piece::Bare('~'))) {
        bail!("`~` cannot be followed. Write the path out");
    }
    let is_range = pieces
        .windows(2)
        .any(|pair| matches!(pair, [Piece::Bare('.'), Piece::Bare('.')]));
    let has_alternatives = has('{') && (has(',') || is_range);
    ensure!(
        !(has('*') || has('?') || has('[') || has_alternatives),
        "the shell would expand a pattern here. Write the words out, or put them in quotes"
    );
    Ok(())
}
