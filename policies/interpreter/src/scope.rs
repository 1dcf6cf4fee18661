//! The variables of one rule or column. It learns what is read of them as its expressions are compiled.

use crate::definition::{Lookup, Lookups, Settings};
use crate::expression::{self, Bindings, Expression, Failure, Read, Root, Shape, Variable};
use crate::mistake::{Mistake, Passage, Text, line_of};
use crate::path::Path;
use crate::resources::Resources;
use crate::selection::{Selection, Written};
use crate::template::Template;
use noderoles_sdk::{Cluster, Json, Need, NotRun, Object};
use noderoles_suggest::suggest;
use std::collections::{BTreeMap, BTreeSet};

const SETTINGS: &str = "settings";

/// What all rules and columns of a definition share.
pub struct Globals {
    pub text: &'static str,
    pub policy_name: &'static str,
    pub resources: Resources,
    pub settings: &'static Settings,
}

/// How an expression is given the objects that its rule is for.
#[derive(Clone, Copy)]
pub enum Subject {
    Each,
    All,
}

impl Subject {
    pub const fn variable(self) -> &'static str {
        match self {
            Self::Each => "object",
            Self::All => "objects",
        }
    }
}

pub struct Scope {
    text: &'static str,
    policy_name: &'static str,
    declared_settings: &'static Settings,
    used_settings: BTreeSet<&'static str>,
    pub subjects: Selection,
    lookups: Vec<OtherObjects>,
}

/// An entry of `with`.
struct OtherObjects {
    variable: &'static str,
    selection: Selection,
    by: Option<Read>,
}

impl Scope {
    pub fn new(
        subjects: Selection,
        with: &'static Lookups,
        globals: &Globals,
    ) -> Result<Self, Mistake> {
        let lookups = with
            .iter()
            .map(|(variable, lookup)| OtherObjects::new(variable, lookup, globals));
        Ok(Self {
            text: globals.text,
            policy_name: globals.policy_name,
            declared_settings: globals.settings,
            used_settings: BTreeSet::new(),
            subjects,
            lookups: lookups.collect::<Result<_, _>>()?,
        })
    }

    pub fn expression(
        &mut self,
        text: &'static Text,
        subject: Subject,
    ) -> Result<Expression, Mistake> {
        let expression =
            Expression::compile(Passage::of(text, self.text), &self.variables(subject))?;
        self.add_reads(&expression)?;
        Ok(expression)
    }

    pub fn template(&mut self, text: &'static Text, subject: Subject) -> Result<Template, Mistake> {
        let template = Template::compile(Passage::of(text, self.text), &self.variables(subject))?;
        for expression in template.expressions() {
            self.add_reads(expression)?;
        }
        Ok(template)
    }

    fn variables(&self, subject: Subject) -> Vec<Variable> {
        let shape = match subject {
            Subject::Each => Shape::One,
            Subject::All => Shape::List,
        };
        let mut variables = vec![
            Variable::new(subject.variable(), Root::Subject, shape),
            Variable::new(SETTINGS, Root::Settings, Shape::One),
        ];
        for (position, lookup) in self.lookups.iter().enumerate() {
            let shape = if lookup.by.is_some() {
                Shape::Groups
            } else {
                Shape::List
            };
            variables.push(Variable::new(
                lookup.variable,
                Root::Lookup(position),
                shape,
            ));
        }
        variables
    }

    fn add_reads(&mut self, expression: &Expression) -> Result<(), Mistake> {
        for (root, read) in expression.reads() {
            match *root {
                Root::Subject => self.subjects.fields.add(read.clone())?,
                Root::Lookup(position) => {
                    self.lookups[position].selection.fields.add(read.clone())?
                }
                Root::Settings => self.use_setting(read)?,
            }
        }
        Ok(())
    }

    fn use_setting(&mut self, read: &Read) -> Result<(), Mistake> {
        let declared = self.declared_settings.keys().map(String::as_str);
        let Some(key) = read.path.keys().first() else {
            self.used_settings.extend(declared);
            return Ok(());
        };
        if let Some((key, _)) = self.declared_settings.get_key_value(key) {
            self.used_settings.insert(key);
            return Ok(());
        }
        let mut hint = suggest(key, declared);
        if hint.is_empty() {
            hint = "; declare it under `settings`".into();
        }
        Err(Mistake::on_line(
            read.line,
            format!("there is no setting `{key}`{hint}"),
        ))
    }

    pub fn needs(&self) -> Vec<Need> {
        let mut needs = self.subjects.needs();
        for lookup in &self.lookups {
            needs.extend(lookup.selection.needs());
        }
        needs
    }

    /// Gives a value to every variable but the subject's.
    pub fn bind(&self, cluster: &Cluster) -> Result<Bindings, NotRun> {
        let mut bindings = Bindings::default();
        let mut settings = Vec::new();
        for &key in &self.used_settings {
            let value = cluster.setting(key);
            if value.is_null() {
                let policy = self.policy_name;
                return Err(NotRun::needs_setting(format!(
                    "give it a setting with --set {policy}.{key}=VALUE"
                )));
            }
            settings.push((key, value));
        }
        bindings.set_map(SETTINGS, &settings);
        for lookup in &self.lookups {
            let objects = lookup.selection.select(cluster)?.objects;
            match &lookup.by {
                Some(by) => bindings.set_groups(lookup.variable, &group(&objects, by)?),
                None => bindings.set_objects(lookup.variable, &objects),
            }
        }
        Ok(bindings)
    }
}

impl OtherObjects {
    fn new(
        variable: &'static str,
        lookup: &'static Lookup,
        globals: &Globals,
    ) -> Result<Self, Mistake> {
        let is_taken =
            [Subject::Each.variable(), Subject::All.variable(), SETTINGS].contains(&variable);
        if is_taken || !expression::is_free_name(variable) {
            let message = format!(
                "`{variable}` cannot name a variable: use letters and digits, and a word that has no meaning yet"
            );
            return Err(Mistake::at(&lookup.resource, message));
        }
        let written = Written {
            kind: globals.resources.find(&lookup.resource)?,
            line: line_of(&lookup.resource),
            namespace: lookup.namespace.as_ref(),
            name: lookup.name.as_ref(),
            selector: lookup.selector.as_ref(),
            fields: &lookup.fields,
        };
        let mut selection = Selection::new(&written)?.counted();
        let mut by = None;
        if let Some(field) = &lookup.by {
            let read = Read::whole(Path::parse(field)?, line_of(field));
            selection.fields.add(read.clone())?;
            by = Some(read);
        }
        Ok(Self {
            variable,
            selection,
            by,
        })
    }
}

/// An object is in the group of each value that it has at the path, so it may be in none.
fn group(objects: &[Object], by: &Read) -> Result<BTreeMap<&'static str, Vec<Object>>, NotRun> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &object in objects {
        let values = expression::values_at(object, &by.path);
        let Some(keys) = values
            .into_iter()
            .map(Json::text)
            .collect::<Option<BTreeSet<_>>>()
        else {
            let failure = Failure::new(
                by.line,
                format!("{} is a map, and `by` needs a text", by.path),
            );
            return Err(NotRun::failed(failure.on(object, 0)));
        };
        for key in keys {
            groups.entry(key).or_default().push(object);
        }
    }
    Ok(groups)
}
