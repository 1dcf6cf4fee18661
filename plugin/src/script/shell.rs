//! Follows pipelines as a shell would, and collects the `oc` commands that change something.

use super::oc_line::{Meaning, OcLine};
use super::syntax::{Command, Input, List, Pipeline, Variables, Word};
use super::{ScriptStep, pasted};
use crate::oc::Workspace;
use crate::source::files::StandIn;
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::snapshot::Demand;
use std::path::Path;

/// They change neither the cluster nor a file, and start no other program.
const HARMLESS_PROGRAMS: [&str; 24] = [
    ":", "base64", "clear", "column", "cut", "date", "diff", "egrep", "grep", "head", "jq", "less",
    "ls", "more", "printf", "pwd", "set", "sleep", "sort", "tail", "tr", "true", "uniq", "wc",
];
const KEYWORDS: [&str; 11] = [
    "!", "[", "[[", "{", "case", "for", "function", "if", "test", "until", "while",
];
const UNKNOWN_OUTPUT: &str =
    "what is piped into `oc` cannot be known. Put the manifests into a file or a here-document";
const NO_INPUT: &str = "`-f -` has nothing to read";

/// What flows through a pipe, or why that is unknown.
type Flow = Result<StandIn, &'static str>;

pub struct Shell<'a> {
    script: &'a str,
    demand: &'a mut Demand,
    variables: Variables,
    workspace: Workspace,
    /// That of `oc project`.
    namespace: Option<String>,
    pub steps: Vec<ScriptStep>,
    pub remarks: Vec<(usize, &'static str)>,
    pub has_exited: bool,
}

impl<'a> Shell<'a> {
    pub fn new(script: &'a str, demand: &'a mut Demand) -> Self {
        Self {
            script,
            demand,
            variables: Variables::new(),
            workspace: Workspace::default(),
            namespace: None,
            steps: Vec::new(),
            remarks: Vec::new(),
            has_exited: false,
        }
    }

    pub fn follow(&mut self, list: &List) -> Result<()> {
        let first_step = self.steps.len();
        for (position, pipeline) in list.pipelines.iter().enumerate() {
            let place = format!("{}:{}", self.script, pipeline.line);
            self.follow_pipeline(pipeline).context(place.clone())?;
            ensure!(
                !(self.has_exited && position > 0),
                "{place}: whether it comes to this `exit` cannot be known"
            );
        }
        for step in &mut self.steps[first_step..] {
            step.list = first_step;
            step.may_fail = list.may_fail;
        }
        Ok(())
    }

    fn follow_pipeline(&mut self, pipeline: &Pipeline) -> Result<()> {
        let mut flow = Err(NO_INPUT);
        for command in &pipeline.commands {
            if let Some(input) = &command.input {
                flow = Ok(self.input(input)?);
            }
            flow = self.run(command, flow, pipeline)?;
            if let Some((file, appends)) = &command.output {
                let written = std::mem::replace(&mut flow, Err(NO_INPUT));
                let file = file.text(&self.variables)?;
                self.workspace
                    .write(Path::new(&file), written.ok().filter(|_| !appends));
            }
        }
        Ok(())
    }

    fn input(&self, input: &Input) -> Result<StandIn> {
        match input {
            Input::File(file) => self.workspace.read(Path::new(&file.text(&self.variables)?)),
            Input::HereDocument { first_line, body } => {
                Ok(self.text_at(*first_line, &body.text(&self.variables)?))
            }
        }
    }

    /// Blank lines go before it, so that its lines have their numbers in the script.
    fn text_at(&self, line: usize, content: &str) -> StandIn {
        StandIn {
            name: self.script.into(),
            content: "\n".repeat(line - 1) + content,
        }
    }

    fn arguments(&self, words: &[Word]) -> Result<Vec<String>> {
        let mut arguments = Vec::new();
        for word in words {
            arguments.extend(word.arguments(&self.variables)?);
        }
        Ok(arguments)
    }

