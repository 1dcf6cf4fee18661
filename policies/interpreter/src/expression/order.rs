//! Makes a list that is built from a map follow the order of its keys.
//!
//! The crate's order differs from map to map, so equal objects would get different messages or fixes.

use cel::common::ast::{CallExpr, Expr};
use cel::common::traits::{Indexer, Iterable};
use cel::common::types::{CelList, CelMap, CelMapKey, MAP_TYPE, Type};
use cel::common::value::{CowVal, Val};
use cel::{ExecutionError, IdedExpr};

/// No expression can name it.
pub const FUNCTION: &str = "@ordered";

/// If the node is a loop that builds a list, has what it loops over go through the function.
pub fn impose(node: &mut IdedExpr) {
    if let Expr::Comprehension(each) = &mut node.expr
        && matches!(each.accu_init.expr, Expr::List(_))
    {
        let range = std::mem::take(&mut each.iter_range);
        each.iter_range.id = range.id;
        each.iter_range.expr = Expr::Call(CallExpr {
            func_name: FUNCTION.into(),
            target: None,
            args: vec![range],
        });
    }
}

/// Anything but a map stays as it is.
pub fn ordered<'b, 'v>(
    mut arguments: Vec<CowVal<'b, 'v>>,
) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let range = arguments.remove(0);
    let Some(map) = range.downcast_ref::<CelMap>() else {
        return Ok(range);
    };
    let mut keys: Vec<&CelMapKey> = map.keys().collect();
    keys.sort();
    let keys: Vec<_> = keys
        .iter()
        .map(|key| key.inner().clone_as_boxed())
        .collect();
    Ok(CowVal::owned(OrderedMap {
        keys: keys.into(),
        map: map.clone(),
    }))
}

/// It has only what a loop asks for.
#[derive(Clone, Debug)]
struct OrderedMap<'v> {
    keys: CelList<'v>,
    map: CelMap<'v>,
}

impl Val for OrderedMap<'_> {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        &MAP_TYPE
    }

    fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)>
    where
        Self: 'v,
    {
        Some(&self.keys)
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)>
    where
        Self: 'v,
    {
        Some(&self.map)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        Box::new(self.clone())
    }
}
