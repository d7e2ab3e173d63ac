//! The JSON that rocprofv3 writes, plain or gzipped. It is read as a stream, since it can be larger than memory.

mod events;
mod records;
mod samples;
mod template;
mod walk;

use std::cell::RefCell;
use std::io::{BufReader, Read};
use std::path::Path;

use rpc_model::{InputError, Workload};
use serde::de::DeserializeSeed;
use serde_json::error::Category;

use self::walk::{At, Walk};
use crate::files::json::{self, Bounded};
use crate::files::json_feed::{Feed, Shared};
use crate::files::names::plain_name;
use crate::files::text::{Text, first_bytes};
use crate::traces::{Traced, Traces};
use crate::{Importer, Scope, Source};

inventory::submit! {
    Importer { name: "rocprofv3's JSON", scope: Scope::Marked, recognizes, read }
}

const ROOT: &str = "rocprofiler-sdk-tool";
const REMEDY: &str = "Pass the file as rocprofv3 wrote it.";

pub fn is_rocprofv3(path: &Path) -> bool {
    first_bytes(path, 4096).is_ok_and(|head| memchr::memmem::find(&head, format!("\"{ROOT}\"").as_bytes()).is_some())
}

/// The texts of the sampled instructions stand before all records, and after a few megabytes about the machine.
pub fn has_samples(path: &Path) -> bool {
    const KEY: &[u8] = b"\"pc_sample_instructions\"";
    first_bytes(path, 32 << 20).is_ok_and(|head| {
        let after = memchr::memmem::find(&head, KEY).map_or(&[][..], |at| &head[at + KEY.len()..]);
        after.iter().find(|byte| b"\"]".contains(byte)) == Some(&b'"')
    })
}

fn recognizes(source: &Source) -> bool {
    !source.head.is_empty() && (plain_name(&source.path).ends_with("results.json") || is_rocprofv3(&source.path))
}

fn read(source: &Source) -> Result<Workload, InputError> {
    Traces::workload_of(&source.path, "rocprofv3 JSON", traces(&source.path)?)
}

/// A trace for each process and pass in the file.
pub fn traces(path: &Path) -> Result<Vec<Traced>, InputError> {
    let feed = RefCell::new(Feed::new(Text::open(path)?));
    let mut processes = Vec::new();
    let mut repaired = rpc_text::Repaired::new(Shared(&feed));
    let parsed = {
        let mut stream = BufReader::with_capacity(1 << 16, Bounded::new(&mut repaired));
        json::skip_preamble(&mut stream).map_err(serde_json::Error::io).and_then(|()| {
            Walk { at: At::Document, processes: &mut processes, feed: &feed }
                .deserialize(&mut serde_json::Deserializer::from_reader(&mut stream))?;
            let mut rest = Vec::new();
            stream.take(4096).read_to_end(&mut rest).map_err(serde_json::Error::io)?;
            Ok(rest.contains(&b'{'))
        })
    };
    let was_invalid = repaired.was_invalid;
    let Feed { text, skimmed, failure, .. } = feed.into_inner();
    if let Some(failure) = failure {
        return Err(failure.in_file(path));
    }
    let cut_off = match parsed {
        Ok(false) if processes.is_empty() => {
            return Err(InputError::new(format!("this JSON has no \"{ROOT}\" records"), REMEDY).in_file(path));
        }
        Ok(false) => text.cut_off,
        Ok(true) => {
            return Err(InputError::new(
                "a second document follows the first",
                "Keep each in a file of its own, and pass their folder.",
            )
            .in_file(path));
        }
        Err(error) if error.classify() == Category::Eof => true,
        Err(error) if error.classify() == Category::Io => return Err(text.failure(&error.into())),
        Err(error) => {
            let place = skimmed.place(error.line(), error.column());
            return Err(InputError::new(json::cause(&error), REMEDY).in_file(path).at(place));
        }
    };
    if processes.is_empty() {
        processes.push(records::Process::default());
    }
    let mut traces = Vec::new();
    for process in processes {
        traces.extend(process.into_traces(path)?);
    }
    traces[0].run.notes.extend(cut_off.then(|| crate::notes::cut_off(path)));
    traces[0].run.notes.extend(was_invalid.then(|| crate::notes::invalid_text(path)));
    Ok(traces)
}
