//! Collectives across ranks: their latency, skew and bandwidth, and who waits for whom.
//!
//! One collective is the same in order, within its process group, on each GPU that takes part.

use std::collections::BTreeMap;

use crate::labels::{Activity, Label};
use crate::recording::Event;
use crate::run::Run;
use crate::steps::Phase;

/// All collectives of one name and size in one group. Times are sums, in nanoseconds.
#[derive(Default)]
pub struct Kind {
    pub name: String,
    pub group: Option<String>,
    pub bytes: Option<u64>,
    /// What the bandwidth is multiplied by to give that of the busiest link.
    pub bus_factor: Option<f64>,
    pub count: u64,
    /// Of the shortest duration among the ranks, which has the least waiting in it.
    pub latency: f64,
    /// How many of them have a skew: they were seen on several GPUs whose clocks agree.
    pub compared: u64,
    pub start_skew: f64,
    pub longest_start_skew: f64,
    pub end_skew: f64,
}

/// One GPU's part in the collectives of the steady state.
#[derive(Default, Clone)]
pub struct Waiting {
    pub collectives: u64,
    /// In how many it was the last to arrive.
    pub last: u64,
    /// For each other GPU, the nanoseconds that this one waited for it.
    pub waited_for: BTreeMap<usize, f64>,
}

impl Waiting {
    pub fn nanoseconds(&self) -> f64 {
        self.waited_for.values().sum()
    }
}

#[derive(Default)]
pub struct Collectives {
    /// The most time first.
    pub kinds: Vec<Kind>,
    /// By position in [`Run::gpus`]. It is empty unless several GPUs share a collective.
    pub waiting: BTreeMap<usize, Waiting>,
    /// The groups whose GPUs recorded different collectives, so that those cannot be paired.
    pub unpaired: Vec<Option<String>>,
    pub clocks_disagree: bool,
    /// A group has more ranks than were recorded.
    pub lacks_ranks: bool,
}

/// `all_gather`, `allgather_into_tensor_coalesced` and `_allgather_base` all contain `allgather` this way.
fn plain_name(label: &Label) -> String {
    label.text("collective").unwrap_or_default().to_ascii_lowercase().replace('_', "")
}

fn is_any_of(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.contains(word))
}

/// The output of an all-gather, and the input of any other.
fn bytes_of(label: &Label, name: &str) -> Option<u64> {
    let elements = label.count(if name.contains("allgather") { "output_elements" } else { "input_elements" })?;
    let size = match label.text("data_type")?.as_str() {
        "Double" | "Long" | "ComplexFloat" => 8,
        "Float" | "Int" => 4,
        "Half" | "BFloat16" | "Short" => 2,
        "Byte" | "Char" | "Bool" => 1,
        other if other.starts_with("Float8") => 1,
        _ => return None,
    };
    elements.checked_mul(size)
}

fn bus_factor(name: &str, ranks: u64) -> Option<f64> {
    let others = ranks.checked_sub(1)? as f64 / ranks as f64;
    match name {
        _ if name.contains("allreduce") => Some(2.0 * others),
        _ if is_any_of(name, &["allgather", "reducescatter", "alltoall"]) => Some(others),
        "broadcast" | "reduce" => Some(1.0),
        _ => None,
    }
}

type Members = BTreeMap<usize, Vec<Event>>;
type Kinds = BTreeMap<(Option<String>, String, Option<u64>), Kind>;

impl Collectives {
    pub fn study(run: &Run) -> Self {
        // Sends and receives pair two ranks, so they have no place in a group's order.
        let group_of = |label: &Label| {
            let is_collective = label.activity == Activity::Communication;
            (is_collective && !is_any_of(&plain_name(label), &["send", "recv"])).then(|| label.text("group"))
        };
        let of_labels: Vec<_> = run.recording.labels.all.iter().map(group_of).collect();
        let mut groups = BTreeMap::<&Option<String>, Members>::new();
        for (number, gpu) in run.gpus.iter().enumerate().filter(|_| of_labels.iter().any(Option::is_some)) {
            for event in run.events_of(gpu) {
                if let Some(group) = &of_labels[event.label_number()] {
                    groups.entry(group).or_default().entry(number).or_default().push(event);
                }
            }
        }
        let (mut all, mut kinds) = (Self::default(), Kinds::new());
        for (group, members) in groups {
            if are_paired(run, &members) {
                all.add_group(run, group, &members, &mut kinds);
                continue;
            }
            all.unpaired.push(group.clone());
            for member in members {
                all.add_group(run, group, &Members::from([member]), &mut kinds);
            }
        }
        all.kinds = kinds.into_values().collect();
        all.kinds.sort_by(|a, b| b.latency.total_cmp(&a.latency));
        all
    }

