//! `-o markdown`, read by a Markdown parser, and `-o html`, shown in Chromium.

use crate::support::misfit;
use noderoles_tests::objects::{find, fixture, list};
use noderoles_tests::{User, generate};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

const SHOP: &str = "--from $CHECKOUT/docs/shop.yaml --from $CHECKOUT/docs/platform.yaml";
const MARKUP: &str = "<img src=x onerror=alert(1)> </style><script>document.title='run'</script> [a](http://example.com) \
    ![b](c) www.example.com @team #1 :fire: *d* _e_ ~~f~~ $g$ ` | ``` &amp; \\\n# h\n---\n$ ```\n\u{1b}[0m\u{202e}";

/// A user whose cluster has markup in a node's name and zone, and whose policy says it too. Also the flags for that.
fn with_markup() -> (User, String) {
    let user = User::default();
    let mut objects = fixture("healthy/standard.yaml");
    let mut node = find(&mut objects, "Node", "worker-0").clone();
    node["metadata"]["name"] = MARKUP.into();
    node["metadata"]["labels"]["topology.kubernetes.io/zone"] = MARKUP.into();
    objects.push(node);
    user.write("cluster.json", list(&objects).to_string());
    user.write("markup", MARKUP);
    (
        user,
        format!(
            "--from cluster.json {}",
            misfit("say", 1, "\"$(cat markup)\"")
        ),
    )
}

const COMMANDS: [&str; 3] = [
    "check",
    "what-if label nodes --all node-role.kubernetes.io/worker-",
    "what-if adm upgrade",
];

fn of_size(nodes: usize) -> User {
    let user = User::default();
    let objects: Vec<_> = generate::cluster(nodes, generate::usual_faults).collect();
    user.write("cluster.json", list(&objects).to_string());
    user
}

#[test]
fn every_page_has_the_exit_code_and_the_verdict_of_its_text() {
    let user = User::default();
    for (command, verdict) in [
        ("check --demo".into(), "4 errors, 3 warnings."),
        (
            "check -f fixtures/healthy/standard.yaml".into(),
            "No findings.",
        ),
        (
            format!("check --demo {}", misfit("panic", 0, "")),
            "This run is incomplete",
        ),
        ("fix --dry-run --demo".into(), "4 fixes in"),
        (
            format!("what-if {SHOP} adm upgrade"),
            "This upgrade would hang.",
        ),
        (
            "what-if --demo script $CHECKOUT/docs/infra-nodes.sh".into(),
            "No step brings an error.",
        ),
        (
            "diff fixtures/founding/windows-no-role/{healthy,faulty}".into(),
            "The second dump has 1 error",
        ),
    ] {
        let code = user.run(&command).says(verdict).code.unwrap();
        for format in ["markdown", "html"] {
            user.run(&format!("{command} -o {format}"))
                .exits(code)
                .says(verdict);
        }
    }
    user.run("fix --yes --demo -o html").refuses("--dry-run");
    user.run("undo -o html").exits(2).says("invalid value");
}

#[test]
fn in_markdown_cluster_text_stays_text() {
    let (user, flags) = with_markup();
    for command in COMMANDS {
        let comment = user
            .run(&format!("{command} {flags} -o markdown"))
            .says("onerror")
            .stdout;
        let mut is_in_code = false;
        for event in Parser::new_ext(&comment, Options::all()) {
            match &event {
                Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
                Event::End(_) => is_in_code = false,
                // GitHub would make links and pictures of these.
                Event::Text(text) => assert!(
                    is_in_code
                        || !["@", "#", "://", "www.", ":fire:"]
                            .iter()
                            .any(|sign| text.contains(sign)),
                    "{text}"
                ),
                Event::Start(Tag::Heading { level, .. }) => assert!(*level as u8 > 1, "{comment}"),
                Event::Start(Tag::Paragraph | Tag::Strong | Tag::List(None) | Tag::Item)
                | Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell)
                | Event::Code(_)
                | Event::Rule => {}
                other => panic!("{other:?} in:\n{comment}"),
            }
        }
        assert!(!comment.contains(['\u{1b}', '\u{202e}']));
    }
}

#[test]
fn a_comment_that_is_too_long_for_github_is_cut_and_says_so() {
    let user = of_size(6);
    user.write("runbook.sh", "oc adm upgrade --to 4.19\n".repeat(100));
    let comment = user
        .run("what-if --from cluster.json script runbook.sh -o markdown")
        .stdout;
    assert!(
        (50_000..65_536).contains(&comment.len()),
        "{}",
        comment.len()
    );
    assert!(comment.contains("cut short") && comment.ends_with("Nothing was changed.\n"));

    let whole = of_size(500)
        .run("what-if --from cluster.json adm upgrade -o markdown")
        .stdout;
    assert!(
        whole.len() < 20_000 && !whole.contains("cut short"),
        "{whole}"
    );
}

#[test]
fn nodes_are_drawn_only_by_facts_that_a_policy_states() {
    let user = User::default();
    user.run("check --demo -o html").says("pool by zone");
    user.run("check --demo -o html --no-builtin --policy modules/probe.wasm")
        .says("<html")
        .never_says("pool by zone");
}

