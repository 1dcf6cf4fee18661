//! Helpers that several modules of tests share.

use noderoles_tests::objects::{items, text};
use noderoles_tests::{Run, User, assets, checkout, release};
use serde_json::Value;
use std::io::Write;
use std::sync::LazyLock;

/// Writes the misfit policy with another manifest. See `tests/misfit`.
pub fn misfit_variant(user: &User, file: &str, variant: &str) {
    user.write(
        file,
        misfit_with(
            &format!("variant:{:.<24}", ""),
            &format!("variant:{variant:.<24}"),
        ),
    );
}

pub fn misfit_with(old: &str, new: &str) -> Vec<u8> {
    let mut module = std::fs::read(assets().join("modules/misfit.wasm")).unwrap();
    let places: Vec<usize> = (0..module.len())
        .filter(|at| module[*at..].starts_with(old.as_bytes()))
        .collect();
    assert!(!places.is_empty(), "the module does not hold `{old}`");
    places
        .into_iter()
        .for_each(|at| module[at..at + old.len()].copy_from_slice(new.as_bytes()));
    module
}

/// Flags that add the misfit policy and tell it what to do.
pub fn misfit(action: &str, amount: usize, text: &str) -> String {
    format!(
        "--policy modules/misfit.wasm --set misfit.do={action} --set misfit.amount={amount} --set misfit.text={text}"
    )
}

/// Packs a folder in the user's home as every kind of archive, and returns their names.
pub fn archives_of(user: &User, folder: &str) -> [&'static str; 6] {
    user.does(&format!(
        "tar -chf all.tar {folder}; gzip -1 <all.tar >all.tar.gz; xz -0 <all.tar >all.tar.xz
         zstd -1 <all.tar >all.tar.zst; bzip2 -1 <all.tar >all.tar.bz2"
    ));
    let mut zip = zip::ZipWriter::new(std::fs::File::create(user.path("all.zip")).unwrap());
    let entries = walkdir::WalkDir::new(user.path(folder))
        .into_iter()
        .map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let name = file
            .path()
            .strip_prefix(user.path(""))
            .unwrap()
            .to_str()
            .unwrap();
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&std::fs::read(file.path()).unwrap()).unwrap();
    }
    zip.finish().unwrap();
    [
        "all.tar",
        "all.tar.gz",
        "all.tar.xz",
        "all.tar.zst",
        "all.tar.bz2",
        "all.zip",
    ]
}

/// The published schema allows fields that later releases add. Here it is closed, so that none goes unpublished.
#[track_caller]
pub fn conforming(output: Value) -> Value {
    fn close(schema: &mut Value) {
        let Some(keywords) = schema.as_object_mut() else {
            return;
        };
        keywords.values_mut().for_each(close);
        if keywords.get("type").is_some_and(|kind| kind == "object")
            && keywords.contains_key("properties")
        {
            keywords
                .entry("additionalProperties")
                .or_insert(false.into());
        }
    }
    static SCHEMA: LazyLock<(boon::Schemas, boon::SchemaIndex)> =
        LazyLock::new(|| schema("docs/output.schema.json", close));
    if let Err(error) = SCHEMA.0.validate(&output, SCHEMA.1) {
        panic!("{error:#}");
    }
    output
}

/// Compiles a published schema, once `adjust` has had its turn.
pub fn schema(file: &str, adjust: fn(&mut Value)) -> (boon::Schemas, boon::SchemaIndex) {
    const URL: &str = "file:///schema.json";
    let text = std::fs::read_to_string(checkout().join(file)).unwrap();
    let mut schema = serde_json::from_str(&text).unwrap();
    adjust(&mut schema);
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource(URL, schema).unwrap();
    let index = compiler.compile(URL, &mut schemas).unwrap();
    (schemas, index)
}

/// The fenced blocks of one language in a page of the manual.
pub fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let markdown = std::fs::read_to_string(checkout().join(page)).unwrap();
    let fenced = markdown.split("```").skip(1).step_by(2);
    let blocks: Vec<String> = fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into()))
        .collect();
    assert!(!blocks.is_empty(), "{page} has no {language} block");
    blocks
}

/// One field of each item, as text.
pub fn column<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    items(list)
        .iter()
        .map(|item| text(item.pointer(pointer).unwrap()))
        .collect()
}

/// How many of these embedded components a first run compiles. A release has their native code.
pub fn compiled_at_first(components: usize) -> usize {
    if release().is_some() { 0 } else { components }
}

/// Makes a release of the installed plugin in `dist`, as if it had been built for each of these systems.
pub fn pack(user: &User, systems: &[&str]) {
    let programs = systems
        .iter()
        .map(|system| format!("{system}=$(command -v oc-noderoles)"));
    let programs = programs.collect::<Vec<_>>().join(" ");
    user.does(&format!(
        "$CHECKOUT/packaging/pack https://example.com/v1 dist {programs}"
    ));
}

/// Checks that at each place of a valid file, a schema has just the keys that `load` lists on meeting an unknown one.
/// Each place comes with the schema's definition of it.
pub fn require_same_keys(
    schema_file: &str,
    valid: &Value,
    places: &[(&str, &str)],
    load: impl Fn(&Value) -> Run,
) {
    let (schemas, index) = schema(schema_file, |_| {});
    let published = std::fs::read(checkout().join(schema_file)).unwrap();
    let published: Value = serde_json::from_slice(&published).unwrap();
    schemas.validate(valid, index).unwrap();
    for (definition, place) in places {
        let mut file = valid.clone();
        file.pointer_mut(place).unwrap()["zzz"] = 1.into();
        assert!(schemas.validate(&file, index).is_err(), "{place}");

        let run = load(&file).refuses("the keys here are ");
        let (_, loaded) = run.stderr.trim().rsplit_once(" are ").unwrap();
        let mut loaded: Vec<_> = loaded.split(", ").collect();
        loaded.sort();
        let properties = &published.pointer(definition).unwrap()["properties"];
        let mut described: Vec<_> = properties.as_object().unwrap().keys().collect();
        described.sort();
        assert_eq!(loaded, described);
    }
}
