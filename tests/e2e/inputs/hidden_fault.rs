//! However a faulty object is hidden in a tree, the check finds it or says that it is incomplete.

use super::*;
use fastrand::Rng;
use noderoles_tests::objects::list;

const SEEDS: u64 = 300;

const FOLDERS: [&str; 9] = [
    "",
    "auth/",
    "secrets/",
    "kubeconfig-prod/",
    ".config/",
    "logs/",
    "config/",
    "namespaces/auth/apps/",
    "overlays/é b/",
];
const NAMES: [&str; 10] = [
    "a.yaml",
    "z.YML",
    "secrets.yaml",
    "kubeconfig.json",
    ".pool.yaml",
    "values.yaml",
    "pool",
    "out.txt",
    "out.log",
    "pool.yaml.tpl",
];

fn pick<'a>(random: &mut Rng, options: &[&'a str]) -> &'a str {
    options[random.usize(..options.len())]
}

fn wrapped(random: &mut Rng, mut object: Value) -> Value {
    for _ in 0..random.usize(..3) {
        object = match random.usize(..5) {
            0 => acm_policy(pick(random, &["inform", "enforce"]), "musthave", &object),
            1 => acm_policy("enforce", "mustonlyhave", &object),
            2 => sync_set(json!({"resources": [object]})),
            3 => template(&object),
            _ => list(&[object]),
        };
    }
    object
}

/// A wrapper in YAML that is cut at a line's end is often whole in its own right, so no reader can
/// tell. So it is cut as JSON, or inside the list that `oc get` prints.
fn saved(random: &mut Rng, object: Value) -> String {
    let is_cut = random.usize(..4) == 0;
    let text = match (random.bool(), is_cut) {
        (true, _) => format!("{object:#}"),
        (false, true) => yaml(&list(&[object])),
        (false, false) => yaml(&object),
    };
    if !is_cut {
        return pick(random, &["", "$ oc get -o yaml\n", "\u{feff}"]).to_owned() + &text;
    }
    let past_the_first_key = text.find("\n").unwrap() + 20;
    text[..random.usize(past_the_first_key..text.len())].into()
}

/// Adds what could take the faulty pool's place.
fn add_rival(random: &mut Rng, user: &User, faulty_file: &str) {
    let rival = format!("repo/{}", pick(random, &["0/rival.yaml", "zz/rival.yaml"]));
    let content = match random.usize(..6) {
        0 => return,
        1 => wrapped(random, healthy_pool()),
        2 => pool_with(json!({"maxUnavailable": 2})),
        3 => acm_policy("enforce", "mustnothave", &pool_with(json!({}))),
        4 => wrapped(random, faulty_pool()),
        _ => {
            let resource = faulty_file.strip_prefix("repo/");
            let patch = json!({"path": rival.strip_prefix("repo/")});
            let kustomization = json!({"resources": [resource], "patches": [patch]});
            user.write("repo/kustomization.yaml", yaml(&kustomization));
            healthy_pool()
        }
    };
    user.write(&rival, yaml(&content));
}

#[test]
fn a_hidden_fault_is_found_or_the_run_is_incomplete() {
    let mut complete_runs = 0;
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let user = with_repository();
        let file = format!("repo/{}{}", pick(random, &FOLDERS), pick(random, &NAMES));
        let object = wrapped(random, faulty_pool());
        user.write(&file, saved(random, object));
        add_rival(random, &user, &file);
        let source = match random.usize(..4) {
            0 => "<(tar -cz repo)",
            _ => "repo",
        };

        let run = user.run(&format!("check -f {source} -o json"));
        if run.code == Some(2) {
            continue;
        }
        let tree = || user.does("find repo -type f -exec tail -vn+1 {} +");
        assert_eq!(faults(&run.json()), [POOL_FAULT], "seed {seed}: {}", tree());
        complete_runs += 1;
    }
    // A reader that always gave up would pass otherwise.
    assert!(complete_runs > SEEDS / 5, "{complete_runs}");
}

#[test]
fn a_manifest_that_is_cut_anywhere_never_passes() {
    let user = with_repository();
    let manifest = yaml(&faulty_pool());
    for length in "apiVersion: m".len()..manifest.len() {
        user.write("repo/a.yaml", &manifest[..length]);
        let run = user.run("check -f repo");
        assert_ne!(run.code, Some(0), "{}{run}", &manifest[..length]);
    }
}
