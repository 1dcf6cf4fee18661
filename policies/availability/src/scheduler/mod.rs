//! Whether new pods fit, by the filters of Kubernetes's scheduler.
//!
//! A [`Scheduler`] holds what no trial changes. Each trial packs pods into a [`Packing`] of its own.

mod explain;
mod footprint;
mod hosts;
mod neighbours;
mod newcomer;
mod newcomers;
mod packing;
mod quantity;
mod roster;
mod spares;
mod terms;

pub use explain::Explainer;
pub use hosts::Hosts;
pub use newcomer::Newcomer;
pub use newcomers::Newcomers;
pub use packing::{Berth, Packing, Taste};
pub use spares::Origin;

use footprint::Footprint;
use neighbours::Neighbours;
use noderoles_sdk::{Admission, Need, Node, NodeSet, RuntimeClass};
use std::cell::RefCell;
use std::collections::HashMap;

pub fn needs() -> Vec<Need> {
    let node = Node::need()
        .fields(Node::SCHEDULING)
        .fields(Node::CONDITIONS);
    let mut needs = vec![node.fields(&[footprint::ALLOCATABLE])];
    needs.extend(Admission::needs());
    needs.push(RuntimeClass::need().on_demand());
    needs.extend(spares::needs());
    needs
}

/// What many newcomers have in common: the nodes that they may use, and the room that they take.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    allowed: NodeSet,
    footprint: Footprint,
    /// Pods of a priority below this are preempted to make room.
    preempts_below: Option<i64>,
}

pub struct Scheduler<'a> {
    pub hosts: Hosts<'a>,
    pub newcomers: Vec<Newcomer>,
    /// How many pods they stand for.
    pods_to_place: usize,
    pub neighbours: Neighbours,
    shapes: Vec<Shape>,
    /// For each newcomer: its shape, and the one with which it would preempt.
    shapes_of: Vec<(usize, Option<usize>)>,
    /// For each shape, the allowed nodes less those found too full before any pod was placed.
    roomy: Vec<RefCell<NodeSet>>,
}

impl<'a> Scheduler<'a> {
    pub fn new(hosts: Hosts<'a>, newcomers: Newcomers) -> Self {
        let (pods_to_place, newcomers) = (newcomers.pods, newcomers.all);
        let mut shapes = Vec::new();
        let mut numbers = HashMap::new();
        let mut number_of = |shape: Shape| {
            *numbers.entry(shape).or_insert_with_key(|shape| {
                shapes.push(shape.clone());
                shapes.len() - 1
            })
        };
        let mut shapes_of = Vec::new();
        for newcomer in &newcomers {
            let plain = Shape {
                allowed: hosts.allowed(newcomer),
                footprint: newcomer.footprint.clone(),
                preempts_below: None,
            };
            let can_preempt = newcomer.may_preempt && hosts.has_pods_below(newcomer.priority);
            let preempting = can_preempt.then(|| Shape {
                preempts_below: Some(newcomer.priority),
                ..plain.clone()
            });
            shapes_of.push((number_of(plain), preempting.map(&mut number_of)));
        }
        let roomy = shapes.iter().map(|shape| shape.allowed.clone().into());
        Self {
            neighbours: Neighbours::new(&hosts, &newcomers),
            roomy: roomy.collect(),
            hosts,
            newcomers,
            pods_to_place,
            shapes,
            shapes_of,
        }
    }

    /// Newcomers with the same number may use the same nodes, and take the same room.
    pub fn shape_of(&self, newcomer: usize) -> usize {
        self.shapes_of[newcomer].0
    }
}
