//! The order in which things happen in one trial.

use crate::scheduler::Taste;
use fastrand::Rng;
use std::collections::VecDeque;

/// What happens to an actor, in this order.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Leave,
    FindNode,
    BecomeReady,
}

const TASKS: [Task; 3] = [Task::Leave, Task::FindNode, Task::BecomeReady];

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Evictions are quicker than scheduling, and that is quicker than starting.
    Usual,
    Shuffled,
    /// This actor is served first.
    Favouring(usize),
    /// This actor, with its newcomer, is served last, and the others get in its way.
    Hindering(usize, usize),
}

pub struct Agenda {
    order: Order,
    /// For each task, the actors that wait for it.
    queues: [VecDeque<usize>; 3],
    /// That of the actor which the order singles out.
    set_aside: Option<(Task, usize)>,
}

impl Agenda {
    pub fn new(order: Order) -> Self {
        Self {
            order,
            queues: Default::default(),
            set_aside: None,
        }
    }

    pub fn add(&mut self, task: Task, actor: usize) {
        match self.order {
            Order::Favouring(one) | Order::Hindering(one, _) if one == actor => {
                self.set_aside = Some((task, actor))
            }
            _ => self.queues[task as usize].push_back(actor),
        }
    }

    pub fn has(&self, task: Task) -> bool {
        !self.queues[task as usize].is_empty()
            || self.set_aside.is_some_and(|(aside, _)| aside == task)
    }

    pub fn next(&mut self, random: &mut Rng) -> Option<(Task, usize)> {
        let open = || {
            TASKS
                .into_iter()
                .filter(|&task| !self.queues[task as usize].is_empty())
        };
        let is_favoured = matches!(self.order, Order::Favouring(_)) && self.set_aside.is_some();
        let Some(first) = open().next().filter(|_| !is_favoured) else {
            return self.set_aside.take();
        };
        if self.order == Order::Usual {
            return Some((first, self.queues[first as usize].pop_front()?));
        }
        let task = open().nth(random.usize(..open().count()))?;
        let queue = &mut self.queues[task as usize];
        Some((task, queue.swap_remove_back(random.usize(..queue.len()))?))
    }

    pub fn taste(&self, actor: usize) -> Taste {
        match self.order {
            Order::Usual => Taste::Roomiest,
            Order::Hindering(victim, newcomer) if victim != actor => Taste::InTheWayOf(newcomer),
            _ => Taste::Random,
        }
    }
}
