//! Divides a GPU's time into computation, exposed communication, exposed copies and idle time.

use std::ops::{AddAssign, Mul};

use crate::labels::Activity;

/// The four parts that add up to the total.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Computation,
    ExposedCommunication,
    ExposedCopy,
    Idle,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Computation, Self::ExposedCommunication, Self::ExposedCopy, Self::Idle];

    pub fn title(self) -> &'static str {
        match self {
            Self::Computation => "Computation",
            Self::ExposedCommunication => "Exposed Communication",
            Self::ExposedCopy => "Exposed Copy",
            Self::Idle => "Idle",
        }
    }

    /// As it stands in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Computation => "computation",
            Self::ExposedCommunication => "exposed communication",
            Self::ExposedCopy => "exposed copies",
            Self::Idle => "idle time",
        }
    }
}

/// In nanoseconds. Work of one activity that overlaps counts once.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Breakdown {
    pub computation: f64,
    pub communication: f64,
    /// Outside computation.
    pub exposed_communication: f64,
    pub copy: f64,
    /// Outside computation and communication.
    pub exposed_copy: f64,
    pub idle: f64,
}

impl Breakdown {
    pub fn busy(&self) -> f64 {
        self.computation + self.exposed_communication + self.exposed_copy
    }

    pub fn total(&self) -> f64 {
        self.busy() + self.idle
    }

    pub fn of(&self, part: Part) -> f64 {
        match part {
            Part::Computation => self.computation,
            Part::ExposedCommunication => self.exposed_communication,
            Part::ExposedCopy => self.exposed_copy,
            Part::Idle => self.idle,
        }
    }

    /// A part, or the total.
    pub fn measure(&self, part: Option<Part>) -> f64 {
        part.map_or(self.total(), |part| self.of(part))
    }

    /// Of the total, which must be above 0.
    pub fn percent(&self, nanoseconds: f64) -> f64 {
        100.0 * nanoseconds / self.total()
    }
}

impl AddAssign for Breakdown {
    fn add_assign(&mut self, other: Self) {
        self.computation += other.computation;
        self.communication += other.communication;
        self.exposed_communication += other.exposed_communication;
        self.copy += other.copy;
        self.exposed_copy += other.exposed_copy;
        self.idle += other.idle;
    }
}

impl Mul<f64> for Breakdown {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            computation: self.computation * factor,
            communication: self.communication * factor,
            exposed_communication: self.exposed_communication * factor,
            copy: self.copy * factor,
            exposed_copy: self.exposed_copy * factor,
            idle: self.idle * factor,
        }
    }
}

impl std::iter::Sum for Breakdown {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|one| sum += one);
        sum
    }
}

/// Walks through a GPU's work in the order of its starts.
///
/// It measures five unions of work. All work has begun by the latest start, so a union grows by what the new work
/// reaches beyond that union's end.
pub struct Sweep {
    cut_at: u64,
    computation: Union,
    communication: Union,
    copy: Union,
    /// Computation or communication.
    kernels: Union,
    busy: Union,
}

#[derive(Clone, Copy, Default)]
struct Union {
    end: u64,
    /// Since the last cut.
    length: u64,
}

impl Union {
    #[inline(always)]
    fn add(&mut self, start: u64, end: u64) {
        if end > self.end {
            self.length += end - start.max(self.end);
            self.end = end;
        }
    }

    /// Its length up to a time that no start is after.
    fn cut(&mut self, at: u64) -> u64 {
        let beyond = self.end.saturating_sub(at);
        std::mem::replace(&mut self.length, beyond) - beyond
    }
}

impl Sweep {
    pub fn starting_at(cut_at: u64) -> Self {
        let none = Union::default();
        Self { cut_at, computation: none, communication: none, copy: none, kernels: none, busy: none }
    }

    #[inline(always)]
    pub fn add(&mut self, activity: Activity, start: u64, end: u64) {
        match activity {
            Activity::Computation => self.computation.add(start, end),
            Activity::Communication => self.communication.add(start, end),
            Activity::Copy => self.copy.add(start, end),
        }
        if activity != Activity::Copy {
            self.kernels.add(start, end);
        }
        self.busy.add(start, end);
    }

    /// The time since the last cut. Work that goes on counts in the next one. None cuts at the end of all work.
    pub fn cut(&mut self, at: Option<u64>) -> Breakdown {
        let at = at.unwrap_or(self.busy.end.max(self.cut_at));
        let total = at - std::mem::replace(&mut self.cut_at, at);
        let (computation, kernels, busy) = (self.computation.cut(at), self.kernels.cut(at), self.busy.cut(at));
        Breakdown {
            computation: computation as f64,
            communication: self.communication.cut(at) as f64,
            exposed_communication: (kernels - computation) as f64,
            copy: self.copy.cut(at) as f64,
            exposed_copy: (busy - kernels) as f64,
            idle: (total - busy) as f64,
        }
    }
}
