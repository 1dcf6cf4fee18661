//! Documents that were meant to be needed objects, and that a cluster would refuse.

use super::fields::Fields;
use super::recognise::{COMMON_NAME, group_of, has_in_any_case, needed_resources};
use crate::short_names;
use noderoles_engine::snapshot::{Demand, ObjectRef, Resource, supplied};
use strsim::damerau_levenshtein as distance;

/// Real groups that share the name of a kind differ by more letters than this.
const MAX_GROUP_TYPOS: usize = 3;

pub struct Mistake {
    pub meant_kind: String,
    pub message: String,
}

fn served_resources(demand: &Demand) -> impl Iterator<Item = &Resource> {
    needed_resources(demand).filter(|kind| !supplied::is_supplied(&kind.group, &kind.kind))
}

/// For an object whose type is not a needed one, but nearly.
pub fn misspelling(id: &ObjectRef, demand: &Demand) -> Option<Mistake> {
    let named = served_resources(demand).find_map(|resource| misspelling_of(resource, id));
    named.or_else(|| illegible_kind(id, demand))
}

fn misspelling_of(resource: &Resource, id: &ObjectRef) -> Option<Mistake> {
    let message = if id.kind == resource.kind && is_meant_group(&id.api_version, resource) {
        let api_version = resource.api_version();
        format!("the apiVersion of a {} must be `{api_version}`", id.kind)
    } else if id.group() == resource.group && is_meant_kind(id, resource) {
        format!("the kind must be spelt `{}`", resource.kind)
    } else {
        return None;
    };
    Some(Mistake {
        meant_kind: resource.kind.clone(),
        message,
    })
}

/// For a kind that is close to none, and so may stand for any of its group.
fn illegible_kind(id: &ObjectRef, demand: &Demand) -> Option<Mistake> {
    if is_plain_name(&id.kind) {
        return None;
    }
    let meant = served_resources(demand).find(|resource| resource.group == id.group())?;
    Some(Mistake {
        meant_kind: meant.kind.clone(),
        message: "the kind is a placeholder, or has more than ASCII letters and digits".into(),
    })
}

fn is_plain_name(kind: &str) -> bool {
    kind.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn is_meant_group(api_version: &str, resource: &Resource) -> bool {
    let meant = resource.group.as_str();
    let api_version = api_version.to_ascii_lowercase();
    let (group, _) = api_version.split_once('/').unwrap_or((&api_version, ""));
    if meant.is_empty() {
        return matches!(group, "core" | "api" | "apps");
    }
    if distance(group, meant) <= MAX_GROUP_TYPOS.min(meant.len() / 4) {
        return true;
    }
    let lacks_group = !api_version.contains('/');
    let is_cut_short = meant.starts_with(group);
    // OpenShift has kinds of one word, such as Network, in several of its groups.
    let has_several_words = resource.kind.matches(char::is_uppercase).count() > 1
        && resource.kind.contains(char::is_lowercase);
    let is_sibling =
        has_several_words && group.ends_with(".openshift.io") && meant.ends_with(".openshift.io");
    resource.kind != COMMON_NAME && (lacks_group || is_cut_short || is_sibling)
}

fn is_meant_kind(id: &ObjectRef, resource: &Resource) -> bool {
    let bare = id.kind.trim_matches(|c: char| !c.is_alphanumeric());
    let is_cut_short = id.name.is_empty() && bare != COMMON_NAME && resource.kind.starts_with(bare);
    let lowercase = bare.to_lowercase();
    let is_short_name = short_names::plural_of(&lowercase) == Some(&resource.plural);
    is_cut_short || is_short_name || distance(&lowercase, &resource.kind.to_lowercase()) <= 1
}

/// For a document that has an API version, and no kind.
pub fn missing_kind(fields: &Fields, demand: &Demand) -> Option<Mistake> {
    let api_version = fields.text("apiVersion")?;
    if fields.json("kind").is_some() {
        return None;
    }
    if has_in_any_case(fields, "baseDomain") {
        let wanted = demand.kind(None, supplied::INSTALL_CONFIG)?;
        return Some(Mistake {
            meant_kind: wanted.resource.kind.clone(),
            message: "the install-config has no `platform`; is the file cut short?".into(),
        });
    }
    // Other formats say `apiVersion: v1` too, but none of them says nothing else.
    let is_alone = fields.0.iter().filter(|field| field.json != "null").count() == 1;
    let is_like_an_object = is_alone || fields.has(&["metadata"]);
    let group = group_of(&api_version);
    let may_be_meant = |resource: &&Resource| {
        (is_like_an_object && resource.group == group)
            || (is_alone && resource.group.starts_with(api_version.as_ref()))
    };
    let meant = served_resources(demand).find(may_be_meant)?;
    Some(Mistake {
        meant_kind: meant.kind.clone(),
        message: "an object has no `kind`; is that misspelt, or the file cut short?".into(),
    })
}

/// What to say of the answer that an API server gives in place of objects.
pub fn api_failure(fields: &Fields) -> Option<String> {
    if fields.text("kind")? != "Status" || fields.text("status")? != "Failure" {
        return None;
    }
    let code: u16 = fields.text("code")?.parse().ok()?;
    Some(format!(
        "this is the API server's error {code}, and not the objects that were asked for"
    ))
}

/// Whether it has nothing but its type.
pub fn states_nothing(fields: &Fields) -> bool {
    let is_type = |key: &str| matches!(key, "apiVersion" | "kind");
    let mut others = fields.0.iter().filter(|field| !is_type(&field.key));
    !others.any(|field| has_value(&fields.child(&field.key)))
}

fn has_value(fields: &Fields) -> bool {
    fields.0.iter().any(|field| field.json != "null")
}

/// Whether a stub ends before it has said anything but its name. Only a Node can be made of a name alone.
pub fn breaks_off(id: &ObjectRef, fields: &Fields) -> bool {
    let Some(last) = fields.0.last() else {
        return false;
    };
    if last.key == "spec" {
        return last.json != "{}" && !has_value(&fields.child("spec"));
    }
    let is_identity = |key: &str| matches!(key, "apiVersion" | "kind" | "metadata");
    let is_tagged = fields.has(&["metadata", "labels"]) || fields.has(&["metadata", "annotations"]);
    !id.is_node() && !is_tagged && fields.0.iter().all(|field| is_identity(&field.key))
}