    /// Returns what the command prints.
    fn run(&mut self, command: &Command, input: Flow, pipeline: &Pipeline) -> Result<Flow> {
        let (first, others) = command.words.split_first().expect("a command has a word");
        if first.assignment().is_some() {
            self.assign(&command.words, pipeline.line)?;
            return Ok(Err(UNKNOWN_OUTPUT));
        }
        let program = first.text(&self.variables)?;
        match program.as_str() {
            client if pasted::is_client(client) => self.oc(others, input, pipeline)?,
            "cat" => return Ok(self.cat(others, input)),
            "echo" => return Ok(self.echo(others, pipeline.line)),
            "export" => self.assign(others, pipeline.line)?,
            "cd" => match &self.arguments(others)?[..] {
                [folder] if folder != "-" => self.workspace.directory.push(folder),
                _ => bail!("`cd` can be followed only into a folder that it names"),
            },
            "exit" if pipeline.commands.len() == 1 => self.has_exited = true,
            "watch" => self.require_a_watch_of_reads(others)?,
            "awk" => {
                let runs_more =
                    |word: &String| word.contains("system") || word.contains(['|', '>']);
                ensure!(
                    !self.arguments(others)?.iter().any(runs_more),
                    "this `awk` may run commands or write files"
                );
            }
            name if HARMLESS_PROGRAMS.contains(&name) => {}
            name if KEYWORDS.contains(&name) => {
                bail!("`{name}` cannot be followed. Write out the commands that would run")
            }
            name => bail!(
                "what `{name:.40}` does cannot be followed. Take it out, or make it a comment"
            ),
        }
        Ok(Err(UNKNOWN_OUTPUT))
    }

    fn assign(&mut self, words: &[Word], line: usize) -> Result<()> {
        for word in words {
            let Some((name, value)) = word.assignment() else {
                bail!("only `NAME=value` on a line of its own can be followed");
            };
            if name == "KUBECONFIG" {
                self.choose_cluster(line)?;
            }
            // A value that is unknown matters only once it is used.
            match value.text(&self.variables) {
                Ok(text) if !value.bare_start().starts_with('~') => {
                    self.variables.insert(name, text)
                }
                _ => self.variables.remove(&name),
            };
        }
        Ok(())
    }

    fn choose_cluster(&mut self, line: usize) -> Result<()> {
        ensure!(
            self.steps.is_empty(),
            "from here on the script may work on another cluster. Rehearse each part by itself"
        );
        self.remarks.push((
            line,
            "this is passed over: the forecast is for its own source",
        ));
        Ok(())
    }

    fn cat(&self, words: &[Word], input: Flow) -> Flow {
        match self.arguments(words).as_deref() {
            Ok([]) => input,
            Ok([file]) if file == "-" => input,
            Ok([file]) => self
                .workspace
                .read(Path::new(file))
                .or(Err("the file that `cat` is given cannot be read")),
            _ => Err(UNKNOWN_OUTPUT),
        }
    }

    /// Shells differ over its flags and backslashes.
    fn echo(&self, words: &[Word], line: usize) -> Flow {
        let text = self.arguments(words).or(Err(UNKNOWN_OUTPUT))?.join(" ");
        let has_flag = text.starts_with('-') && !text.starts_with("---");
        if has_flag || text.contains('\\') {
            return Err(UNKNOWN_OUTPUT);
        }
        Ok(self.text_at(line, &text))
    }

    fn require_a_watch_of_reads(&self, words: &[Word]) -> Result<()> {
        let text = self.arguments(words)?.join(" ");
        let mut watched = text
            .split_whitespace()
            .skip_while(|word| !pasted::is_client(word));
        let has_client = watched.next().is_some();
        let watched: Vec<_> = watched.map(String::from).collect();
        let is_one_command = !text.contains([';', '&', '`', '$'])
            && !watched.iter().any(|word| pasted::is_client(word));
        ensure!(
            has_client && is_one_command && OcLine::new(watched).is_read_only(),
            "`watch` can be followed only with one `oc` command that reads"
        );
        Ok(())
    }

    fn oc(&mut self, words: &[Word], input: Flow, pipeline: &Pipeline) -> Result<()> {
        // What only reads is passed over, whatever its other words come to.
        let or_unknown = |word: &Word| word.arguments(&self.variables).unwrap_or(vec!["?".into()]);
        if OcLine::new(words.iter().flat_map(or_unknown).collect()).is_read_only() {
            return Ok(());
        }
        let line = OcLine::new(self.arguments(words)?);
        self.workspace.stdin = Some(input);
        let command = match line.meaning(&self.workspace, self.demand)? {
            Meaning::ChoosesCluster => return self.choose_cluster(pipeline.line),
            Meaning::ChoosesNamespace(name) => {
                self.namespace = Some(name);
                return Ok(());
            }
            Meaning::MakesProject(name, command) => {
                self.namespace = Some(name);
                command
            }
            Meaning::Changes(command) => command,
        };
        self.steps.push(ScriptStep {
            line: pipeline.line,
            title: line.title(),
            namespace: line.namespace,
            project: self.namespace.clone(),
            command,
            list: self.steps.len(),
            may_fail: false,
        });
        Ok(())
    }
}