#[test]
fn paths_inside_a_dump_are_shown_short() {
    let user = User::default();
    let inner = "cluster-scoped-resources/core/nodes.yaml";
    let file = format!(
        "must-gather.local.1/quay-io-release-sha256-{}/{inner}",
        "0".repeat(64)
    );
    user.does(&format!(
        "install -D fixtures/founding/windows-no-role/faulty/nodes.yaml {file}"
    ));
    for format in ["text", "markdown", "html"] {
        user.run(&format!("check -f must-gather.local.1 -o {format}"))
            .says(&format!(".../{inner}:"))
            .never_says("sha256");
    }
    user.run("check -f must-gather.local.1 -o json").says(&file);
}

mod chromium {
    use super::*;

    /// The page runs no script, so another one frames it and measures it.
    const FRAME: &str = r#"<iframe src="page.html" width="WIDTH" height="800"></iframe><pre></pre><script>
        onload = () => {
            const page = frames[0].document;
            const all = selector => [...page.querySelectorAll(selector)];
            const box = element => element.getBoundingClientRect();
            const seen = selector => all(selector).filter(node => box(node).width >= 10 && box(node).height >= 10);
            document.querySelector("pre").textContent = encodeURIComponent(JSON.stringify({
                title: page.title,
                verdict: page.querySelector(".verdict").innerText,
                verdictEnd: box(page.querySelector(".verdict")).bottom,
                overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
                fetched: frames[0].performance.getEntriesByType("resource").length,
                active: all("script, img, a, iframe, link, object, form, [onerror]").length,
                rows: all(".grid tr").map(row => [...row.cells].map(cell => cell.querySelectorAll(".node").length || cell.innerText)),
                nodes: seen(".grid .node").length,
                gridHeight: box(page.querySelector(".grid")).height,
                colours: new Set(all(".grid .node").map(node => getComputedStyle(node).backgroundColor)).size,
                series: all(".series").map(series => [...series.querySelectorAll("h3, .node")].map(part => part.innerText).join(" ")),
                inWaves: seen(".wave .node").length,
                failing: all(".wave .node.error").map(node => node.innerText),
                text: page.body.innerText,
            }));
        };
    </script>"#;

    fn shown(user: &User, command: &str, width: usize) -> Value {
        user.write("page.html", user.run(&format!("{command} -o html")).stdout);
        user.write("frame.html", FRAME.replace("WIDTH", &width.to_string()));
        // Its sandbox does not start for root.
        let dom = user.does(
            "flags=(--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
                --disable-sync --allow-file-access-from-files --user-data-dir=profile)
             [[ $EUID != 0 ]] || flags+=(--no-sandbox)
             XDG_CACHE_HOME=$HOME/cache timeout 120 chromium \"${flags[@]}\" --dump-dom \"file://$HOME/frame.html\"",
        );
        let encoded = dom
            .stdout
            .split(['<', '>'])
            .find(|text| text.starts_with("%7B"));
        let json = percent_encoding::percent_decode_str(encoded.unwrap_or_else(|| panic!("{dom}")));
        let page: Value = serde_json::from_slice(&json.collect::<Vec<_>>()).unwrap();
        assert_eq!(
            json!([page["overflow"], page["fetched"], page["active"]]),
            json!([0, 0, 0]),
            "{command}: it has to fit its window, and to fetch and run nothing"
        );
        page
    }

    #[test]
    fn six_nodes_are_named_in_their_pools_zones_and_waves() {
        let user = User::default();
        for width in [1200, 400] {
            let page = shown(&user, &format!("what-if {SHOP} adm upgrade"), width);
            assert!(
                page["verdict"].to_string().contains("would hang")
                    && page["verdictEnd"].as_f64() < Some(400.0)
            );
            assert_eq!(
                page["rows"],
                json!([
                    ["pool by zone", "a", "b", "c"],
                    ["master", 1, 1, 1],
                    ["worker", 1, 1, 1]
                ])
            );
            assert_eq!(
                page["series"],
                json!([
                    "master master-0 master-1 master-2",
                    "worker worker-0 worker-1 worker-2"
                ])
            );
            assert_eq!(page["failing"], json!(["worker-0"]));
        }
    }

    #[test]
    fn five_hundred_nodes_fit_on_a_screen() {
        let user = of_size(500);
        for command in ["check", "fix --dry-run", "what-if adm upgrade"] {
            let page = shown(&user, &format!("{command} --from cluster.json"), 1200);
            assert_eq!(page["nodes"], 500, "{command}");
            assert!(
                page["gridHeight"].as_f64() < Some(700.0),
                "{}",
                page["gridHeight"]
            );
            assert!(page["colours"].as_u64() > Some(1), "{command}");
            assert_eq!(
                page["inWaves"].as_u64() > Some(400),
                command.contains("upgrade")
            );
        }
    }

    #[test]
    fn cluster_text_stays_text() {
        let (user, flags) = with_markup();
        for command in COMMANDS {
            let page = shown(&user, &format!("{command} {flags}"), 1200);
            assert_ne!(page["title"], "run");
            assert!(
                page["text"]
                    .to_string()
                    .contains("<img src=x onerror=alert(1)> </style><script>")
            );
        }
    }
}
