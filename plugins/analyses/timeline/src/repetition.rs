//! Finds steps from the repetition of kernels.
//!
//! A kernel that runs once in each step cuts the run into pieces with about the same number of kernels. So does one
//! that runs once in each layer of a model, but it runs more often. The rarest kernel that cuts evenly is taken.

use rustc_hash::FxHashMap;

use crate::labels::{Activity, Label};
use crate::recording::{Device, Recording};
use crate::steps::Beginning;

const LEAST_STEPS: u32 = 3;
/// Beyond this, the repetitions are single launches that nobody would call steps.
const MOST_STEPS: u32 = 1 << 18;
/// A piece is regular if its length is within this share of the median's.
const TOLERANCE: f64 = 0.1;
/// Of the kernels between the first cut and the last, at least this share must be in regular pieces.
const LEAST_REGULAR: f64 = 0.8;
/// And at least this share of all kernels.
const LEAST_COVERED: f64 = 0.5;
/// The first pass keeps so many launches of each kernel, which are all for the steps of most runs.
const CUTS_KEPT: u32 = 128;
/// About so many launches of commoner kernels are fetched in each further pass.
const CUTS_AT_ONCE: usize = 1 << 20;

/// One launch of a kernel.
#[derive(Clone, Copy)]
struct Cut {
    /// How many kernels came before it.
    place: u32,
    start: u64,
}

fn cuts_evenly(cuts: &[Cut], kernel_count: u32) -> bool {
    let mut lengths: Vec<u32> = cuts.windows(2).map(|pair| pair[1].place - pair[0].place).collect();
    let middle = lengths.len() / 2;
    let median = f64::from(*lengths.select_nth_unstable(middle).1);
    let regular = || lengths.iter().map(|&it| f64::from(it)).filter(|it| (it - median).abs() <= TOLERANCE * median);
    let (within, between) = (regular().sum::<f64>(), f64::from(cuts[cuts.len() - 1].place - cuts[0].place));
    regular().count() >= LEAST_STEPS as usize - 1
        && within >= LEAST_REGULAR * between
        && within + median >= LEAST_COVERED * f64::from(kernel_count)
}

/// How one kernel cuts the run, in a bounded size.
#[derive(Clone, Default)]
struct Outline {
    count: u32,
    last_place: u32,
    first_cuts: Vec<Cut>,
    /// The kernels in the pieces whose length has this logarithm.
    by_length: [u32; 32],
}

impl Outline {
    /// Regular pieces differ by less than a factor of two, so they have at most two logarithms.
    fn may_cut_evenly(&self) -> bool {
        let most_alike = self.by_length.windows(2).map(|pair| pair[0] + pair[1]).max().unwrap_or(0);
        let between: u32 = self.by_length.iter().sum();
        (LEAST_STEPS..=MOST_STEPS).contains(&self.count) && f64::from(most_alike) >= LEAST_REGULAR * f64::from(between)
    }
}

/// The kernels of one device, numbered by their full names.
struct Kernels<'a> {
    recording: &'a Recording<'a>,
    device: &'a Device,
    of_label: Vec<Option<u32>>,
    labels: Vec<&'a Label>,
}

