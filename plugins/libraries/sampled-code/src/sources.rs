//! The names and texts of source files.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::samples::Frame;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub source: u32,
    /// From 1.
    pub number: u32,
}

impl Line {
    pub fn of(frame: &Frame) -> Option<Self> {
        Some(Self { source: frame.source, number: frame.line? })
    }
}

struct File {
    path: String,
    /// No other file has its last part.
    is_unique: bool,
    lines: OnceCell<Vec<String>>,
}

pub struct Sources<'a> {
    workload: &'a Workload,
    files: Vec<File>,
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl<'a> Sources<'a> {
    pub fn of(workload: &'a Workload) -> Self {
        let paths: Vec<String> = (0..).map_while(|source| workload.source_path(source)).collect();
        let mut namesakes: BTreeMap<&str, usize> = BTreeMap::new();
        paths.iter().for_each(|path| *namesakes.entry(last_part(path)).or_default() += 1);
        let file = |path: &String| File {
            path: path.clone(),
            is_unique: namesakes[last_part(path)] == 1,
            lines: OnceCell::new(),
        };
        Self { workload, files: paths.iter().map(file).collect() }
    }

    pub fn path(&self, source: u32) -> &str {
        &self.files[source as usize].path
    }

    /// Empty unless a copy of the file was saved with the samples.
    pub fn lines(&self, source: u32) -> &[String] {
        let read = || self.workload.source_text(source).unwrap_or_default().lines().map(str::to_owned).collect();
        self.files[source as usize].lines.get_or_init(read)
    }

    pub fn text(&self, line: Line) -> Option<&str> {
        self.lines(line.source).get((line.number as usize).checked_sub(1)?).map(String::as_str)
    }

    /// `kernel.hip:12`, or with the whole path where two files have that name.
    pub fn label(&self, line: Line) -> String {
        let File { path, is_unique, .. } = &self.files[line.source as usize];
        format!("{}:{}", if *is_unique { last_part(path) } else { path }, line.number)
    }

    /// Inlined frames as the profilers write them: `path:line -> path:line`, with `?` for an unknown line.
    pub fn chain(&self, frames: &[Frame]) -> Option<String> {
        let place = |frame: &Frame| {
            format!("{}:{}", self.path(frame.source), frame.line.map_or("?".into(), |line| line.to_string()))
        };
        (!frames.is_empty()).then(|| frames.iter().map(place).collect::<Vec<_>>().join(" -> "))
    }
}
