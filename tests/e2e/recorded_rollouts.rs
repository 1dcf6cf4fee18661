//! Forecasts beside what the real machine-config controllers decided, from the file that `NODEROLES_ROLLOUTS` names.

use noderoles_tests::User;
use noderoles_tests::objects::{items, text};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Right,
    Missed,
    Wrong,
    Unknown,
}

#[test]
fn no_disruption_is_missed_and_few_answers_are_wrong_or_unknown() {
    let user = User::default();
    let scenarios = std::fs::read_to_string(std::env::var("NODEROLES_ROLLOUTS").unwrap()).unwrap();
    let mut by_answer = BTreeMap::<Answer, Vec<String>>::new();
    for line in scenarios.lines() {
        let scenario: Value = serde_json::from_str(line).unwrap();
        for (subject, answer) in answers(&scenario["expected"], forecast(&user, &scenario)) {
            by_answer
                .entry(answer)
                .or_default()
                .push(format!("{} {subject}", text(&scenario["name"])));
        }
    }
    let total: usize = by_answer.values().map(Vec::len).sum();
    by_answer
        .remove(&Answer::Right)
        .expect("some answers are right");
    let count = |answer| by_answer.get(&answer).map_or(0, Vec::len);
    assert!(
        count(Answer::Missed) == 0
            && count(Answer::Wrong) * 100 <= total
            && count(Answer::Unknown) * 20 <= total,
        "of {total}: {by_answer:#?}"
    );
}

/// Its effects. None if the plugin refuses the change.
fn forecast(user: &User, scenario: &Value) -> Option<Vec<Value>> {
    user.write("source.json", scenario["objects"].to_string());
    user.write("change.json", scenario["changeObjects"].to_string());
    let words: Vec<_> = items(&scenario["change"])
        .iter()
        .map(|word| format!("'{}'", text(word)))
        .collect();
    let run = user.run(&format!(
        "what-if -o json --from source.json {} < change.json",
        words.join(" ")
    ));
    let forecast: Value = serde_json::from_str(&run.stdout).ok()?;
    Some(items(&forecast["effects"]).to_vec())
}

fn code_of(action: &Value) -> Option<&'static str> {
    match action.as_str()? {
        "reboot" => Some("node-reboots"),
        "drain" => Some("node-drains"),
        "stuck" => Some("node-stuck"),
        _ => None,
    }
}

/// One for each node, and one for the first wave if that drains nodes.
fn answers(expected: &Value, effects: Option<Vec<Value>>) -> Vec<(String, Answer)> {
    let is_refused = effects.is_none();
    let effects = effects.unwrap_or_default();
    let mut answers = Vec::new();
    for (name, node) in expected["nodes"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, node)| node["deleted"] != true)
    {
        let is_about_it = |effect: &&Value| {
            effect["object"]["kind"] == "MachineConfigPool" || effect["object"]["name"] == **name
        };
        let about_it: Vec<_> = effects.iter().filter(is_about_it).collect();
        let codes = about_it.iter().filter_map(|effect| effect["code"].as_str());
        let said = codes
            .into_iter()
            .find(|code| matches!(*code, "node-reboots" | "node-drains" | "node-stuck"));
        let is_vague = is_refused
            || about_it
                .iter()
                .any(|effect| effect["disruptive"] == "unknown");
        let answer = match (said, code_of(&node["action"])) {
            (None, _) if is_vague => Answer::Unknown,
            (None, Some(_)) => Answer::Missed,
            (None, None) => Answer::Right,
            (said, now) if said == now.or(code_of(&node["later"]["action"])) => Answer::Right,
            _ => Answer::Wrong,
        };
        answers.push((name.clone(), answer));
    }

    let first: BTreeSet<_> = items(&expected["firstBatch"]).iter().map(text).collect();
    let is_drained = |name: &&str| {
        matches!(
            expected["nodes"][name]["action"].as_str(),
            Some("reboot" | "drain")
        )
    };
    let is_right = |name: &&str| answers.contains(&(name.to_string(), Answer::Right));
    if !first.is_empty() && first.iter().all(|name| is_drained(name) && is_right(name)) {
        let in_first_wave = effects.iter().filter(|effect| effect["wave"] == 1);
        let ours: BTreeSet<_> = in_first_wave
            .map(|effect| text(&effect["object"]["name"]))
            .collect();
        answers.push((
            "first wave".into(),
            if ours == first {
                Answer::Right
            } else {
                Answer::Wrong
            },
        ));
    }
    answers
}
