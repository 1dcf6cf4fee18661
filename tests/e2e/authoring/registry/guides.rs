//! The guides for authors, word for word.

use crate::support::{code_blocks, column};
use noderoles_tests::User;
use noderoles_tests::registry;

#[test]
fn the_authoring_guide_works_word_for_word_with_no_rust() {
    let mut user = User::default();
    let _registry = registry::start(&mut user, false);
    user.set("COSIGN_PASSWORD", "open-sesame");
    user.does(
        "mkdir bin empty
         for program in oc oc-noderoles cosign cat mkdir; do ln -s $(type -P $program) bin; done",
    );
    let page = "docs/authoring.md";
    let steps = code_blocks(page, "sh").concat();
    let run = user.does(&format!("PATH=$HOME/bin; cd empty\n{steps}"));
    let mut rest = run.stdout.as_str();
    for shown in code_blocks(page, "text") {
        let Some((_, after)) = rest.split_once(&shown) else {
            panic!("the guide shows\n{shown}but: {run}");
        };
        rest = after;
    }
    assert!(rest.ends_with("2 passed, 0 failed\n"), "{run}");
}

#[test]
fn the_guide_for_rust_works_word_for_word() {
    let mut user = User::default();
    let _registry = registry::start(&mut user, false);
    let steps = code_blocks("docs/modules.md", "sh").concat();
    let run = user.does(&format!("mkdir empty; cd empty\n{steps}"));
    let ending = run.stdout.split_once("Added team-labels").unwrap().1;
    for expected in [
        "team-labels/no-team",
        "TEAM",
        "$ oc label node worker-0 example.com/team=search",
    ] {
        assert!(ending.contains(expected), "{expected}: {ending}");
    }
    let [rule] = &code_blocks("docs/modules.md", "rust")[..] else {
        panic!("the guide shows one rule")
    };
    assert!(
        user.read("empty/team-labels/src/lib.rs").contains(rule),
        "the guide's rule is not the template's"
    );
    assert!(
        column(&user.json("policy list")["items"], "/source")
            .iter()
            .any(|source| source.starts_with("oci://"))
    );
}
