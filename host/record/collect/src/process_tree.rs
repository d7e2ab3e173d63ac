//! Which processes live, and which descend from the application, according to `/proc`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

/// The fields of `/proc/PID/stat` that follow the state, if the process has not yet ended.
fn stat_if_alive(pid: u32) -> Option<Vec<String>> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The program's name stands in parentheses, and may hold anything.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
    Some(fields.map(str::to_owned).collect())
}

fn parent_if_alive(pid: u32) -> Option<u32> {
    stat_if_alive(pid)?.first()?.parse().ok()
}

/// Within `exec`, a process has memory, and no environment in it yet.
fn is_starting(pid: u32) -> bool {
    // Fields 23 and 51 of proc(5).
    const VIRTUAL_SIZE: usize = 19;
    const ENVIRONMENT_END: usize = 47;
    let is_zero = |stat: &[String], field: usize| stat.get(field).is_some_and(|number| number == "0");
    stat_if_alive(pid).is_some_and(|stat| !is_zero(&stat, VIRTUAL_SIZE) && is_zero(&stat, ENVIRONMENT_END))
}

fn environment(pid: u32) -> Option<Vec<u8>> {
    let read = || std::fs::read(format!("/proc/{pid}/environ")).ok();
    Some(read()?).filter(|bytes| !bytes.is_empty()).or_else(|| {
        (0..500).take_while(|_| is_starting(pid)).for_each(|_| std::thread::sleep(Duration::from_millis(1)));
        read()
    })
}

pub(crate) fn is_alive(pid: u32) -> bool {
    parent_if_alive(pid).is_some()
}

fn all() -> impl Iterator<Item = u32> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Whether the process was started with this `NAME=VALUE`, if we may know.
pub(crate) fn started_with(pid: u32, wanted: &[u8]) -> Option<bool> {
    Some(environment(pid)?.split(|&byte| byte == 0).any(|variable| variable == wanted))
}

/// The living processes that were started with this `NAME=VALUE`.
pub(crate) fn all_started_with(wanted: &[u8]) -> BTreeSet<u32> {
    // One that ends during the first search may leave a child that is not in its list.
    (0..2).flat_map(|_| all()).filter(|&pid| started_with(pid, wanted) == Some(true)).collect()
}

/// The program and its libraries, among others.
pub(crate) fn mapped_files(pid: u32) -> BTreeSet<PathBuf> {
    let maps = std::fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    String::from_utf8_lossy(&maps).lines().filter_map(|line| Some(line[line.find('/')?..].into())).collect()
}

/// `root` and its descendants, parents first.
pub(crate) fn family(root: u32) -> Vec<u32> {
    let mut others: Vec<(u32, u32)> = all().filter_map(|pid| Some((pid, parent_if_alive(pid)?))).collect();
    let (mut family, mut next) = (vec![root], 0);
    while let Some(&member) = family.get(next) {
        family.extend(others.extract_if(.., |(_, parent)| *parent == member).map(|(pid, _)| pid));
        next += 1;
    }
    family
}
