//! A document as one page that needs no other file, and runs nothing. `maud` escapes all text.

use super::nodes::{Mark, Series, Sheet, Wave};
use super::{Block, Document, Entry, Line, Mention, Tone, words};
use crate::terminal::{plain, plain_lines};
use maud::{DOCTYPE, Markup, PreEscaped, html};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const OBJECTS_SHOWN: usize = 6;
/// Beyond so many, a node is a square, and its name shows when it is pointed at.
const NAMES_SHOWN: usize = 60;

pub fn render(document: &Document) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (document.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header class=(class(document.tone)) {
                    h1 { (document.title) }
                    p.verdict { (sentences(&document.verdict)) }
                    p.aside { (plain(&document.scope)) }
                }
                main { @for block in &document.blocks { (set(block)) } }
                footer.aside {
                    "oc noderoles " (env!("CARGO_PKG_VERSION"))
                    @if let Some(time) = document.time { ", as of " (time) }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Fine => "fine",
        Tone::Note => "note",
        Tone::Unknown => "unknown",
        Tone::Warning => "warning",
        Tone::Disruptive => "disruptive",
        Tone::Error => "error",
    }
}

fn set(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Part(title) => h2.part { (plain(title)) },
            Block::Heading(title) => h2 { (plain(title)) },
            Block::Paragraph(paragraph) => p { (sentences(paragraph)) },
            Block::List(items) => ul { @for item in items { li { (plain_lines(item)) } } },
            Block::Table(rows) => (table(rows)),
            Block::Entry(shown) => (entry(shown)),
            Block::Command(text) | Block::Diff(text) => pre { (plain_lines(text)) },
            Block::Grid(sheet) => (grid(sheet)),
            Block::Timeline(series) => (timeline(series)),
        }
    }
}

fn sentences(text: &str) -> Markup {
    html! {
        @for (position, word) in words::of(&plain(text)).into_iter().enumerate() {
            @if position > 0 { " " }
            @if word.is_quoted { code { (word.text) } } @else { (word.text) }
            (word.punctuation)
        }
    }
}

fn table(rows: &[Vec<String>]) -> Markup {
    let (titles, rows) = rows.split_at(rows.len().min(1));
    html! {
        .scrolls { table {
            @for row in titles { tr { @for title in row { th { (plain(title)) } } } }
            @for row in rows { tr { @for cell in row { td { (sentences(cell)) } } } }
        } }
    }
}

fn entry(entry: &Entry) -> Markup {
    let (shown, others) = entry
        .objects
        .split_at(entry.objects.len().min(OBJECTS_SHOWN));
    html! {
        article class=(class(entry.tone)) {
            h3 {
                span.label { (entry.label) }
                @if let Some(id) = &entry.id { " " code { (plain(id)) } }
            }
            (mentions(shown))
            @if !others.is_empty() {
                details { summary { "and " (others.len()) " more" } (mentions(others)) }
            }
            @for line in entry.lines() {
                @match line {
                    Line::Prose(prose) => p { (sentences(prose)) },
                    Line::Command(command) => pre { (plain(command)) },
                }
            }
        }
    }
}

fn mentions(objects: &[Mention]) -> Markup {
    html! {
        ul.objects {
            @for Mention { object, place } in objects {
                li {
                    code { (plain(object)) }
                    @if let Some(place) = place { " " span.aside { (plain(place)) } }
                }
            }
        }
    }
}

fn nodes(marks: &[Mark], has_room_for_names: bool) -> Markup {
    html! {
        @for Mark { name, tone, remarks } in marks {
            @let title = plain([std::slice::from_ref(name), remarks].concat().join(", "));
            @if has_room_for_names {
                span class={ "node " (class(*tone)) } title=(title) { (plain(name)) }
            } @else {
                span class={ "node square " (class(*tone)) } title=(title) {}
            }
        }
    }
}

fn grid(sheet: &Sheet) -> Markup {
    let tones = [Tone::Error, Tone::Disruptive, Tone::Warning, Tone::Unknown];
    let marks = || sheet.rows.iter().flat_map(|(_, cells)| cells).flatten();
    html! {
        .scrolls { table.grid {
            tr {
                th { (sheet.corner) }
                @for column in &sheet.columns { th { (plain(column)) } }
            }
            @for (row, cells) in &sheet.rows {
                tr {
                    th { (plain(row)) }
                    @for cell in cells {
                        td {
                            (nodes(cell, sheet.size <= NAMES_SHOWN))
                            @if sheet.size > NAMES_SHOWN && !cell.is_empty() { .aside { (cell.len()) } }
                        }
                    }
                }
            }
        } }
        p.legend {
            @for tone in tones {
                @let number = marks().filter(|mark| mark.tone == tone).count();
                @if number > 0 { span class={ "key " (class(tone)) } { (class(tone)) ": " (number) } }
            }
        }
    }
}

fn timeline(all: &[Series]) -> Markup {
    let waves = all.iter().flat_map(|series| &series.waves);
    let size: usize = waves.map(|wave| wave.nodes.len()).sum();
    html! {
        @for series in all {
            section.series {
                h3 { (plain(&series.name)) }
                ol.waves { @for shown in &series.waves { (wave(shown, size <= NAMES_SHOWN)) } }
            }
        }
        p.aside { "A wave starts when the one before it is done, and rows run side by side. A note holds until the next one." }
    }
}

fn wave(wave: &Wave, has_room_for_names: bool) -> Markup {
    let is_in_trouble = wave.nodes.iter().any(|mark| mark.tone == Tone::Error);
    let stands_out = is_in_trouble && wave.nodes.len() <= OBJECTS_SHOWN;
    html! {
        li.wave {
            span.number { (wave.number) }
            (nodes(&wave.nodes, has_room_for_names || stands_out))
            @for code in &wave.news { .aside { (plain(code)) } }
        }
    }
}
