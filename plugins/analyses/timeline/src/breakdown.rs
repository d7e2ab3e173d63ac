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
pub struct Sweep {
    now: u64,
    /// For each activity, the latest end of the work that has begun.
    ends: [u64; 3],
    passed: Breakdown,
}

impl Sweep {
    pub fn starting_at(now: u64) -> Self {
        Self { now, ends: [now; 3], passed: Breakdown::default() }
    }

    pub fn add(&mut self, activity: Activity, start: u64, end: u64) {
        self.advance(start);
        self.ends[activity as usize] = self.ends[activity as usize].max(end);
    }

    /// All work has begun by `now`, so each activity covers a first part of the time that passes.
    fn advance(&mut self, until: u64) {
        let [computation, communication, copy] = self.ends.map(|end| end.clamp(self.now, until) - self.now);
        self.passed += Breakdown {
            computation: computation as f64,
            communication: communication as f64,
            exposed_communication: communication.saturating_sub(computation) as f64,
            copy: copy as f64,
            exposed_copy: copy.saturating_sub(computation.max(communication)) as f64,
            idle: (until - self.now - computation.max(communication).max(copy)) as f64,
        };
        self.now = until;
    }

    /// The time since the last cut. Work that goes on counts in the next one. None cuts at the end of all work.
    pub fn cut(&mut self, at: Option<u64>) -> Breakdown {
        self.advance(at.unwrap_or_else(|| self.ends.into_iter().fold(self.now, u64::max)));
        std::mem::take(&mut self.passed)
    }
}
