//! Holds each command in a finding's help that is a patch to the proof of a fix: the finding has
//! to go, and no worse one may come.

use super::snapshot::effective_severity;
use crate::policy;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::wire::Finding;
use noderoles_sdk::{Severity, json};

/// `findings_in` gives the findings of a cluster, or of a change to it. New ones may be as grave as
/// `tolerated`.
pub fn assert_works(
    fixture: &Fixture,
    tolerated: Severity,
    findings_in: impl Fn(&Fixture) -> Vec<Finding>,
) {
    let before = findings_in(fixture);
    for finding in &before {
        let Some(advised) = advised(fixture, &finding.help) else {
            continue;
        };
        let settled = fixture.forecast(&policy(), &advised).settled;
        for left in findings_in(&settled) {
            assert!(
                !is_same(&left, finding),
                "the advice does not work: {left:#?}"
            );
            let is_new = !before.iter().any(|known| is_same(known, &left));
            assert!(
                !is_new || [Severity::Note, tolerated].contains(&effective_severity(&left)),
                "the advice of {} brings {left:#?}",
                finding.rule
            );
        }
    }
}

fn is_same(a: &Finding, b: &Finding) -> bool {
    (&a.rule, &a.object, &a.discriminator) == (&b.rule, &b.object, &b.discriminator)
}

/// None if no command changes an object of the fixture.
fn advised(fixture: &Fixture, help: &str) -> Option<Fixture> {
    let mut edited = None;
    for command in help.lines().filter_map(|line| line.strip_prefix("$ oc ")) {
        let Some((object, patch)) = as_patch(command) else {
            continue;
        };
        let mut names = fixture.names().into_iter();
        let name = names.find(|name| name.eq_ignore_ascii_case(&object))?;
        edited = Some(edited.as_ref().unwrap_or(fixture).patch(&name, &patch));
    }
    edited
}

/// The object as `kind/name`, and a merge patch. None for a command that only reads.
fn as_patch(command: &str) -> Option<(String, String)> {
    let words = shlex::split(command).expect("a shell can read the command");
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let (object, patch) = match words[..] {
        ["patch", kind, name, .., "--type", "merge", "-p", patch] => {
            (format!("{kind}/{name}"), patch.into())
        }
        ["annotate", kind, name, .., pair] => {
            let (key, value) = pair.split_once('=').expect("an annotation is key=value");
            let patch = json!({ "metadata": { "annotations": { key: value } } });
            (format!("{kind}/{name}"), patch.to_string())
        }
        ["adm", "uncordon", name] => (
            format!("node/{name}"),
            "{ spec: { unschedulable: null } }".into(),
        ),
        _ => {
            let only_looks = ["describe", "edit", "get", "logs", "what-if"];
            assert!(
                words.iter().any(|word| only_looks.contains(word)),
                "teach this test `oc {command}`"
            );
            return None;
        }
    };
    Some((object, patch))
}
