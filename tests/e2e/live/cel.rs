//! The same expressions in a policy and in the API server's ValidatingAdmissionPolicy.

use noderoles_tests::daemon::wait_for;
use noderoles_tests::objects::{ROLE, items};
use noderoles_tests::{ApiServer, User, checkout};
use serde_json::{Value, json};

const GROUP: &str = "admissionregistration.k8s.io/v1";

/// Each outcome is `true`, `false`, `fails` (on the object) or `refused` (at load).
struct Case {
    expression: String,
    here: String,
    there: String,
}

/// The manual's table of differences, and the expressions on which the two agree.
fn cases() -> Vec<Case> {
    let case = |expression: &str, here: &str, there: &str| Case {
        expression: expression.trim().trim_matches('`').into(),
        here: here.trim().into(),
        there: there.trim().into(),
    };
    let page = std::fs::read_to_string(checkout().join("docs/yaml-policies.md")).unwrap();
    let (_, table) = page
        .split_once("| Here | There |\n|---|---|---|---|\n")
        .unwrap();
    let mut cases = Vec::new();
    for row in table.lines().take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split('|').collect();
        cases.push(case(cells[2], cells[3], cells[4]));
    }
    assert!(cases.len() > 10);
    for line in include_str!("cel.cases").lines() {
        if let Some((outcome, expression)) = line.split_once(' ').filter(|_| !line.starts_with('#'))
        {
            cases.push(case(expression, outcome, outcome));
        }
    }
    cases
}

/// Its label picks the case that the server holds it to.
fn node(case: usize) -> Value {
    json!({
        "apiVersion": "v1", "kind": "Node",
        "metadata": {
            "name": "worker-0",
            "labels": {"case": case.to_string(), "kubernetes.io/hostname": "worker-0", format!("{ROLE}worker"): "", "team": "search"},
        },
        "spec": {"taints": [{"key": "a", "value": "b", "effect": "NoSchedule"}, {"key": "c", "effect": "NoExecute"}]},
        "status": {"capacity": {"cpu": "4"}, "nodeInfo": {"kubeletVersion": "v1.31.6"}},
    })
}

fn outcome_here(user: &User, number: usize, expression: &str) -> &'static str {
    let rule = json!({"id": "case", "for": "nodes", "expect": expression, "message": "m"});
    let policy =
        json!({"apiVersion": "noderoles/v1", "kind": "Policy", "name": "cel", "rules": [rule]});
    user.write("cel.yaml", policy.to_string());
    user.write("node.json", node(number).to_string());
    user.write("grants.yaml", "{ apiVersion: noderoles/v1, grants: { cel: [{ resource: nodes, read: [metadata, spec, status] }] } }");
    let run =
        user.run("check -f node.json --policy cel.yaml --config grants.yaml --select cel -o json");
    if run.stdout.is_empty() {
        run.refuses("cel.yaml:1: ");
        return "refused";
    }
    let report = run.json();
    if report["complete"] == false {
        run.says("rule cel/case failed");
        return "fails";
    }
    if items(&report["findings"]).is_empty() {
        "true"
    } else {
        "false"
    }
}

/// False if the server refuses the expression. The second validation shows that the first has held.
fn install(server: &ApiServer, number: usize, expression: &str) -> bool {
    let name = format!("case-{number}");
    let policy = json!({
        "apiVersion": GROUP, "kind": "ValidatingAdmissionPolicy", "metadata": {"name": name},
        "spec": {
            "matchConstraints": {
                "objectSelector": {"matchLabels": {"case": number.to_string()}},
                "resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["nodes"]}],
            },
            "validations": [
                {"expression": expression, "message": "it is false"},
                {"expression": "false", "message": "it is true"},
            ],
        },
    });
    let create = |plural, object: Value| {
        server.send(
            "POST",
            &format!("/apis/{GROUP}/{plural}"),
            &object.to_string(),
        )
    };
    let (status, answer) = create("validatingadmissionpolicies", policy);
    if status != 201 {
        assert!(
            answer.contains("spec.validations[0].expression"),
            "{expression}: {answer}"
        );
        return false;
    }
    let binding = json!({
        "apiVersion": GROUP, "kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": name},
        "spec": {"policyName": name, "validationActions": ["Deny"]},
    });
    assert_eq!(create("validatingadmissionpolicybindings", binding).0, 201);
    true
}

fn outcome_there(server: &ApiServer, number: usize) -> &'static str {
    let denial = wait_for("the admission policy", || {
        let (status, answer) = server.send(
            "POST",
            "/api/v1/nodes?dryRun=All",
            &node(number).to_string(),
        );
        (status != 201).then_some(answer)
    });
    let signs = [
        ("resulted in error", "fails"),
        ("it is false", "false"),
        ("it is true", "true"),
    ];
    let found = signs.iter().find(|(sign, _)| denial.contains(sign));
    found.unwrap_or_else(|| panic!("{denial}")).1
}

#[test]
fn expressions_mean_what_they_do_in_kubernetes_but_for_the_documented_differences() {
    let server = ApiServer::private();
    let user = User::default();
    let cases = cases();
    let numbered = || cases.iter().enumerate();
    let installed: Vec<bool> = numbered()
        .map(|(number, case)| install(&server, number, &case.expression))
        .collect();
    let mut surprises = Vec::new();
    for (number, case) in numbered() {
        let here = outcome_here(&user, number, &case.expression);
        let there = if installed[number] {
            outcome_there(&server, number)
        } else {
            "refused"
        };
        if here != case.here || there != case.there {
            surprises.push(format!(
                "{}: {here} here, and {there} there",
                case.expression
            ));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}
