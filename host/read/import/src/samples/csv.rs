//! rocprofv3's `*_pc_sampling_METHOD.csv`. It has no offsets, so an instruction is known by its text and its comment.

use std::path::Path;
use std::sync::Mutex;

use rpc_model::{Code, CodeObject, InputError, Instruction, Sample, Samples, SamplingMethod, StateId};
use rustc_hash::FxHashMap;

use super::{frames, sources, state_named, tidy, untraced};
use crate::csv::{Fault, Header, Numbers, Record, Table, worth_of_15th_digit};
use crate::parallel::locked;
use crate::passes::Run;

const REMEDY: &str = "Pass the file as rocprofv3 wrote it.";

/// Two of its columns are enough, so that reading it can name one that is missing.
pub fn is_samples(header: &Header) -> bool {
    ["sampletimestamp", "execmask", "instruction"].iter().filter(|key| header.has(key)).count() >= 2
}

struct Columns {
    numbers: Numbers,
    exec_mask: usize,
    dispatch: usize,
    /// The instruction, and its comment if there is one.
    instruction: Vec<usize>,
    /// Whether it issued, its type and its stall reason; and the waves.
    stochastic: Option<([usize; 3], usize)>,
}

/// Sets of fields, by the numbers that the threads gave them.
type Decoded = Mutex<Vec<Vec<String>>>;

/// One thread's numbers for sets of fields, so that it decodes each only once.
#[derive(Default)]
struct Distinct {
    numbers: FxHashMap<Box<[u8]>, u32>,
    key: Vec<u8>,
}

impl Distinct {
    fn number(&mut self, record: &Record, fields: &[usize], decoded: &Decoded) -> u32 {
        self.key.clear();
        self.key.push(fields.len() as u8);
        for &field in fields {
            self.key.extend_from_slice(record.raw(field));
            self.key.push(0);
        }
        self.numbers.get(self.key.as_slice()).copied().unwrap_or_else(|| {
            let mut decoded = locked(decoded);
            decoded.push(fields.iter().map(|&field| record.text(field).into_owned()).collect());
            self.numbers.insert(self.key.as_slice().into(), decoded.len() as u32 - 1);
            decoded.len() as u32 - 1
        })
    }
}

/// What a numbered set of fields stands for. Asked in the file's order, ids do not depend on the threads.
fn resolved<T: Copy>(
    known: &mut Vec<Option<T>>,
    number: u32,
    decoded: &Decoded,
    add: impl FnOnce(&[String]) -> T,
) -> T {
    let number = number as usize;
    known.resize(known.len().max(number + 1), None);
    *known[number].get_or_insert_with(|| add(&locked(decoded)[number]))
}

struct Row {
    dispatch: u64,
    instruction: u32,
    state: Option<u32>,
    exec_mask: Option<u64>,
    waves: u8,
}

fn issued(text: &str) -> Option<bool> {
    match text.replace(',', ".").parse::<f64>() {
        Ok(0.0) => Some(false),
        Ok(1.0) => Some(true),
        _ => text.to_ascii_lowercase().parse().ok(),
    }
}

/// It has an exponent, and fewer digits than that calls for.
fn is_rounded(text: &str) -> bool {
    text.split_once(['e', 'E']).filter(|_| !text.starts_with("0x")).is_some_and(|(digits, exponent)| {
        let digits = digits.bytes().filter(u8::is_ascii_digit).count();
        exponent.parse::<usize>().is_ok_and(|exponent| exponent >= digits.min(15))
    })
}

/// As a spreadsheet leaves a longer number. None for one that is no longer.
fn ends_at_the_15th_digit(mask: u64) -> Option<bool> {
    worth_of_15th_digit(mask).map(|worth| mask.is_multiple_of(worth))
}

impl Columns {
    fn of(table: &Table) -> Result<Self, InputError> {
        let find = |name: &str| {
            let missing = || InputError::new(format!("no header with the column {name}"), REMEDY);
            table.header.position(&[&crate::csv::key(name)]).ok_or_else(missing)
        };
        let of_state = ["Wave_Issued_Instruction", "Instruction_Type", "Stall_Reason"].map(find);
        let stochastic = match of_state {
            [Err(_), _, Err(_)] => None,
            [issued, kind, reason] => Some(([issued?, kind?, reason?], find("Wave_Count")?)),
        };
        let instruction = [find("Instruction")?].into_iter().chain(find("Instruction_Comment")).collect();
        Ok(Self {
            numbers: table.numbers,
            exec_mask: find("Exec_Mask")?,
            dispatch: find("Dispatch_Id")?,
            instruction,
            stochastic,
        })
    }

