//! The two pictures of nodes: the grid, and the timeline of a rollout.

use super::{Block, Tone, section};
use crate::report::grid::{ACROSS, DOWN, NodeGrid};
use crate::report::page::group_by;
use noderoles_engine::model::{Disruption, Effect, Finding, Severity};
use noderoles_engine::snapshot::ObjectRef;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A node, with the gravest that is said of it.
pub struct Mark {
    pub name: String,
    pub tone: Tone,
    /// The rules and codes that concern it.
    pub remarks: Vec<String>,
}

pub struct Sheet {
    pub corner: String,
    pub size: usize,
    pub columns: Vec<String>,
    /// Each with a cell for each column.
    pub rows: Vec<(String, Vec<Vec<Mark>>)>,
}

/// Waves that follow each other. Different series run side by side.
pub struct Series {
    pub name: String,
    pub waves: Vec<Wave>,
}

pub struct Wave {
    pub number: u32,
    pub nodes: Vec<Mark>,
    /// The codes of its effects that the wave before it had not.
    pub news: Vec<String>,
}

#[derive(Default)]
pub struct Marks<'a>(HashMap<&'a ObjectRef, (Tone, BTreeSet<&'a str>)>);

impl<'a> Marks<'a> {
    pub fn of(findings: &'a [Finding], effects: &'a [Effect]) -> Self {
        let mut marks = Self::default();
        for finding in findings
            .iter()
            .filter(|finding| finding.severity > Severity::Note)
        {
            for object in finding.related.iter().chain([&finding.object]) {
                marks.add(object, finding.severity.into(), Some(&finding.rule));
            }
        }
        for effect in effects
            .iter()
            .filter(|effect| effect.disruptive > Disruption::No)
        {
            marks.add(
                &effect.object,
                effect.disruptive.into(),
                effect.code.as_deref(),
            );
        }
        marks
    }

    fn add(&mut self, object: &'a ObjectRef, tone: Tone, remark: Option<&'a str>) {
        if object.is_node() {
            let (gravest, remarks) = self.0.entry(object).or_default();
            *gravest = tone.max(*gravest);
            remarks.extend(remark);
        }
    }

    fn mark(&self, node: &ObjectRef) -> Mark {
        let (tone, remarks) = self.0.get(node).cloned().unwrap_or_default();
        Mark {
            name: node.name.clone(),
            tone,
            remarks: remarks.into_iter().map(Into::into).collect(),
        }
    }

    pub fn grid(&self, grid: Option<&NodeGrid>) -> Vec<Block> {
        let Some(grid) = grid else {
            return Vec::new();
        };
        let columns = grid.columns();
        let mut rows = Vec::new();
        for (row, cells) in grid.cells() {
            let cell = |column| {
                cells
                    .get(column)
                    .into_iter()
                    .flatten()
                    .map(|node| self.mark(node))
                    .collect()
            };
            rows.push((row.to_owned(), columns.iter().map(cell).collect()));
        }
        let sheet = Sheet {
            corner: format!("{DOWN} by {ACROSS}"),
            size: grid.len(),
            columns: columns.into_iter().map(Into::into).collect(),
            rows,
        };
        section("Nodes", vec![Block::Grid(sheet)])
    }

    pub fn timeline(&self, effects: &[Effect]) -> Vec<Block> {
        let in_waves = effects
            .iter()
            .filter(|effect| effect.object.is_node() && effect.wave.is_some());
        let mut all = Vec::new();
        for of_series in group_by(in_waves, |effect| &effect.series) {
            let mut by_wave = BTreeMap::<_, Vec<_>>::new();
            for effect in &of_series {
                by_wave
                    .entry(effect.wave.unwrap_or_default())
                    .or_default()
                    .push(*effect);
            }
            let mut waves = Vec::new();
            let mut earlier_codes = BTreeSet::new();
            for (number, effects) in by_wave {
                let nodes: BTreeSet<_> = effects.iter().map(|effect| &effect.object).collect();
                let codes: BTreeSet<_> = effects
                    .iter()
                    .filter_map(|effect| effect.code.clone())
                    .collect();
                waves.push(Wave {
                    number,
                    nodes: nodes.into_iter().map(|node| self.mark(node)).collect(),
                    news: codes.difference(&earlier_codes).cloned().collect(),
                });
                earlier_codes = codes;
            }
            let name = of_series[0].series.clone().unwrap_or_default();
            all.push(Series { name, waves });
        }
        section(
            "Waves",
            Vec::from_iter((!all.is_empty()).then_some(Block::Timeline(all))),
        )
    }
}
