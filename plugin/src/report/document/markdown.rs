//! A document as a comment on a pull request.

use super::words::{self, Word};
use super::{Block, Document, Entry, Line, Mention, Tone};
use crate::terminal::{plain, plain_lines};

/// GitHub refuses a comment of more than 65,536 characters. This is in bytes, and leaves room for a pipeline's own lines.
const MAX_LENGTH: usize = 60_000;
const MAX_TEXT: usize = 2000;
const OBJECTS_SHOWN: usize = 10;
const ITEMS_SHOWN: usize = 30;

pub fn render(document: &Document) -> String {
    let mut comment = format!(
        "## {} {}\n\n**{}**\n\n",
        sign(document.tone),
        document.title,
        text(&document.verdict)
    );
    let closing = format!("---\n\n{}\n", text(&document.scope));
    let cut =
        "**This comment is cut short here, to fit.** `-o html` and `-o json` have the rest.\n\n";
    for (number, block) in document.blocks.iter().enumerate() {
        let heads_a_picture = matches!(
            document.blocks.get(number + 1),
            Some(Block::Grid(_) | Block::Timeline(_))
        );
        let Some(set) = set(block).filter(|_| !heads_a_picture) else {
            continue;
        };
        if comment.len() + set.len() + cut.len() + closing.len() > MAX_LENGTH {
            comment += cut;
            break;
        }
        comment.extend([&set, "\n\n"]);
    }
    comment + &closing
}

fn sign(tone: Tone) -> &'static str {
    match tone {
        Tone::Fine => "\u{2705}",
        Tone::Note => "\u{2139}\u{fe0f}",
        Tone::Unknown => "\u{2754}",
        Tone::Warning | Tone::Disruptive => "\u{26a0}\u{fe0f}",
        Tone::Error => "\u{274c}",
    }
}

/// None for a picture.
fn set(block: &Block) -> Option<String> {
    Some(match block {
        Block::Part(title) => format!("### {}", text(title)),
        Block::Heading(title) => format!("#### {}", text(title)),
        Block::Paragraph(paragraph) => text(paragraph),
        Block::List(items) => {
            let mut lines: Vec<_> = items
                .iter()
                .take(ITEMS_SHOWN)
                .map(|item| format!("- {}", text(item)))
                .collect();
            if items.len() > ITEMS_SHOWN {
                lines.push(format!("- and {} more", items.len() - ITEMS_SHOWN));
            }
            lines.join("\n")
        }
        Block::Table(rows) => table(rows),
        Block::Entry(entry) => self::entry(entry),
        Block::Command(command) => fenced("sh", command),
        Block::Diff(diff) => fenced("diff", diff),
        Block::Grid(_) | Block::Timeline(_) => return None,
    })
}

fn table(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| {
        // A table is cut into cells before anything in them is read, and `\|` is the only escape there.
        let cells: Vec<_> = row
            .iter()
            .map(|cell| text(&cell.replace('|', "\u{a6}")))
            .collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines: Vec<_> = rows.iter().map(line).collect();
    if let Some(titles) = rows.first() {
        lines.insert(1, "|---".repeat(titles.len()) + "|");
    }
    lines.join("\n")
}

fn entry(entry: &Entry) -> String {
    let mut heading = format!("{} **{}**", sign(entry.tone), entry.label);
    if let Some(id) = &entry.id {
        heading += &format!(" {}", code(id));
    }
    let mut objects: Vec<_> = entry
        .objects
        .iter()
        .take(OBJECTS_SHOWN)
        .map(mention)
        .collect();
    if entry.objects.len() > OBJECTS_SHOWN {
        objects.push(format!("and {} more", entry.objects.len() - OBJECTS_SHOWN));
    }
    let mut paragraphs = vec![format!("{heading}: {}", objects.join(", "))];
    paragraphs.extend(entry.lines().map(|line| match line {
        Line::Prose(prose) => text(prose),
        Line::Command(command) => fenced("sh", command),
    }));
    paragraphs.join("\n\n")
}

fn mention(Mention { object, place }: &Mention) -> String {
    match place {
        Some(place) => format!("{} ({})", code(object), code(place)),
        None => code(object),
    }
}

/// A backslash does not keep GitHub from making links of addresses, `@names` and `#numbers`. So any
/// word that could mean something is set as code.
fn text(text: &str) -> String {
    let text = shortened(&text.lines().collect::<Vec<_>>().join(" "));
    let mut set = Vec::new();
    for Word {
        text,
        is_quoted,
        punctuation,
    } in words::of(&text)
    {
        // At the start of a line, `1.` or `1)` would begin a list.
        let is_number = text.trim_end_matches(')').parse::<u64>().is_ok();
        let is_list_mark =
            set.is_empty() && is_number && (text.ends_with(')') || punctuation == ".");
        set.push(match text.as_str() {
            "" => code(&punctuation),
            _ if is_quoted || is_list_mark || !is_inert(&text) => code(&text) + &punctuation,
            _ => text + &punctuation,
        });
    }
    set.join(" ")
}

fn is_inert(word: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "'\"(),-.%?".contains(c);
    let is_reference = word.to_lowercase().contains("www.") || word.to_lowercase().contains("gh-");
    word.chars().all(is_plain) && word.contains(char::is_alphanumeric) && !is_reference
}

fn shortened(text: &str) -> String {
    let text = plain(text);
    match text.char_indices().nth(MAX_TEXT) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text,
    }
}

fn code(text: &str) -> String {
    let text = shortened(text);
    let fence = fence_for(&text, 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn fenced(language: &str, text: &str) -> String {
    let fence = fence_for(text, 3);
    format!("{fence}{language}\n{}\n{fence}", plain_lines(text))
}

/// Longer than any run of backticks in the text.
fn fence_for(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