    fn whole(&self, record: &Record, field: usize) -> Result<u64, Fault> {
        self.numbers.whole(record, field)?.ok_or_else(|| Fault::in_field(field, "it is empty", REMEDY))
    }

    /// A mask has up to 20 digits. None if a spreadsheet rounded it, since it then has other bits.
    fn exec_mask(&self, record: &Record) -> Result<Option<u64>, Fault> {
        let plain = std::str::from_utf8(record.raw(self.exec_mask)).ok().and_then(|text| text.parse::<u64>().ok());
        Ok(match plain {
            Some(mask) => Some(mask),
            None => match self.whole(record, self.exec_mask) {
                _ if is_rounded(&record.text(self.exec_mask)) => None,
                whole => Some(whole?),
            },
        })
    }

    fn read(&self, record: &Record, distinct: &mut Distinct, decoded: &Decoded) -> Result<Row, Fault> {
        let (dispatch, exec_mask) = (self.whole(record, self.dispatch)?, self.exec_mask(record)?);
        let (mut state, mut waves) = (None, 0);
        if let Some((fields, wave_count)) = &self.stochastic {
            if !matches!(record.raw(fields[0]), b"0" | b"1") && issued(&record.text(fields[0])).is_none() {
                return Err(Fault::in_field(fields[0], "it is neither 0 nor 1", REMEDY));
            }
            waves = self.whole(record, *wave_count)?.min(255) as u8;
            state = Some(distinct.number(record, fields, decoded));
        }
        let instruction = distinct.number(record, &self.instruction, decoded);
        Ok(Row { dispatch, instruction, state, exec_mask, waves })
    }
}

/// Gives the file's samples to the run of their process, unless it has those of the same method from another format.
pub fn read(path: &Path, run: &mut Run) -> Result<(), InputError> {
    let mut table = Table::with_column(path, "Exec_Mask", &["execmask"])?;
    let columns = Columns::of(&table).map_err(|error| error.in_file(path))?;
    let method = if columns.stochastic.is_some() { SamplingMethod::Stochastic } else { SamplingMethod::HostTrap };
    if run.samples.iter().flat_map(Samples::of_each_method).any(|known| known.method == method) {
        return Ok(());
    }
    let (mut samples, mut code) = (Samples::new(method), Code::default());
    let object = code.add_object(CodeObject { content: Some("unknown".to_owned()), ..CodeObject::default() });
    let (decoded, mut instructions, mut states) = (&Decoded::default(), Vec::new(), Vec::new());
    let mut all_rounded = None;
    let take = |rows: Vec<Row>| {
        for Row { dispatch, instruction, state, exec_mask, waves } in rows {
            let instruction = resolved(&mut instructions, instruction, decoded, |texts| {
                let (text, frames) = (tidy(&texts[0]), frames(&mut code, texts.get(1).map_or("", String::as_str)));
                code.add_instruction(Instruction { object, offset: None, function: None, text, frames })
            });
            let add =
                |texts: &[String]| state_named(&mut samples, issued(&texts[0]) == Some(true), &texts[1], &texts[2]);
            let state = state.map_or(Ok(StateId::UNKNOWN), |state| resolved(&mut states, state, decoded, add));
            let state = state.map_err(|cause| InputError::new(cause, REMEDY).in_file(path))?;
            let origin = samples.origin(dispatch);
            samples.lanes_known &= exec_mask.is_some();
            if all_rounded != Some(false) {
                all_rounded = exec_mask.and_then(ends_at_the_15th_digit).or(all_rounded);
            }
            let active_lanes = exec_mask.unwrap_or(0).count_ones() as u8;
            samples.push(Sample { instruction, origin, state, active_lanes, waves });
        }
        Ok(())
    };
    let visit = |distinct: &mut Distinct, rows: &mut Vec<Row>, record: &Record, _| {
        columns.read(record, distinct, decoded).map(|row| rows.push(row))
    };
    table.scan(visit, take)?;
    samples.lanes_known &= all_rounded != Some(true);
    run.notes.extend(table.warnings());
    if run.dispatches.is_empty() && !samples.is_empty() {
        untraced::infer_dispatches(&samples, |_| None, None, path, run);
    }
    sources::load(&mut code, path, None);
    let rows = 0..run.dispatches.len();
    run.add_samples(samples, code, rows);
    Ok(())
}
