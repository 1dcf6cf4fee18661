//! The functions that expressions may call.

use super::order;
use cel::common::types::{CelBool, CelInt, CelString, DYN_TYPE, LIST_TYPE, STRING_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError, extensions};
use noderoles_suggest::suggest;
use regex_lite::Regex;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

/// The first words of names such as `sets.contains`.
const NAMESPACES: [&str; 5] = ["cel", "lists", "optional", "sets", "strings"];

/// These are gone from an expression once it is parsed, unless their arguments do not fit.
const MACROS: [(&str, &str); 7] = [
    ("has", "has(object.spec.taints)"),
    ("all", "list.all(x, CONDITION)"),
    ("exists", "list.exists(x, CONDITION)"),
    ("exists_one", "list.exists_one(x, CONDITION)"),
    ("filter", "list.filter(x, CONDITION)"),
    ("map", "list.map(x, VALUE)"),
    ("sortBy", "list.sortBy(x, VALUE)"),
];

/// To suggest. The environment cannot list its own.
const COMMON: &str = "contains distinct endsWith flatten hasValue int join lowerAscii matches max min orValue \
                      replace size sort split startsWith string substring sum trim upperAscii";

/// Words of other languages, and what does the same here.
const SYNONYMS: [(&str, &str); 7] = [
    ("any", "exists"),
    ("count", "size"),
    ("includes", "in"),
    ("len", "size"),
    ("length", "size"),
    ("uniq", "distinct"),
    ("unique", "distinct"),
];

type Arguments<'b, 'v> = Vec<CowVal<'b, 'v>>;
type Answer<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub fn environment() -> &'static Arc<Env> {
    static ENVIRONMENT: LazyLock<Arc<Env>> =
        LazyLock::new(|| declare().expect("no two functions clash").into());
    &ENVIRONMENT
}

fn declare() -> Result<Env, DeclarationError> {
    let mut env = Env::stdlib();
    env.add_extension(extensions::bindings)?;
    env.add_extension(extensions::lists)?;
    env.add_extension(extensions::sets)?;
    env.add_extension(extensions::strings)?;
    env.add_extension(extensions::two_var_comprehensions)?;
    env.add_member_overload("min", "list_min", LIST_TYPE, vec![], min)?;
    env.add_member_overload("max", "list_max", LIST_TYPE, vec![], max)?;
    env.add_member_overload("sum", "list_sum", LIST_TYPE, vec![], sum)?;
    env.add_member_overload(
        "matches",
        "string_matches",
        STRING_TYPE,
        vec![STRING_TYPE],
        matches,
    )?;
    env.add_overload(
        "matches",
        "matches",
        vec![STRING_TYPE, STRING_TYPE],
        matches,
    )?;
    env.add_overload(order::FUNCTION, "ordered", vec![DYN_TYPE], order::ordered)?;
    Ok(env)
}

/// Whether a name is that of a type or of a namespace of functions.
pub fn is_reserved(name: &str) -> bool {
    is_namespace(name) || environment().types().find_type(name).is_some()
}

pub fn is_namespace(name: &str) -> bool {
    NAMESPACES.contains(&name)
}

pub fn require_known(name: &str) -> Result<(), String> {
    // Operators, and what macros leave behind, have names that nobody can write.
    let is_written = name
        .chars()
        .all(|c| c.is_alphanumeric() || "._".contains(c))
        && !name.starts_with('_');
    if !is_written || environment().function(name).is_some() {
        return Ok(());
    }
    if let Some((_, usage)) = MACROS.iter().find(|(known, _)| *known == name) {
        return Err(format!("`{name}` is written as in `{usage}`"));
    }
    let suggestion = match SYNONYMS.iter().find(|(foreign, _)| *foreign == name) {
        Some((_, own)) => format!("; did you mean `{own}`?"),
        None => suggest(name, COMMON.split(' ').chain(MACROS.map(|(name, _)| name))),
    };
    Err(format!("there is no function `{name}`{suggestion}"))
}

/// Each pattern is compiled once, and not for each object.
pub fn is_match(pattern: &str, text: &str) -> Result<bool, String> {
    thread_local! {
        static COMPILED: RefCell<HashMap<String, Regex>> = RefCell::default();
    }
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            let regex = Regex::new(pattern)
                .map_err(|error| format!("`{pattern}` is not a regular expression: {error}"))?;
            compiled.insert(pattern.into(), regex);
        }
        Ok(compiled[pattern].is_match(text))
    })
}

fn matches<'b, 'v>(arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let text_at = |position: usize| {
        arguments[position]
            .downcast_ref::<CelString>()
            .map_or("", CelString::inner)
    };
    let answer = is_match(text_at(1), text_at(0));
    let answer = answer.map_err(|cause| ExecutionError::function_error("matches", cause))?;
    Ok(CowVal::owned(CelBool::from(answer)))
}

fn min<'b, 'v>(arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    extreme("min", Ordering::Less, &*arguments[0])
}

fn max<'b, 'v>(arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    extreme("max", Ordering::Greater, &*arguments[0])
}

fn extreme<'b, 'v>(function: &str, wanted: Ordering, list: &(dyn Val + 'v)) -> Answer<'b, 'v> {
    let error = |cause| ExecutionError::function_error(function, cause);
    let items = items_of(list);
    let mut best = *items.first().ok_or_else(|| error("the list is empty"))?;
    for item in items {
        let comparer = item
            .as_comparer()
            .ok_or_else(|| error("the items have no order"))?;
        if comparer.compare(best)? == wanted {
            best = item;
        }
    }
    Ok(CowVal::Owned(best.clone_as_boxed()))
}

fn sum<'b, 'v>(arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let items = items_of(&*arguments[0]);
    let Some((first, others)) = items.split_first() else {
        return Ok(CowVal::owned(CelInt::from(0)));
    };
    let not_numbers = || ExecutionError::function_error("sum", "the items are not numbers");
    // Texts and lists can be added too, but not divided.
    first.as_divider().ok_or_else(not_numbers)?;
    let mut total = first.clone_as_boxed();
    for &item in others {
        let next = total
            .as_adder()
            .ok_or_else(not_numbers)?
            .add(item)?
            .into_owned();
        total = next;
    }
    Ok(CowVal::Owned(total))
}

fn items_of<'b, 'v>(list: &'b (dyn Val + 'v)) -> Vec<&'b (dyn Val + 'v)> {
    let Some(iterable) = list.as_iterable() else {
        return Vec::new();
    };
    let mut items = iterable.iter();
    std::iter::from_fn(|| items.next()).collect()
}
