//! Finds the fields that an expression reads, and refuses names that mean nothing.
//!
//! A field that is not asked for looks absent, so missing one would make `has()` lie. Hence every value
//! is followed from its variable, and one that goes into anything not known here counts as read whole.

use super::origin::{Extent, Origin, Read, Root, Variable, Wrapper};
use super::tree::{Lines, string_in};
use super::{functions, optionals, values};
use crate::mistake::Mistake;
use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};
use noderoles_suggest::suggest;

pub fn find(
    tree: &IdedExpr,
    lines: &Lines,
    variables: &[Variable],
) -> Result<Vec<(Root, Read)>, Mistake> {
    let mut finder = Finder {
        lines,
        variables: variables.to_vec(),
        reads: Vec::new(),
        open_loops: Vec::new(),
    };
    finder.read_whole(tree)?;
    let maybe_maps = std::mem::take(&mut finder.open_loops);
    finder.record(maybe_maps.into_iter().flatten(), Extent::Whole);
    Ok(finder.reads)
}

struct Finder<'a> {
    lines: &'a Lines,
    /// The innermost last.
    variables: Vec<Variable>,
    reads: Vec<(Root, Read)>,
    /// Fields that are looped over. A loop over a map needs all of its keys, so each is read whole,
    /// unless a field is taken of its items, which shows it to be a list.
    open_loops: Vec<Option<Origin>>,
}

type Origins = Result<Vec<Origin>, Mistake>;

