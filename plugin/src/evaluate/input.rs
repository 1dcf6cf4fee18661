//! Gives a policy its own fields of the snapshot, and no others.

use crate::policy::Policy;
use crate::sandbox::{Input, Need};
use crate::snapshot::{Coverage, Snapshot};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fmt::Write;

/// With `rules`, the needs that none of them has are left empty.
pub fn build(policy: &Policy, snapshot: &Snapshot, rules: Option<&[String]>) -> Result<Input> {
    let mut object_count = 0;
    let mut collection = |need: &Need| {
        let is_needed = rules.is_none_or(|rules| need.serves(rules));
        let coverage = if is_needed {
            snapshot.coverage(&need.query)
        } else {
            Coverage::NotCollected
        };
        let mut json = String::from("[");
        if matches!(coverage, Coverage::Whole | Coverage::Partial) {
            let mut quoted_file = (None, String::new());
            for object in snapshot.answer(&need.query) {
                json.push_str(if json.len() > 1 { "," } else { "" });
                need.mask
                    .cut_again(&object.json, &mut json)
                    .with_context(|| format!("{} is nested too deeply", object.id))?;
                if let Some(origin) = &object.origin {
                    if quoted_file.0 != Some(&origin.file) {
                        quoted_file = (
                            Some(&origin.file),
                            Value::from(origin.file.as_ref()).to_string(),
                        );
                    }
                    json.pop();
                    write!(
                        json,
                        r#","_origin":{{"file":{},"line":{}}}}}"#,
                        quoted_file.1, origin.line
                    )?;
                }
                object_count += 1;
            }
        }
        Ok((coverage, json + "]"))
    };
    Ok(Input {
        collections: policy
            .manifest
            .needs
            .iter()
            .map(&mut collection)
            .collect::<Result<_>>()?,
        object_count,
        settings: serde_json::to_string(&policy.settings)?,
        time: snapshot.time.as_second(),
        rules: rules.unwrap_or(&policy.selected).to_vec(),
    })
}
