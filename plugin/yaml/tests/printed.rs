//! The quick reader of printed YAML gives what the general one gives, or gives up.

use noderoles_yaml::{Reader, SyntaxError};

/// In the style of `oc get -o yaml`, with folded lines as other printers have them.
const DUMP: &str = r#"- kind: Node
  metadata:
    annotations:
      a.io/json: '{"it''s": 1}'
      a.io/script: |
        echo "a: b"

          # no comment
      empty: ""
    labels:
      "on": "yes"
      zone: 1.10
    managedFields:
    - fieldsV1:
        .: {}
        k:{"type":"Ready"}: {}
  spec:
    taints: []
    order:
      - -1
      - a b
      - 'c'
  status:
    message: kubelet has
      no pressure
    reason: "one\ttwo \
      \ é"
    names:
    - r.io/a@sha256:0f
    - >-
      r.io/b:1
    - null
  long: >-
    10
- b: 0644
"#;

/// Each document's JSON, which has the lines of its fields, and the keys that were repeated.
fn read(mut reader: Reader) -> Result<String, SyntaxError> {
    let mut all = String::new();
    while let Some(document) = reader.next_document(None)? {
        all += &format!("{}: {}\n", document.line, document.json);
    }
    Ok(format!("{all}{:?}", reader.repeated_keys))
}

/// Says whether the quick reader took the text.
fn require_agreement(text: &str) -> bool {
    let Ok(quick) = read(Reader::of_printed(text, 7)) else {
        return false;
    };
    assert_eq!(Some(quick), read(Reader::new(text, 7)).ok(), "{text:?}");
    true
}

const PIECES: [&str; 33] = [
    "", " ", "  ", "\n", "\n\n", "\n  ", "\r", "\t", "\u{1}", "\u{85}", "\u{feff}", "é", ":", ": ",
    "-", "- ", "#", " #", "\"", "'", "\\", "&a ", "*a", "!!str ", "|", ">-", "|+", "{", "[]", "? ",
    "... ", "--- ", "<<",
];

/// The piece is inserted, replaces a character, replaces the rest of the line, and ends the text.
fn edits(text: &str, at: usize, piece: &str) -> [String; 4] {
    let (head, tail) = text.split_at(at);
    let after_character = tail.ceil_char_boundary(1);
    let line_end = tail.find('\n').unwrap_or_default();
    let tails = [tail, &tail[after_character..], &tail[line_end..], ""];
    tails.map(|tail| [head, piece, tail].concat())
}

#[test]
fn what_oc_prints_is_taken() {
    assert!(require_agreement(DUMP));
}

#[test]
fn no_edit_of_a_dump_is_misread() {
    let mut taken = 0;
    let mut refused = 0;
    for (at, _) in DUMP.char_indices() {
        for text in PIECES.iter().flat_map(|piece| edits(DUMP, at, piece)) {
            if require_agreement(&text) {
                taken += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(taken > 5000 && refused > 5000, "{taken} and {refused}");
}

#[test]
fn no_series_of_edits_is_misread() {
    let mut seed: u64 = 1;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    let mut text = DUMP.to_owned();
    let mut taken = 0;
    for round in 0..30_000 {
        if round % 100 == 0 {
            text = DUMP.into();
        }
        let at = text.floor_char_boundary(below(text.len()));
        let edited = edits(&text, at, PIECES[below(PIECES.len())])[below(3)].clone();
        if require_agreement(&edited) {
            text = edited;
            taken += 1;
        }
    }
    assert!(taken > 3000, "{taken}");
}