impl Finder<'_> {
    fn follow(&mut self, node: &IdedExpr) -> Origins {
        match &node.expr {
            Expr::Literal(_) | Expr::Unspecified => Ok(Vec::new()),
            Expr::Ident(name) => self.variable(name, node.id),
            Expr::Select(select) => {
                let operand = self.follow(&select.operand)?;
                let field = self.member(operand, &select.field, node.id);
                if !select.test {
                    return Ok(field);
                }
                self.record(field, Extent::Presence);
                Ok(Vec::new())
            }
            Expr::Call(call) => self.call(call, node.id),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::List(list) => {
                let mut items = self.follow_all(&list.elements)?;
                for item in &mut items {
                    item.wrappers.push(Wrapper::List);
                }
                Ok(items)
            }
            Expr::Map(map) => {
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        self.read_whole(&entry.key)?;
                        self.read_whole(&entry.value)?;
                    }
                }
                Ok(Vec::new())
            }
            Expr::Struct(made) => {
                Err(self.mistake(node.id, format!("there is no type `{}`", made.type_name)))
            }
        }
    }

    /// A value fails where its field is absent, even if nothing more is asked of it.
    fn follow_all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n IdedExpr>) -> Origins {
        let mut origins = Vec::new();
        for node in nodes {
            origins.extend(self.follow(node)?);
        }
        self.record(origins.clone(), Extent::Presence);
        Ok(origins)
    }

    fn read_whole(&mut self, node: &IdedExpr) -> Result<(), Mistake> {
        let origins = self.follow(node)?;
        self.record(origins, Extent::Whole);
        Ok(())
    }

    fn record(&mut self, origins: impl IntoIterator<Item = Origin>, extent: Extent) {
        for origin in origins {
            let read = Read {
                path: origin.path,
                extent,
                line: self.lines.of(origin.node),
            };
            self.reads.push((origin.root, read));
        }
    }

    fn variable(&self, name: &str, node: u64) -> Origins {
        if let Some(variable) = self
            .variables
            .iter()
            .rfind(|variable| variable.name == name)
        {
            let named_here = |origin: &Origin| Origin {
                node,
                ..origin.clone()
            };
            return Ok(variable.origins.iter().map(named_here).collect());
        }
        if functions::is_reserved(name) && !functions::is_namespace(name) {
            return Ok(Vec::new());
        }
        let names = self.variables.iter().map(|variable| variable.name.as_str());
        let names: Vec<_> = names.filter(|name| !name.starts_with('@')).collect();
        let mut hint = suggest(name, &names);
        if values::is_derived(name) || ["metadata", "spec", "status"].contains(&name) {
            hint = format!("; it is a field of an object, as in `object.{name}`");
        } else if hint.is_empty() {
            hint = format!("; the variables here are {}", names.join(", "));
        }
        Err(self.mistake(node, format!("there is no variable `{name}`{hint}")))
    }

    /// What `.key` or `['key']` makes of a value.
    fn member(&mut self, origins: Vec<Origin>, key: &str, node: u64) -> Vec<Origin> {
        let mut members = Vec::new();
        for origin in origins {
            if origin.outermost().is_some() {
                members.push(origin.unwrapped());
            } else if let Some(path) = origin.path.child(key) {
                if let Some(position) = origin.of_loop {
                    let list = self.open_loops[position].take();
                    self.record(list, Extent::Items);
                }
                members.push(Origin {
                    path,
                    node,
                    of_loop: None,
                    ..origin
                });
            } else {
                self.record([origin], Extent::Whole);
            }
        }
        members
    }

    fn call(&mut self, call: &CallExpr, node: u64) -> Origins {
        let mut name = call.func_name.clone();
        let mut operands: Vec<&IdedExpr> = call.args.iter().collect();
        match call.target.as_deref() {
            Some(IdedExpr {
                expr: Expr::Ident(first_word),
                ..
            }) if functions::is_namespace(first_word) => {
                name = format!("{first_word}.{name}");
            }
            Some(target) => operands.insert(0, target),
            None => {}
        }
        functions::require_known(&name).map_err(|message| self.mistake(node, message))?;
        optionals::require_comparable(&name, &operands)
            .map_err(|message| self.mistake(node, message))?;
        if let ("matches", [_, pattern]) = (name.as_str(), &operands[..])
            && let Some(pattern) = string_in(pattern)
        {
            functions::is_match(pattern, "").map_err(|message| self.mistake(node, message))?;
        }

        match (name.as_str(), &operands[..]) {
            (operators::INDEX | operators::OPT_INDEX | operators::OPT_SELECT, [operand, index]) => {
                self.index(operand, index, node)
            }
            (operators::IN, [item, collection]) => self.membership(item, collection, node),
            (operators::SUBSTRACT, [left, right]) => self.subtraction(left, right, node),
            (operators::CONDITIONAL, [condition, branches @ ..]) => {
                self.read_whole(condition)?;
                self.follow_all(branches.iter().copied())
            }
            ("or" | "orValue" | "value" | "optional.of", _) => self.follow_all(operands),
            ("hasValue", _) => self.follow_all(operands).map(|_| Vec::new()),
            ("size", _) => self.lists_among(operands).map(|_| Vec::new()),
            (operators::ADD | "reverse", _) => self.lists_among(operands),
            ("slice" | "@sortByAssociatedKeys", [list, others @ ..]) => {
                others.iter().try_for_each(|other| self.read_whole(other))?;
                self.lists_among(vec![list])
            }
            _ => {
                operands
                    .into_iter()
                    .try_for_each(|operand| self.read_whole(operand))?;
                Ok(Vec::new())
            }
        }
    }

    /// For functions that count or rearrange a collection, and do not look into its items.
    fn lists_among(&mut self, operands: Vec<&IdedExpr>) -> Origins {
        let origins = self.follow_all(operands)?.into_iter();
        let (wrapped, bare): (Vec<_>, Vec<_>) =
            origins.partition(|origin| origin.outermost().is_some());
        self.record(bare, Extent::Whole);
        Ok(wrapped)
    }

    fn index(&mut self, operand: &IdedExpr, index: &IdedExpr, node: u64) -> Origins {
        if let Some(key) = string_in(index) {
            let origins = self.follow(operand)?;
            return Ok(self.member(origins, key, node));
        }
        let is_position = matches!(index.expr, Expr::Literal(LiteralValue::Int(_)));
        self.read_whole(index)?;
        let origins = match is_position {
            true => self.follow(operand)?,
            false => self.lists_among(vec![operand])?,
        };
        Ok(origins.into_iter().map(Origin::unwrapped).collect())
    }

    fn membership(&mut self, item: &IdedExpr, collection: &IdedExpr, node: u64) -> Origins {
        self.read_whole(item)?;
        for origin in self.follow(collection)? {
            match (origin.outermost(), string_in(item)) {
                (Some(Wrapper::Map), _) => {}
                // Any other field may be a list, whose items would all be needed.
                (None, Some(key)) if origin.path.is_labels_or_annotations() => {
                    let entry = self.member(vec![origin], key, node);
                    self.record(entry, Extent::Presence);
                }
                _ => self.record([origin], Extent::Whole),
            }
        }
        Ok(Vec::new())
    }

    /// CEL reads `settings.min-nodes` as one.
    fn subtraction(&mut self, left: &IdedExpr, right: &IdedExpr, node: u64) -> Origins {
        self.read_whole(left)?;
        let outcome = self.read_whole(right);
        if let (Err(_), Expr::Select(select), Expr::Ident(rest)) =
            (&outcome, &left.expr, &right.expr)
        {
            let message = format!(
                "a key with a dash goes in brackets, as in `['{}-{rest}']`",
                select.field
            );
            return Err(self.mistake(node, message));
        }
        outcome.map(|()| Vec::new())
    }

    /// Every macro but `has` becomes one.
    fn comprehension(&mut self, comprehension: &ComprehensionExpr) -> Origins {
        let range = self.follow_all([&comprehension.iter_range])?;
        let mut gathered = self.follow_all([&comprehension.accu_init])?;
        let outer_count = self.variables.len();
        self.variables
            .push(Variable::bound(&comprehension.accu_var, gathered.clone()));
        self.bind_items(comprehension, range);
        self.read_whole(&comprehension.loop_cond)?;
        // A step hands on what was gathered before it, so this covers any number of steps.
        gathered = self.follow_all([&comprehension.loop_step])?;

        self.variables.truncate(outer_count);
        self.variables
            .push(Variable::bound(&comprehension.accu_var, gathered));
        let result = self.follow(&comprehension.result);
        self.variables.truncate(outer_count);
        result
    }

    /// With one variable, a loop takes a list's items or a map's keys. With two, the second takes the values of either.
    fn bind_items(&mut self, comprehension: &ComprehensionExpr, range: Vec<Origin>) {
        let has_two = comprehension.iter_var2.is_some();
        let mut items = Vec::new();
        for origin in range {
            match origin.outermost() {
                Some(Wrapper::Map) if !has_two => {}
                Some(_) => items.push(origin.unwrapped()),
                None if has_two => self.record([origin], Extent::Whole),
                None => {
                    let of_loop = Some(self.open_loops.len());
                    self.open_loops.push(Some(origin.clone()));
                    items.push(Origin { of_loop, ..origin });
                }
            }
        }
        if let Some(second) = &comprehension.iter_var2 {
            self.variables
                .push(Variable::bound(second, std::mem::take(&mut items)));
        }
        self.variables
            .push(Variable::bound(&comprehension.iter_var, items));
    }

    fn mistake(&self, node: u64, message: String) -> Mistake {
        Mistake::on_line(self.lines.of(node), message)
    }
}
