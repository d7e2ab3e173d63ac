//! Reads the measured ceilings of `roofline.csv`.

use std::path::Path;

use rpc_model::{InputError, MeasuredCeiling, Note, Workload};
use rustc_hash::FxHashSet;

use crate::csv::{Fault, Record, Table};

/// The counters are worth reading even if this file is damaged.
pub fn add_to(workload: &mut Workload, path: Option<&Path>) {
    match path.map(|path| read(path, &mut workload.notes)).transpose() {
        Ok(ceilings) => workload.ceilings = ceilings.unwrap_or_default(),
        Err(error) => workload.notes.push(Note::warning(format!("The measured ceilings are left out. {error}"))),
    }
}

fn read(path: &Path, notes: &mut Vec<Note>) -> Result<Vec<MeasuredCeiling>, InputError> {
    let mut table = Table::with_column(path, "device", &["device"])?;
    let numbers = table.numbers;
    // Older files misspell one name, and a Radeon's memory has a name of its own.
    let respell = |key: &String| key.replace("mfmafi8", "mfmai8").replace("drambw", "hbmbw");
    let keys: Vec<String> = table.header.keys.iter().map(respell).collect();
    let position = |key: &str| keys.iter().position(|known| known == key);
    let device_field = position("device").unwrap_or_default();
    let parse = |record: &Record| {
        let device = numbers.whole(record, device_field)?.and_then(|device| u32::try_from(device).ok());
        let device = device.ok_or_else(|| Fault::in_field(device_field, "the device is missing", "Remove the row."))?;
        let mut ceilings = Vec::new();
        for (field, key) in keys.iter().enumerate() {
            let Some(name) = ceiling_name(key) else { continue };
            // 0 marks what the GPU cannot do.
            let rate = |field: Option<usize>| {
                field.map(|field| numbers.real(record, field)).transpose().map(|rate| rate.filter(|rate| *rate > 0.0))
            };
            let (low, high) = (rate(position(&format!("{key}low")))?, rate(position(&format!("{key}high")))?);
            ceilings.extend(rate(Some(field))?.map(|best| MeasuredCeiling { device, name, best, low, high }));
        }
        Ok(ceilings)
    };
    let rows = table.rows(parse)?;
    notes.extend(table.warnings());
    let mut seen = FxHashSet::default();
    Ok(rows.concat().into_iter().filter(|it| seen.insert((it.device, it.name.clone(), it.best.to_bits()))).collect())
}

/// `hbmbw` is `HBMBw`, and `fp32flops` is `FP32Flops`.
fn ceiling_name(key: &str) -> Option<String> {
    ["Bw", "Flops", "Ops"]
        .iter()
        .find_map(|unit| Some(format!("{}{unit}", key.strip_suffix(&unit.to_lowercase())?.to_uppercase())))
}