    fn add_group(&mut self, run: &Run, group: &Option<String>, members: &Members, kinds: &mut Kinds) {
        let Some((&first_gpu, first_events)) = members.first_key_value() else { return };
        let is_steady = |at: &usize| run.gpus[first_gpu].period_at(first_events[*at].start).phase == Phase::Steady;
        let steady: Vec<usize> = (0..first_events.len()).filter(is_steady).collect();
        let one = |at: usize| members.iter().map(move |(&gpu, events)| (gpu, &events[at]));
        // Apart from those with a root, no rank can leave a collective before the last one has entered it.
        let is_possible = |&at: &usize| {
            let has_root = matches!(&*plain_name(run.recording.label(&first_events[at])), "broadcast" | "reduce");
            has_root || one(at).map(|(_, it)| it.start).max() <= one(at).map(|(_, it)| it.end).min()
        };
        let clocks_agree = members.len() == 1 || steady.iter().all(is_possible);
        self.clocks_disagree |= !clocks_agree;

        let mut keys = BTreeMap::new();
        for at in steady {
            let label = run.recording.label(&first_events[at]);
            let ranks = label.count("group_size");
            self.lacks_ranks |= ranks.is_some_and(|ranks| ranks > members.len() as u64);
            let key = keys.entry(first_events[at].label_number()).or_insert_with(|| {
                let name = label.text("collective").unwrap_or_else(|| label.short_name.clone());
                (group.clone(), name, bytes_of(label, &plain_name(label)))
            });
            let kind = kinds.entry(key.clone()).or_insert_with(|| Kind {
                name: key.1.clone(),
                group: group.clone(),
                bytes: key.2,
                bus_factor: ranks.and_then(|ranks| bus_factor(&plain_name(label), ranks)),
                ..Kind::default()
            });
            let Some((_, shortest)) = one(at).min_by_key(|(_, it)| it.end - it.start) else { continue };
            kind.count += 1;
            kind.latency += shortest.duration();
            if members.len() == 1 {
                continue;
            }
            let spread = |time: fn(&Event) -> u64| {
                let times = || one(at).map(|(_, event)| time(event));
                (times().max().unwrap_or(0) - times().min().unwrap_or(0)) as f64
            };
            if clocks_agree {
                kind.compared += 1;
                kind.start_skew += spread(|event| event.start);
                kind.longest_start_skew = kind.longest_start_skew.max(spread(|event| event.start));
                kind.end_skew += spread(|event| event.end);
            }
            // Without a common clock, the ranks are taken to leave together.
            let arrival = |it: &Event| i128::from(it.start) - if clocks_agree { 0 } else { i128::from(it.end) };
            let Some((last_gpu, last)) = one(at).max_by_key(|(_, event)| arrival(event)) else { continue };
            let mut was_waited_for = false;
            for (gpu, event) in one(at) {
                let (waiting, wait) = (self.waiting.entry(gpu).or_default(), arrival(last) - arrival(event));
                waiting.collectives += 1;
                if wait > 0 {
                    *waiting.waited_for.entry(last_gpu).or_default() += (wait as f64).min(event.duration());
                    was_waited_for = true;
                }
            }
            self.waiting.entry(last_gpu).or_default().last += u64::from(was_waited_for);
        }
    }
}

/// Whether all GPUs recorded the same collectives in the same order.
fn are_paired(run: &Run, members: &Members) -> bool {
    let alike = |(a, b): (&Event, &Event)| {
        let name = |event: &Event| run.recording.label(event).text("collective");
        a.label_number() == b.label_number() || name(a) == name(b)
    };
    let mut lists = members.values();
    let Some(first) = lists.next() else { return true };
    lists.all(|other| other.len() == first.len() && first.iter().zip(other).all(alike))
}