impl<'a> Kernels<'a> {
    fn of(recording: &'a Recording<'a>, device: &'a Device) -> Self {
        let (mut numbers, mut labels) = (FxHashMap::default(), Vec::new());
        let number = |label: &'a Label| {
            (label.is_kernel && label.activity != Activity::Copy).then(|| {
                *numbers.entry(label.name).or_insert_with(|| {
                    labels.push(label);
                    labels.len() as u32 - 1
                })
            })
        };
        let of_label = recording.labels.all.iter().map(number).collect();
        Self { recording, device, of_label, labels }
    }

    /// Gives each launch with its kernel's number, and returns their count.
    fn visit(&self, mut visit: impl FnMut(usize, Cut)) -> u32 {
        let mut place = 0;
        for batch in self.recording.batches(self.device) {
            for at in batch.positions() {
                let event = batch.event(at);
                if let Some(kernel) = self.of_label[event.label_number()] {
                    visit(kernel as usize, Cut { place, start: event.start });
                    place += 1;
                }
            }
        }
        place
    }

    /// One for each kernel, and the count of all launches.
    fn outlines(&self) -> (Vec<Outline>, u32) {
        let mut outlines = vec![Outline::default(); self.labels.len()];
        let count = self.visit(|kernel, cut| {
            let outline = &mut outlines[kernel];
            if outline.count < CUTS_KEPT {
                outline.first_cuts.push(cut);
            }
            if outline.count > 0 {
                let length = cut.place - outline.last_place;
                outline.by_length[length.ilog2() as usize] += length;
            }
            (outline.count, outline.last_place) = (outline.count + 1, cut.place);
        });
        (outlines, count)
    }

    /// Fetches all cuts of the first of `candidates`, and never of only some with one count.
    fn complete(&self, outlines: &mut [Outline], candidates: &[(u32, usize)]) {
        let (mut is_wanted, mut size) = (vec![false; outlines.len()], 0);
        for group in candidates.chunk_by(|a, b| a.0 == b.0) {
            for &(count, kernel) in group {
                (is_wanted[kernel], outlines[kernel].first_cuts) = (true, Vec::with_capacity(count as usize));
                size += count as usize;
            }
            if size >= CUTS_AT_ONCE {
                break;
            }
        }
        self.visit(|kernel, cut| {
            if is_wanted[kernel] {
                outlines[kernel].first_cuts.push(cut);
            }
        });
    }

    /// The kernel with which each step begins, and its launches.
    fn leading(&self) -> Option<(usize, Vec<Cut>)> {
        let (mut outlines, kernel_count) = self.outlines();
        let likely = outlines.iter().enumerate().filter(|(_, outline)| outline.may_cut_evenly());
        let mut candidates: Vec<(u32, usize)> = likely.map(|(kernel, outline)| (outline.count, kernel)).collect();
        candidates.sort_unstable();
        let (mut passed, mut lone) = (0, None);
        for group in candidates.chunk_by(|a, b| a.0 == b.0) {
            let (count, kernel) = group[0];
            if outlines[kernel].first_cuts.len() < count as usize {
                self.complete(&mut outlines, &candidates[passed..]);
            }
            passed += group.len();
            let own = group.iter().map(|&(_, kernel)| (kernel, std::mem::take(&mut outlines[kernel].first_cuts)));
            let even: Vec<_> = own.filter(|(_, cuts)| cuts_evenly(cuts, kernel_count)).collect();
            // A lone kernel may be something that is done every few steps.
            let is_agreed = even.len() > 1;
            let first = even.into_iter().min_by_key(|(_, cuts)| cuts[0].place);
            if is_agreed {
                return first;
            }
            lone = lone.or(first);
        }
        lone
    }
}

/// With `wanted`, a step begins with each kernel whose short name contains it. Also gives the first one's name.
pub fn beginnings(recording: &Recording, device: &Device, wanted: Option<&str>) -> Option<(Vec<Beginning>, String)> {
    let (label, starts): (&Label, Vec<u64>) = match wanted {
        Some(text) => {
            let leads: Vec<bool> =
                recording.labels.all.iter().map(|it| it.is_kernel && it.short_name.contains(text)).collect();
            let mut leading = recording.events(device).filter(|event| leads[event.label_number()]).peekable();
            (recording.label(leading.peek()?), leading.map(|event| event.start).collect())
        }
        None => {
            let kernels = Kernels::of(recording, device);
            let (kernel, cuts) = kernels.leading()?;
            (kernels.labels[kernel], cuts.iter().map(|cut| cut.start).collect())
        }
    };
    Some(((0..).zip(starts).map(|(number, start)| Beginning { number, start }).collect(), label.short_name.clone()))
}
