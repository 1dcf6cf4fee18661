//! The benchmark. `docs/performance.md` has its method and its latest figures.

mod drains;
mod live;
mod measure;
mod offline;
mod shapes;

use measure::Measured;
use noderoles_tests::objects::faults;

const NODES: usize = 5000;
const CHECK: &str = "oc-noderoles check --fail-on never -o json";
const JQ: &str = "jq -r -f $CHECKOUT/tests/compare/peer.jq";

fn main() {
    let sections: [(&str, fn()); 18] = [
        ("json", offline::json),
        ("yaml", offline::yaml),
        ("growth", offline::growth),
        ("shapes", shapes::all),
        ("must-gather", offline::must_gather),
        ("placement", offline::placement),
        ("yaml-rules", offline::yaml_rules),
        ("fixes", offline::fixes),
        ("forecast", offline::forecast),
        ("drain", drains::beside_jq),
        ("drain-growth", drains::growth),
        ("upgrade", drains::upgrade),
        ("start-up", offline::start_up),
        ("first-run", offline::first_run),
        ("live-small", live::small),
        ("live-latency", live::latency),
        ("live-large", live::large),
        ("live-drain", live::drain),
    ];
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    let names = sections.map(|(name, _)| name);
    assert!(
        chosen.iter().all(|name| names.contains(&name.as_str())),
        "the sections are {names:?}"
    );
    for (name, section) in sections {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            section();
        }
    }
}

fn faults_of(check: &Measured) -> Vec<String> {
    faults(&serde_json::from_str(&check.stdout).unwrap())
}

/// The peers know three rules, and print a line for each finding.
fn require_agreement(check: &Measured, peer: &Measured) {
    let mut ours = faults_of(check);
    ours.retain(|fault| {
        ["no-role ", "multiple-custom-pools ", "zone-outside-region "]
            .iter()
            .any(|rule| fault.starts_with(rule))
    });
    let mut theirs: Vec<&str> = peer.stdout.lines().collect();
    theirs.sort();
    assert_eq!(theirs.len(), NODES * 3 / 100);
    assert_eq!(ours, theirs);
}
