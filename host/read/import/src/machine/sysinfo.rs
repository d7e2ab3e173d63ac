//! Reads `sysinfo.csv`, and gives its facts their newest names.

use std::path::Path;

use rpc_model::{InputError, Machine, Note};

use crate::csv::{Record, Table, key};

/// The newest names, each with those that it had before.
const NAMES: &[(&str, &[&str])] = &[
    ("hostname", &["host_name"]),
    ("cpu_model", &["host_cpu"]),
    ("linux_distro", &["host_distro"]),
    ("linux_kernel_version", &["host_kernel"]),
    ("rocm_version", &["host_rocmver"]),
    ("timestamp", &["date"]),
    ("gpu_arch", &["gpu_soc"]),
    ("gpu_model", &["name"]),
    ("gpu_chip_id", &["chip_id"]),
    ("se_per_gpu", &["numSE"]),
    ("cu_per_gpu", &["numCU"]),
    ("simd_per_cu", &["numSIMD"]),
    ("wave_size", &[]),
    ("max_waves_per_cu", &[]),
    ("workgroup_max_size", &["maxWorkgroupSize"]),
    ("gpu_l1", &["L1"]),
    ("gpu_l2", &["L2"]),
    ("max_sclk", &["sclk"]),
    ("max_mclk", &["mclk"]),
    ("l2_banks", &[]),
    ("lds_banks_per_cu", &["LDSBanks"]),
    ("sqc_per_gpu", &["numSQC"]),
    ("hbm_bw", &[]),
    ("num_memory_channels", &["num_hbm_channels"]),
];

const UNKNOWN: [&str; 5] = ["na", "n/a", "nan", "none", "unknown"];

pub fn read(path: &Path, notes: &mut Vec<Note>) -> Result<Machine, InputError> {
    let mut table = Table::with_column(path, "gpu_arch", &["gpuarch", "gpusoc"])?;
    let (names, numbers): (Vec<_>, _) =
        (table.header.names.iter().map(|name| newest_name(name)).collect(), table.numbers);
    let fact = |record: &Record, field: usize| {
        let text = record.text(field);
        let is_label = names[field].ends_with("_version")
            || ["command", "sbios", "vbios", "hostname"].contains(&names[field].as_str());
        let is_numeric =
            !is_label && text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,eE+".contains(c));
        Ok(match numbers.real(record, field) {
            _ if UNKNOWN.contains(&text.to_ascii_lowercase().as_str()) => String::new(),
            Ok(number) if is_numeric && !number.is_nan() => number.to_string(),
            Err(fault) if is_numeric && fault.is_ambiguity() => return Err(fault),
            _ => text.into_owned(),
        })
    };
    let rows: Vec<Vec<String>> = table.rows(|record| (0..names.len()).map(|field| fact(record, field)).collect())?;
    let facts = rows.into_iter().find(|row| row.iter().any(|text| text.starts_with(|c: char| c.is_ascii_digit())));
    let facts = facts.ok_or_else(|| {
        InputError::new("there is no whole row of values below the header", "Copy the file again from its source.")
            .in_file(path)
    })?;
    notes.extend(table.warnings());
    let mut machine = Machine::default();
    machine.source = Some(path.to_owned());
    for (name, text) in names.iter().zip(facts).filter(|(name, _)| !name.is_empty()) {
        machine.set(name, if name == Machine::ARCH { text.to_ascii_lowercase() } else { text });
    }
    if table.header.has("gpusoc") {
        // Omniperf 1.x knew only chips of one die, on which the number of L2 banks is the number of channels.
        machine.set("total_l2_chan", machine.get("l2_banks").unwrap_or_default().to_owned());
        machine.set("gpu_model", machine.get("gpu_model").unwrap_or_default().to_ascii_uppercase());
    }
    Ok(machine)
}

pub fn newest_name(recorded: &str) -> String {
    let wanted = key(recorded);
    let known =
        NAMES.iter().find(|(newest, older)| key(newest) == wanted || older.iter().any(|old| key(old) == wanted));
    known.map_or_else(|| recorded.to_lowercase().replace([' ', '-'], "_"), |(newest, _)| (*newest).to_owned())
}
