//! Where a workload goes: `-n`, `-d` and their placeholders.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use rpc_model::{InputError, printable};
use rpc_tool_protocol::Rank;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    /// `workloads/NAME/GPU_MODEL`, or `workloads/NAME/RANK`.
    Named(String),
    /// A path with placeholders.
    Template(PathBuf),
}

/// What the placeholders stand for.
pub struct Placeholders<'a> {
    pub hostname: &'a str,
    pub gpu_model: &'a str,
    pub rank: Option<Rank>,
    pub variable: &'a dyn Fn(&str) -> Option<OsString>,
}

impl Destination {
    pub fn named(name: &str) -> Result<Self, InputError> {
        if matches!(name, "" | "." | "..") || name.contains('/') {
            let cause = format!("`{}` cannot be a workload's name", printable(name));
            return Err(InputError::new(cause, "Give -n a plain name, or give a path with -d."));
        }
        Ok(Self::Named(name.to_owned()))
    }

    /// The folder of this process's workload. No two ranks get the same.
    pub fn folder(&self, values: &Placeholders) -> Result<PathBuf, InputError> {
        let rank = values.rank.map(|rank| rank.index.to_string());
        match self {
            Self::Named(name) => {
                Ok(Path::new("workloads").join(name).join(rank.as_deref().unwrap_or(values.gpu_model)))
            }
            Self::Template(template) => expand(template.as_os_str().as_bytes(), rank, values),
        }
    }
}

fn expand(mut rest: &[u8], rank: Option<String>, values: &Placeholders) -> Result<PathBuf, InputError> {
    let (mut path, mut has_rank) = (Vec::new(), false);
    while let Some((&byte, after_byte)) = rest.split_first() {
        rest = if let Some(after) = rest.strip_prefix(b"%hostname%") {
            path.extend(values.hostname.bytes());
            after
        } else if let Some(after) = rest.strip_prefix(b"%gpumodel%") {
            path.extend(values.gpu_model.bytes());
            after
        } else if let Some(after) = rest.strip_prefix(b"%rank%") {
            has_rank = true;
            path.extend(rank.iter().flat_map(|rank| rank.bytes()));
            let is_empty_component = path.last().is_none_or(|&last| last == b'/');
            after.strip_prefix(b"/").filter(|_| is_empty_component).unwrap_or(after)
        } else if let Some((name, after)) = variable_placeholder(rest) {
            let value = (values.variable)(&name);
            if value.is_none() {
                tracing::warn!("{} is not set, so its placeholder in -d is left empty", printable(&name));
            }
            path.extend(value.unwrap_or_default().into_vec());
            after
        } else {
            path.push(byte);
            after_byte
        };
    }
    if has_rank && rank.is_none() {
        tracing::warn!("no launcher gave this process a rank, so %rank% in -d is left out");
    }
    if path.is_empty() {
        return Err(InputError::new("-d is empty once its placeholders are filled in", "Name a folder."));
    }
    let mut path = PathBuf::from(OsString::from_vec(path));
    path.extend(rank.filter(|_| !has_rank));
    Ok(path)
}

/// The name in a leading `%env{NAME}%`, and what follows it.
fn variable_placeholder(text: &[u8]) -> Option<(String, &[u8])> {
    let inner = text.strip_prefix(b"%env{")?;
    let end = inner.windows(2).position(|pair| pair == b"}%")?;
    Some((String::from_utf8_lossy(&inner[..end]).into_owned(), &inner[end + 2..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder(destination: Destination, rank: Option<u32>) -> PathBuf {
        let variable = |name: &str| (name == "JOB").then(|| "7%rank%".into());
        let rank = rank.map(|index| Rank { index, of: Some(4) });
        destination.folder(&Placeholders { hostname: "n1", gpu_model: "MI300X", rank, variable: &variable }).unwrap()
    }

    #[test]
    fn a_name_leads_to_the_gpu_model_or_the_rank() {
        assert_eq!(folder(Destination::named("app").unwrap(), None), Path::new("workloads/app/MI300X"));
        assert_eq!(folder(Destination::named("app").unwrap(), Some(3)), Path::new("workloads/app/3"));
        assert!(["", "..", "a/b"].iter().all(|name| Destination::named(name).is_err()));
    }

    #[test]
    fn placeholders_are_filled_in_once_and_each_rank_gets_a_folder() {
        for (template, rank, expected) in [
            ("out/%hostname%-%gpumodel%", None, "out/n1-MI300X"),
            ("out", Some(2), "out/2"),
            ("out/r%rank%/x", Some(2), "out/r2/x"),
            ("%rank%/x", None, "x"),
            ("out/r%rank%/x", None, "out/r/x"),
            ("%env{JOB}%%env{UNSET}%/50%", Some(1), "7%rank%/50%/1"),
        ] {
            assert_eq!(folder(Destination::Template(template.into()), rank), Path::new(expected));
        }
    }
}
