//! What plugins see of a thread trace's waves, and when those are read.

use std::sync::{Arc, Mutex};

use rpc_metrics::Definitions;
use rpc_model::timeline::{
    Category, Execution, Place, Slice, Stay, TextId, ThreadTrace, Track, WavePlace, WaveSize, WaveSource,
};
use rpc_model::{Dispatches, InputError, InstructionId, KernelNames, Machine, ProcessId, Timeline, Workload};
use rpc_query::timeline::ArgumentValue;
use rpc_query::{Filter, Presentation, Report};

type Reads = Arc<Mutex<Vec<String>>>;

/// Wave N executes two instructions that stall for N and N + 1 cycles. The last wave is damaged.
#[derive(Debug)]
struct Source(Reads);

impl WaveSource for Source {
    fn executions(&self, wave: usize) -> Result<Vec<Execution>, InputError> {
        self.0.lock().unwrap().push(format!("executions {wave}"));
        let execution = |at: u32| Execution { after: 10 * at, stall: wave as u32 + at, duration: 8, code: at };
        if wave < 3 { Ok(vec![execution(0), execution(1)]) } else { Err(InputError::new("it is cut off", "Copy it.")) }
    }

    fn executed(&self, code: u32) -> (Option<InstructionId>, TextId) {
        (Some(InstructionId(code)), TextId(0))
    }

    fn stays(&self, wave: usize) -> Result<Vec<Stay>, InputError> {
        self.0.lock().unwrap().push(format!("stays {wave}"));
        Ok(vec![Stay { after: 2, duration: 16, state: TextId(0) }])
    }
}

/// Wave N begins at 100 N. The second has no file.
fn report(reads: &Reads) -> Report {
    let mut timeline = Timeline::default();
    let place = Place::Wave(WavePlace { gpu: None, shader_engine: 0, compute_unit: 0, simd: 0, slot: 0 });
    let (track, name) = (timeline.add_track(Track { process: ProcessId(0), place }), timeline.dictionary.intern("x"));
    for begin in [0, 100, 200, 300] {
        timeline.push(Slice::new(track, Category::Wave, name, begin, Some(begin + 18)));
    }
    let size = WaveSize { executions: 5, states: 3 };
    let (sizes, source) = (vec![size, WaveSize::default(), size, size], Box::new(Source(reads.clone())));
    timeline.thread_trace = Some(Arc::new(ThreadTrace { name: "t".into(), row: None, functions: 0..0, sizes, source }));
    let mut workload = Workload::new("test", "test", KernelNames::default(), Dispatches::default());
    workload.timelines.push(timeline);
    let definitions = Definitions::new(rpc_pack::empty("")).unwrap().into();
    Report::new(workload.into(), definitions, &Machine::default(), &Filter::default(), &[], Presentation::default())
        .unwrap()
}

#[test]
fn executions_are_the_same_in_batches_of_any_size_and_each_wave_is_read_once() {
    for size in [1, 4, 100] {
        let reads = Reads::default();
        let report = report(&reads);
        let (timeline, mut found) = (report.timeline(1).unwrap(), Vec::new());
        for first in (0..timeline.info().id_count).step_by(size) {
            let batch = timeline.slices(&[Category::Instruction], first, size as u32);
            let stall = |row: usize| timeline.arguments(&[batch.arguments[row]])[0][0].value.clone();
            found.extend((0..batch.id.len()).map(|row| (batch.parent[row], batch.start[row], stall(row))));
        }
        let wanted = [(0, 0, 0), (0, 10, 1), (2, 200, 2), (2, 210, 3)];
        assert_eq!(found, wanted.map(|(wave, start, stall)| (wave, start, ArgumentValue::Integer(stall))));
        assert_eq!(*reads.lock().unwrap(), ["executions 0", "executions 2", "executions 3"]);
        assert!(report.info().notes.iter().any(|note| note.text.contains("One wave is left out. it is cut off")));
    }
}

#[test]
fn waves_alone_are_given_without_reading_and_a_state_is_found_again_by_its_id() {
    let reads = Reads::default();
    let report = report(&reads);
    let timeline = report.timeline(1).unwrap();
    assert_eq!(timeline.info().categories, [Category::Wave, Category::WaveState, Category::Instruction]);
    assert_eq!((timeline.slices(&[Category::Wave], 0, 100).id.len(), reads.lock().unwrap().len()), (4, 0));
    let states = timeline.slices(&[Category::WaveState], 0, 100);
    assert_eq!((&states.start, &states.end), (&vec![2, 202, 302], &vec![18, 218, 318]));
    assert_eq!(timeline.slices_with_ids(&states.id), states);
}
