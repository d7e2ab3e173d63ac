//! Slices as the page reads them: columns of small numbers, with each name and list of arguments stored once.

use std::cmp::Reverse;
use std::hash::Hash;

use rpc_markers::Marker;
use rpc_plugin_api::code::Frame;
use rpc_plugin_api::timeline::{Argument, ArgumentValue, Category};
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::pool::text;

/// In characters, of a name or an argument.
const LONGEST_TEXT: usize = 400;
const RANGE: &str = "Range";

/// Numbers values in the order in which they first come.
struct Numbering<T> {
    numbers: FxHashMap<T, usize>,
    values: Vec<T>,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self { numbers: FxHashMap::default(), values: Vec::new() }
    }

    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }
}

fn category_name(category: Category) -> &'static str {
    match category {
        Category::Step => "Step",
        Category::Range | Category::FreeRange => RANGE,
        Category::PythonFrame => "Python",
        Category::Operator => "Operator",
        Category::CollectiveCall => "Collective call",
        Category::RuntimeCall => "Runtime call",
        Category::Kernel => "Kernel",
        Category::Copy => "Copy",
        Category::Memset => "Memset",
        Category::Wave => "Wave",
        Category::WaveState => "Wave state",
        Category::Instruction => "Instruction",
    }
}

fn clipped(words: &str) -> Json {
    words.char_indices().nth(LONGEST_TEXT).map_or_else(|| text(words), |(end, _)| text(&format!("{}…", &words[..end])))
}

fn argument(Argument { name, value }: &Argument) -> Json {
    match value {
        ArgumentValue::Integer(number) => json!({"label": text(name), "cell": number.to_string()}),
        ArgumentValue::Text(words) => json!({"label": text(name), "cell": {"text": clipped(words)}}),
    }
}

/// Within a track. As the host nests them, so a slice comes after the one that holds it.
pub fn nesting_order(slice: &Slice) -> impl Ord + use<> {
    (slice.start, Reverse(slice.end.unwrap_or(u64::MAX)), slice.category as u8, slice.id)
}

/// The address and the source line of each instruction, by its number.
fn places_in_code(workload: &Workload, numbers: &[u32]) -> FxHashMap<u32, (Option<String>, Option<Json>)> {
    let line = |frame: &Frame| {
        let path = workload.source_path(frame.source)?;
        Some(clipped(&format!("{}:{}", path.rsplit('/').next()?, frame.line?)))
    };
    let mut places = FxHashMap::default();
    for batch in workload.instruction_batches(numbers) {
        for ((number, offset), frames) in batch.number.iter().zip(&batch.offset).zip(&batch.frames) {
            places.insert(*number, (offset.map(|offset| format!("{offset:#x}")), frames.first().and_then(line)));
        }
    }
    places
}

/// Gives `view` these slices, which stand track after track, each in [`nesting_order`].
pub fn add(view: &mut Json, workload: &Workload, timeline: u32, slices: &[Slice], start_of: &dyn Fn(&Slice) -> u64) {
    let positions: FxHashMap<u32, i64> = slices.iter().map(|slice| slice.id).zip(0..).collect();
    let (mut kinds, mut arguments) = (Numbering::new(), Numbering::new());
    let column = |value: &mut dyn FnMut(&Slice) -> Json| slices.iter().map(value).collect::<Json>();
    let mut last_start = 0_i64;
    view["slices"] = json!({
        "startStep": column(&mut |it| {
            let start = start_of(it) as i64;
            start.wrapping_sub(std::mem::replace(&mut last_start, start)).into()
        }),
        "duration": column(&mut |it| it.end.map(|end| end.saturating_sub(it.start)).into()),
        "kind": column(&mut |it| {
            kinds.number((category_name(it.category), it.short_name, it.kernel, it.instruction)).into()
        }),
        "parentStep": column(&mut |it| {
            it.parent.and_then(|id| positions.get(&id)).map_or(0, |parent| parent - positions[&it.id]).into()
        }),
        "arguments": column(&mut |it| it.arguments.map_or(0, |list| 1 + arguments.number(list)).into()),
    });

    let names: Vec<u32> = kinds.values.iter().map(|(_, name, ..)| *name).collect();
    let instructions: Vec<u32> = kinds.values.iter().filter_map(|(.., instruction)| *instruction).collect();
    let places = places_in_code(workload, &instructions);
    let kinds = kinds.values.iter().zip(workload.texts(timeline, &names));
    view["kinds"] = Json::from_iter(kinds.map(|((category, _, rank, instruction), name)| {
        let marker = if *category == RANGE { rpc_markers::parse(&name) } else { Marker::named(&name, None) };
        let mut kind = json!({"category": category, "name": clipped(&marker.name), "rank": rank});
        if let Some(location) = marker.location {
            kind["line"] = clipped(location);
        }
        if let Some(inputs) = marker.arguments() {
            kind["inputs"] = clipped(&inputs);
        }
        if let Some((address, line)) = instruction.and_then(|number| places.get(&number)) {
            (kind["address"], kind["line"]) = (json!(address), json!(line));
        }
        kind
    }));
    let lists = workload.slice_arguments(timeline, &arguments.values);
    view["arguments"] = lists.map(|list| list.iter().map(argument).collect::<Json>()).collect();
}
