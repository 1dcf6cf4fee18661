//! Cuts a runbook into pipelines. What it does not understand is an error, never a guess.

use super::pasted;
use super::syntax::{Command, Input, List, Piece, Pipeline, Word, is_in_a_name, starts_a_name};
use anyhow::{Context, Result, bail, ensure};

const SUBSTITUTION: &str =
    "the output of a command, in `$(...)` or backticks, cannot be known. Write it out";

pub struct Lexer<'a> {
    rest: &'a str,
    pub line: usize,
    pub remarks: Vec<(usize, &'static str)>,
    /// Whether the last command stood behind a prompt, so that its output may follow.
    had_prompt: bool,
    is_at_line_start: bool,
    /// Where the text goes on after the here-documents of this line.
    after_documents: Option<(&'a str, usize)>,
}

impl<'a> Lexer<'a> {
    /// Lines end in `\n` alone.
    pub fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            line: 1,
            remarks: Vec::new(),
            had_prompt: false,
            is_at_line_start: true,
            after_documents: None,
        }
    }

    pub fn next_list(&mut self) -> Result<Option<List>> {
        self.skip_to_command();
        if self.rest.is_empty() {
            return Ok(None);
        }
        let mut pipelines = vec![self.pipeline()?];
        while self.take("&&") {
            self.skip_to_continuation();
            pipelines.push(self.pipeline()?);
        }
        let mut may_fail = false;
        if self.take("||") {
            self.skip_to_continuation();
            let fallback = self.command()?.words[0].bare_start();
            ensure!(
                matches!(fallback.as_str(), "true" | ":" | "exit")
                    && !self.rest.starts_with(['|', '&']),
                "what follows `||` runs only after a failure, which cannot be followed"
            );
            may_fail = fallback != "exit";
        }
        ensure!(
            !self.rest.starts_with('&'),
            "a command in the background has no place in the order"
        );
        self.take(";");
        Ok(Some(List {
            pipelines,
            may_fail,
        }))
    }

    fn pipeline(&mut self) -> Result<Pipeline> {
        let line = self.line;
        let mut commands = vec![self.command()?];
        while !self.rest.starts_with("||") && self.take("|") {
            self.skip_to_continuation();
            commands.push(self.command()?);
        }
        Ok(Pipeline { line, commands })
    }

    fn take(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        self.line += usize::from(c == '\n');
        Some(c)
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    fn skip(&mut self, length: usize) {
        self.rest = &self.rest[length..];
    }

    fn end_line(&mut self) -> bool {
        if !self.rest.starts_with('\n') {
            return false;
        }
        self.next_char();
        if let Some((rest, line)) = self.after_documents.take() {
            self.rest = rest;
            self.line = line;
        }
        true
    }

    fn skip_second_prompt(&mut self) {
        if self.had_prompt {
            self.take("> ");
        }
    }

    /// Spaces, continued lines, and a comment up to its end.
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t']);
            if !self.take("\\\n") {
                break;
            }
            self.line += 1;
            self.skip_second_prompt();
        }
        if self.rest.starts_with('#') {
            self.skip(self.rest_of_line().len());
        }
    }

    /// After `|` or `&&`, the command may stand on a later line.
    fn skip_to_continuation(&mut self) {
        self.skip_blanks();
        while self.end_line() {
            self.skip_second_prompt();
            self.skip_blanks();
        }
    }

    fn skip_to_command(&mut self) {
        let mut is_in_output = false;
        loop {
            if std::mem::take(&mut self.is_at_line_start) {
                self.start_line(&mut is_in_output);
            }
            self.skip_blanks();
            self.is_at_line_start = self.end_line();
            if !self.is_at_line_start {
                return;
            }
        }
    }

    /// Passes over a prompt, or over a line that a command before it has printed.
    fn start_line(&mut self, is_in_output: &mut bool) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let line = self.rest_of_line();
        if let Some(command) = pasted::after_prompt(line) {
            self.skip(line.len() - command.len());
            self.had_prompt = true;
        } else if let Some(comment) = line.strip_prefix('#') {
            let first_word = comment.split_whitespace().next().unwrap_or_default();
            if self.had_prompt && pasted::is_client(first_word) {
                self.remarks.push((
                    self.line,
                    "this is taken for a comment, and not for root's prompt",
                ));
            }
        } else if self.had_prompt && !line.is_empty() && !pasted::names_a_client(line) {
            if !std::mem::replace(is_in_output, true) {
                self.remarks.push((
                    self.line,
                    "what follows has no prompt, so it is taken for output",
                ));
            }
            self.skip(line.len());
        }
    }

    fn command(&mut self) -> Result<Command> {
        let mut command = Command::default();
        loop {
            self.skip_blanks();
            if self.rest.is_empty()
                || (self.rest.starts_with(['\n', ';', '|', '&']) && !self.rest.starts_with("&>"))
            {
                break;
            }
            if !self.redirection(&mut command)? {
                command.words.push(self.word()?);
            }
        }
        ensure!(!command.words.is_empty(), "a command is missing");
        Ok(command)
    }

    /// Says whether there was one.
    fn redirection(&mut self, command: &mut Command) -> Result<bool> {
        if self.rest.starts_with('<')
            && let Some(placeholder) = pasted::placeholder(self.rest)
        {
            bail!("`{placeholder}` is a placeholder or a callout. Fill it in, or take it out");
        }
        if ["2>&1", "1>&2", ">&2"].iter().any(|sign| self.take(sign)) {
            return Ok(true);
        }
        if self.take("<<<") {
            let first_line = self.line;
            let body = self.operand()?;
            command.input = Some(Input::HereDocument { first_line, body });
        } else if self.take("<<") {
            command.input = Some(self.here_document()?);
        } else if self.take("<") {
            command.input = Some(Input::File(self.operand()?));
        } else if self.take("2>>") || self.take("2>") {
            self.operand()?;
        } else if let Some(sign) = [">>", ">", "&>>", "&>", "1>>", "1>"]
            .iter()
            .find(|sign| self.take(sign))
        {
            command.output = Some((self.operand()?, sign.ends_with(">>")));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn operand(&mut self) -> Result<Word> {
        self.skip_blanks();
        let word = self.word()?;
        ensure!(!word.0.is_empty(), "a redirection leads nowhere");
        Ok(word)
    }

    fn word(&mut self) -> Result<Word> {
        let mut pieces = Vec::new();
        while !self
            .rest
            .starts_with([' ', '\t', '\n', ';', '|', '&', '<', '>'])
        {
            match self.next_char() {
                None => break,
                Some('(' | ')') => bail!("a subshell or a function cannot be followed"),
                Some('`') => bail!(SUBSTITUTION),
                Some('\'') => pieces.extend(self.single_quoted()?),
                Some('"') => pieces.extend(self.expanded_until(Some('"'))?),
                Some('$') => pieces.push(self.after_dollar(false)?),
                Some('\\') => pieces.extend(self.escaped()?),
                Some(
                    c @ ('\u{a0}' | '\u{2013}' | '\u{2014}' | '\u{2018}' | '\u{2019}' | '\u{201c}'
                    | '\u{201d}'),
                ) => {
                    bail!(
                        "`{c}` ({}) is a typesetter's sign, which a shell takes for a letter",
                        c.escape_unicode()
                    )
                }
                Some(c) => pieces.push(Piece::Bare(c)),
            }
        }
        Ok(Word(pieces))
    }

    fn escaped(&mut self) -> Result<Option<Piece>> {
        let after = self.rest_of_line();
        let is_loose = after.trim().is_empty() || after.trim_start().starts_with(['<', '#']);
        ensure!(
            !(is_loose && after.starts_with([' ', '\t'])),
            "a `\\` continues a line only if nothing follows it, not even a space"
        );
        Ok(self.next_char().filter(|c| *c != '\n').map(Piece::Quoted))
    }

    fn single_quoted(&mut self) -> Result<Vec<Piece>> {
        let (text, rest) = self
            .rest
            .split_once('\'')
            .context("a quote is never closed")?;
        self.line += text.matches('\n').count();
        self.rest = rest;
        Ok(text
            .chars()
            .map(Piece::Quoted)
            .chain([Piece::Nothing])
            .collect())
    }

    /// Text in which only `$`, backticks and `\` mean anything. Without `end`, it is all that is left.
    fn expanded_until(&mut self, end: Option<char>) -> Result<Vec<Piece>> {
        let first_line = self.line;
        let mut pieces = vec![Piece::Nothing];
        loop {
            match self.next_char() {
                c if c == end => return Ok(pieces),
                None => {
                    self.line = first_line;
                    bail!("a quote is never closed");
                }
                Some('`') => bail!(SUBSTITUTION),
                Some('$') => pieces.push(self.after_dollar(true)?),
                Some('\\')
                    if self
                        .rest
                        .starts_with(|c| "$`\\\n".contains(c) || Some(c) == end) =>
                {
                    pieces.extend(self.next_char().filter(|c| *c != '\n').map(Piece::Quoted));
                }
                Some(c) => pieces.push(Piece::Quoted(c)),
            }
        }
    }

    fn after_dollar(&mut self, is_quoted: bool) -> Result<Piece> {
        ensure!(!self.rest.starts_with('('), SUBSTITUTION);
        ensure!(
            is_quoted || !self.rest.starts_with(['\'', '"']),
            "`$'...'` cannot be followed"
        );
        let has_braces = self.take("{");
        let length = match self.rest.chars().next() {
            Some(c) if starts_a_name(c) => self
                .rest
                .find(|c| !is_in_a_name(c))
                .unwrap_or(self.rest.len()),
            Some(c) if c.is_ascii_digit() || "@*#?$!-".contains(c) => 1,
            _ if has_braces => 0,
            _ => return Ok(Piece::Quoted('$')),
        };
        let name = self.rest[..length].into();
        self.skip(length);
        ensure!(
            !has_braces || self.take("}"),
            "of `${{...}}`, only a plain name can be followed"
        );
        Ok(Piece::Variable { name, is_quoted })
    }

    fn here_document(&mut self) -> Result<Input> {
        let strips_tabs = self.take("-");
        let delimiter = self.operand()?;
        let is_literal = delimiter
            .0
            .iter()
            .any(|piece| !matches!(piece, Piece::Bare(_)));
        let delimiter = delimiter.text(&Default::default())?;

        let (mut rest, first_line) = self
            .after_documents
            .unwrap_or_else(|| self.after_this_line());
        let mut body = String::new();
        let is_prompted = self.had_prompt && rest.starts_with('>');
        loop {
            ensure!(
                !rest.is_empty(),
                "the here-document never ends: no line is just `{delimiter}`, without a space around it"
            );
            let (mut line, later) = rest.split_once('\n').unwrap_or((rest, ""));
            rest = later;
            if is_prompted {
                line = pasted::after_second_prompt(line).unwrap_or(line);
            }
            if strips_tabs {
                line = line.trim_start_matches('\t');
            }
            if line == delimiter {
                break;
            }
            body.extend([line, "\n"]);
        }
        self.after_documents = Some((rest, first_line + body.matches('\n').count() + 1));

        let pieces = match is_literal {
            true => body.chars().map(Piece::Quoted).collect(),
            false => {
                let mut inner = Lexer::new(&body);
                let pieces = inner.expanded_until(None);
                pieces.inspect_err(|_| self.line = first_line + inner.line - 1)?
            }
        };
        let body = Word(pieces);
        Ok(Input::HereDocument { first_line, body })
    }

    /// The text after this line and those that continue it, and the number of its first line.
    fn after_this_line(&self) -> (&'a str, usize) {
        let mut rest = self.rest;
        let mut number = self.line;
        loop {
            let (line, later) = rest.split_once('\n').unwrap_or((rest, ""));
            rest = later;
            number += 1;
            if !line.ends_with('\\') {
                return (rest, number);
            }
        }
    }
}
