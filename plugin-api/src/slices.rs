//! Reading a workload's timelines. `wit/timeline.wit` documents the functions and their columns.

use crate::Workload;
use crate::timeline::{Argument, Category, Link, SliceBatch, TimelineInfo};

const BATCH: u32 = 1 << 14;

/// One row of a [`SliceBatch`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    pub id: u32,
    pub track: u32,
    pub category: Category,
    pub name: u32,
    pub short_name: u32,
    pub start: u64,
    pub end: Option<u64>,
    pub correlation: Option<u64>,
    pub parent: Option<u32>,
    pub arguments: Option<u32>,
    pub instruction: Option<u32>,
    pub dispatch: Option<u64>,
    pub kernel: Option<u32>,
}

macro_rules! rows_and_columns {
    ($($plain:ident),*; $($optional:ident: $number:ty),*) => {
        impl SliceBatch {
            /// The columns that a caller does not look at then cost almost nothing.
            #[inline(always)]
            pub fn row(&self, row: usize) -> Slice {
                Slice {
                    $($plain: self.$plain[row],)*
                    $($optional: self.$optional.get(row).copied().filter(|number| *number != <$number>::MAX),)*
                }
            }
        }

        impl FromIterator<Slice> for SliceBatch {
            fn from_iter<I: IntoIterator<Item = Slice>>(slices: I) -> Self {
                let mut batch = Self { $($plain: Vec::new(),)* $($optional: Vec::new(),)* };
                for slice in slices {
                    $(batch.$plain.push(slice.$plain);)*
                    $(batch.$optional.push(slice.$optional.unwrap_or(<$number>::MAX));)*
                }
                batch
            }
        }
    };
}

rows_and_columns!(
    id, track, category, name, short_name, start;
    end: u64, correlation: u64, parent: u32, arguments: u32, instruction: u32, dispatch: u64, kernel: u32
);

impl SliceBatch {
    pub fn rows(&self) -> impl Iterator<Item = Slice> {
        (0..self.id.len()).map(|row| self.row(row))
    }

    pub fn into_rows(self) -> impl Iterator<Item = Slice> {
        (0..self.id.len()).map(move |row| self.row(row))
    }
}

#[cfg(target_arch = "wasm32")]
impl Workload {
    pub fn timelines(&self) -> Vec<TimelineInfo> {
        crate::timeline::timelines(self)
    }

    pub fn processes(&self) -> Vec<crate::timeline::Process> {
        crate::timeline::processes(self)
    }

    pub fn tracks(&self, timeline: u32) -> Vec<crate::timeline::Track> {
        crate::timeline::tracks(self, timeline)
    }

    pub fn slice_batch(&self, timeline: u32, categories: &[Category], first: u32, count: u32) -> SliceBatch {
        crate::timeline::slices(self, timeline, categories, first, count)
    }

    pub fn launchers(&self, timeline: u32, offset: u64, limit: u32) -> Vec<Option<u32>> {
        crate::timeline::launchers(self, timeline, offset, limit)
    }

    pub fn launches(&self, offset: u64, limit: u32) -> crate::timeline::LaunchBatch {
        crate::timeline::launches(self, offset, limit)
    }

    fn batch_with_ids(&self, timeline: u32, ids: &[u32]) -> SliceBatch {
        crate::timeline::slices_with_ids(self, timeline, ids)
    }

    fn first_texts(&self, timeline: u32, numbers: &[u32]) -> Vec<String> {
        crate::timeline::texts(self, timeline, numbers)
    }

    fn first_arguments(&self, timeline: u32, numbers: &[u32]) -> Vec<Vec<Argument>> {
        crate::timeline::arguments(self, timeline, numbers)
    }

    fn link_batch(&self, timeline: u32, offset: u32, limit: u32) -> Vec<Link> {
        crate::timeline::links(self, timeline, offset, limit)
    }
}

/// An answer for each of `numbers`, where the host may answer only the first of those that it is asked about.
fn in_parts<T>(mut numbers: &[u32], ask: impl Fn(&[u32]) -> Vec<T>) -> impl Iterator<Item = T> {
    let next_part = move || {
        let asked = &numbers[..numbers.len().min(BATCH as usize)];
        let answers = (!asked.is_empty()).then(|| ask(asked)).filter(|answers| !answers.is_empty())?;
        numbers = &numbers[answers.len()..];
        Some(answers)
    };
    std::iter::from_fn(next_part).flatten()
}

impl Workload {
    /// All slices of these categories, or of any if none is given, by id.
    pub fn slice_batches(&self, timeline: &TimelineInfo, categories: &[Category]) -> impl Iterator<Item = SliceBatch> {
        let firsts = (0..timeline.id_count).step_by(BATCH as usize);
        firsts.map(|first| self.slice_batch(timeline.number, categories, first, BATCH)).filter(|it| !it.id.is_empty())
    }

    /// [`Self::slice_batches`], row by row.
    pub fn slices(&self, timeline: &TimelineInfo, categories: &[Category]) -> impl Iterator<Item = Slice> {
        self.slice_batches(timeline, categories).flat_map(SliceBatch::into_rows)
    }

    pub fn slices_with_ids(&self, timeline: u32, ids: &[u32]) -> impl Iterator<Item = Slice> {
        ids.chunks(BATCH as usize).flat_map(move |ids| self.batch_with_ids(timeline, ids).into_rows())
    }

    /// The text of each of `numbers`, fetched as it is needed.
    pub fn texts(&self, timeline: u32, numbers: &[u32]) -> impl Iterator<Item = String> {
        in_parts(numbers, move |numbers| self.first_texts(timeline, numbers))
    }

    /// The arguments of each of `numbers`, fetched as they are needed.
    pub fn slice_arguments(&self, timeline: u32, numbers: &[u32]) -> impl Iterator<Item = Vec<Argument>> {
        in_parts(numbers, move |numbers| self.first_arguments(timeline, numbers))
    }

    pub fn links(&self, timeline: u32) -> impl Iterator<Item = Link> {
        let batches = (0..u32::MAX).step_by(BATCH as usize).map(move |offset| self.link_batch(timeline, offset, BATCH));
        batches.take_while(|links| !links.is_empty()).flatten()
    }
}
