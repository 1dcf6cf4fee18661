//! The words of a sentence, where a phrase in backticks is one.

pub struct Word {
    pub text: String,
    pub is_quoted: bool,
    /// The commas and stops after it.
    pub punctuation: String,
}

fn without_punctuation(word: &str) -> &str {
    word.trim_end_matches(['.', ',', ':', ';', '?'])
}

pub fn of(sentence: &str) -> Vec<Word> {
    let parts: Vec<_> = sentence.split_whitespace().collect();
    let mut rest = &parts[..];
    let mut words = Vec::new();
    while let Some(first) = rest.first() {
        let end = rest
            .iter()
            .position(|part| without_punctuation(part).ends_with('`'));
        let (taken, later) = rest.split_at(end.filter(|_| first.starts_with('`')).unwrap_or(0) + 1);
        rest = later;

        let whole = taken.join(" ");
        let core = without_punctuation(&whole);
        let quoted = core
            .strip_prefix('`')
            .and_then(|inner| inner.strip_suffix('`'));
        let quoted = quoted.filter(|inner| !inner.trim().is_empty());
        words.push(Word {
            text: quoted.unwrap_or(core).into(),
            is_quoted: quoted.is_some(),
            punctuation: whole[core.len()..].into(),
        });
    }
    words
}
