//! Reads what a record says of its dispatch. A launch that was seen before is not parsed again.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rpc_model::{Dimensions, DispatchId, Launch, LaunchId, Shape, Timing};
use rpc_tool_protocol::without_descriptor_suffix;
use rustc_hash::FxHashMap;

use super::columns::{Columns, KernelColumn};
use crate::csv::{Fault, Numbers, Record, is_label_of_totals};
use crate::passes::{Names, ProcessKey};

const CACHE_BYTES: usize = 16 << 20;

/// A launch as a reading thread parsed it. Its names get their numbers later, in the file's order.
pub struct SeenLaunch {
    pub kernel: String,
    process: ProcessKey,
    pub unnamed: Launch,
    pub gpu_is_indexed: bool,
    /// Its name is what people write in a row of totals. A kernel can have such a name too.
    pub may_be_totals: bool,
    named: OnceLock<Launch>,
    /// For a file that is one run: the launch's number there.
    pub id: OnceLock<LaunchId>,
}

impl SeenLaunch {
    pub fn launch(&self, names: &mut Names) -> Launch {
        *self.named.get_or_init(|| Launch {
            kernel: names.kernels.intern(&self.kernel),
            process: names.process(&self.process),
            ..self.unnamed
        })
    }
}

pub struct Stamp {
    pub launch: Arc<SeenLaunch>,
    pub id: Option<DispatchId>,
    pub timing: Timing,
}

/// One thread's memory of launches, by their text.
#[derive(Default)]
pub struct LaunchCache {
    launches: FxHashMap<Box<[u8]>, Arc<SeenLaunch>>,
    bytes: usize,
    key: Vec<u8>,
}

pub struct StampReader<'a> {
    columns: &'a Columns,
    numbers: Numbers,
    launch_spans: Vec<Range<usize>>,
}

impl<'a> StampReader<'a> {
    pub fn new(columns: &'a Columns, numbers: Numbers) -> Self {
        Self { columns, numbers, launch_spans: columns.launch_spans() }
    }

    #[inline]
    pub fn read(&self, record: &Record, cache: &mut LaunchCache) -> Result<Stamp, Fault> {
        let id = match self.columns.id {
            Some(field) => {
                Some(DispatchId(self.numbers.whole(record, field)?.ok_or_else(|| empty(field, "dispatch id"))?))
            }
            None => None,
        };
        let mut timing = Timing::default();
        if let Some((start, end)) = self.columns.times {
            let times = self.numbers.timestamp(record, start)?.zip(self.numbers.timestamp(record, end)?);
            timing = times.map_or(timing, |(start, end)| start.until(end));
        }
        cache.key.clear();
        for span in &self.launch_spans {
            cache.key.extend_from_slice(record.span(span));
            cache.key.push(b'\n');
        }
        if let Some(launch) = cache.launches.get(cache.key.as_slice()) {
            return Ok(Stamp { launch: launch.clone(), id, timing });
        }
        let launch = Arc::new(self.parse_launch(record)?);
        cache.bytes += 2 * cache.key.len() + size_of::<SeenLaunch>();
        if cache.bytes > CACHE_BYTES {
            cache.bytes = 0;
            cache.launches.clear();
        }
        cache.launches.insert(cache.key.as_slice().into(), launch.clone());
        Ok(Stamp { launch, id, timing })
    }

    fn parse_launch(&self, record: &Record) -> Result<SeenLaunch, Fault> {
        let columns = self.columns;
        let whole = |field: Option<usize>| field.map_or(Ok(None), |field| self.numbers.whole(record, field));
        let narrow = |value: Option<u64>| value.and_then(|value| u32::try_from(value).ok());
        let product = |fields: &[usize]| {
            let start = (!fields.is_empty()).then_some(1u64);
            fields
                .iter()
                .try_fold(start, |total, &field| Ok(total.zip(whole(Some(field))?).and_then(|(a, b)| a.checked_mul(b))))
        };
        let shape = Shape {
            grid_size: product(&columns.grid)?,
            workgroup_size: narrow(product(&columns.workgroup)?),
            lds_bytes: narrow(whole(columns.lds)?),
            scratch_bytes: narrow(whole(columns.scratch)?),
            arch_vgprs: narrow(whole(columns.arch_vgprs)?),
            accum_vgprs: narrow(whole(columns.accum_vgprs)?),
            sgprs: narrow(whole(columns.sgprs)?),
        };
        // rocprofv3 writes `Agent 4`, or `GPU 0` when it counts the GPUs alone.
        let agent = columns.gpu.map(|field| record.text(field).to_ascii_lowercase()).unwrap_or_default();
        let worded =
            agent.strip_prefix("agent").or(agent.strip_prefix("gpu")).and_then(|number| number.trim().parse().ok());
        let gpu = if worded.is_some() { worded } else { narrow(whole(columns.gpu)?) };
        // A table converted from a database calls its queues `Queue 1`.
        let numbered = |field| whole(field).unwrap_or_else(|_| record.text(field?).rsplit(' ').next()?.parse().ok());
        let (queue, stream) = (numbered(columns.queue), numbered(columns.stream));
        let extents = |fields: &[usize]| {
            let [x, y, z] = <[usize; 3]>::try_from(fields).ok()?.map(|field| whole(Some(field)).ok().flatten());
            Some([x?, y?, z?])
        };
        let dimensions = Dimensions::of(extents(&columns.grid), extents(&columns.workgroup));
        let tag = columns.guid.map(|field| record.text(field).into_owned()).unwrap_or_default();
        let kernel = self.kernel(record)?;
        Ok(SeenLaunch {
            may_be_totals: is_label_of_totals(&kernel),
            kernel,
            process: ProcessKey { pid: whole(columns.pid)?, tag, ..ProcessKey::default() },
            unnamed: Launch { gpu, queue, stream, shape, dimensions, ..Launch::default() },
            gpu_is_indexed: agent.starts_with("gpu"),
            named: OnceLock::new(),
            id: OnceLock::new(),
        })
    }

    fn kernel(&self, record: &Record) -> Result<String, Fault> {
        match self.columns.kernel {
            KernelColumn::Absent => Ok(String::new()),
            KernelColumn::Id(field) => {
                Ok(self.numbers.whole(record, field)?.ok_or_else(|| empty(field, "kernel id"))?.to_string())
            }
            KernelColumn::Name(field) => {
                let (raw, name) = (record.raw(field).trim_ascii(), record.text(field));
                if !raw.starts_with(b"\"") && name.contains(['\n', '\r']) {
                    let remedy = "Put quotes around the name, and double each quote within it.";
                    return Err(Fault::in_field(field, "a quote within the name runs on into the next line", remedy));
                }
                if name.is_empty() {
                    Err(empty(field, "kernel name"))
                } else {
                    Ok(without_descriptor_suffix(&name).to_owned())
                }
            }
        }
    }
}

fn empty(field: usize, what: &str) -> Fault {
    Fault::in_field(field, format!("the {what} is missing"), "Remove the row, or copy the file again from its source.")
}
