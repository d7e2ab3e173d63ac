//! Converts between the types that WIT 1.1 added and the host's own.

use rpc_model::pack;
use rpc_query::{classes, packed, query, views};

use super::bindings::supplement::rpc::plugin::supplements;
use super::convert::{Convert, alike};
use super::wit;
use crate::calls;

alike! {
    record wit::analyses::NamedSelection = query::NamedGroup { name, dispatches }
    variant wit::queries::Key = query::Key { Kernel, Shape, Gpu, Process, Rank, Dispatch, Named(it) }
    record wit::queries::Query = query::Query { metrics, statistics, selection, group_by }
    record wit::queries::Shape = query::Shape { kernel, grid_size, workgroup_size, lds_bytes }
    record wit::queries::Process = query::Process { position, label }
    variant wit::queries::KeyValue = query::KeyValue {
        Kernel(it), Shape(it), Gpu(it), Process(it), Rank(it), Dispatch(it), Named(it)
    }
    variant wit::queries::Remark = packed::Remark { None, Flag(it), Missing(it), Blank }
    record wit::queries::PackedCells = packed::PackedCells { numbers, remarks }
    record wit::queries::Answer = query::Answer {
        keys, dispatch_counts, timed_counts, total_ns, cells, remarks, estimated
    }
    variant wit::queries::RefusalKind = query::RefusalKind { NotRecorded, TooLarge, Invalid, Other }
}

alike! {
    record wit::rich_views::StackedBars = views::StackedBars { columns }
    variant wit::rich_views::Picture = views::Picture { StackedBars(it) }
    record wit::rich_views::WallGain = views::WallGain { percent_of_wall_time, model }
    record wit::rich_views::RichOutcome = calls::Outcome { views, selections }
}

impl Convert<views::View> for wit::rich_views::RichView {
    fn convert(&self) -> views::View {
        views::View {
            picture: self.picture.convert(),
            wall_gain: self.wall_gain.convert(),
            likely_gain: self.likely_gain,
            ..self.view.convert()
        }
    }
}

impl Convert<wit::rich_views::RichView> for views::View {
    fn convert(&self) -> wit::rich_views::RichView {
        let (analysis, picture, wall_gain) = (self.analysis.clone(), self.picture.convert(), self.wall_gain.convert());
        wit::rich_views::RichView { view: self.convert(), analysis, picture, wall_gain, likely_gain: self.likely_gain }
    }
}

alike! {
    variant wit::timeline::Category = rpc_model::timeline::Category {
        Step, Range, FreeRange, PythonFrame, Operator, CollectiveCall, RuntimeCall, Kernel, Copy, Memset, Wave,
        WaveState, Instruction
    }
    variant wit::timeline::Times = rpc_model::timeline::Times { Real, Serialised, Joined }
    variant wit::timeline::Clock = rpc_model::timeline::Clock { Nanoseconds, Cycles }
    record wit::timeline::TimelineInfo = rpc_query::timeline::TimelineInfo {
        number, pass, times, clock, id_count, categories
    }
    record wit::timeline::Process = rpc_model::Process { label, rank }
    record wit::timeline::GpuPlace = rpc_model::timeline::GpuPlace { gpu, queue, stream }
    record wit::timeline::WavePlace = rpc_model::timeline::WavePlace { gpu, shader_engine, compute_unit, simd, slot }
    variant wit::timeline::Place = rpc_model::timeline::Place { Thread(it), Gpu(it), Wave(it) }
    record wit::timeline::SliceBatch = rpc_query::timeline::SliceBatch {
        id, track, category, name, short_name, start, end, correlation, parent, arguments, instruction, dispatch, kernel
    }
    variant wit::timeline::ArgumentValue = rpc_query::timeline::ArgumentValue { Integer(it), Text(it) }
    record wit::timeline::Argument = rpc_query::timeline::Argument { name, value }
    record wit::timeline::Link = rpc_query::timeline::Link { name, source, target }
}

alike! {
    record wit::gpu_work::Device = rpc_query::gpu_work::Device { process, gpu, count, kernels, selected_kernels }
    record wit::gpu_work::WorkKind = rpc_query::gpu_work::WorkKind { category, name, short_name, arguments }
    record wit::kept_tables::KeptRow = rpc_model::KeptRow { name, numbers }
    record wit::kept_tables::KeptTable = rpc_model::KeptTable { id, columns, rows }
}

impl Convert<wit::timeline::Track> for rpc_model::timeline::Track {
    fn convert(&self) -> wit::timeline::Track {
        wit::timeline::Track { process: self.process.0, place: self.place.convert() }
    }
}

impl Convert<wit::timeline::LaunchBatch> for rpc_query::timeline::LaunchBatch {
    fn convert(&self) -> wit::timeline::LaunchBatch {
        let extents = |column: &[Option<[u64; 3]>]| {
            column.iter().map(|extent| extent.map(|[x, y, z]| wit::timeline::Extent { x, y, z })).collect()
        };
        let (grid, workgroup) = (extents(&self.grid), extents(&self.workgroup));
        wit::timeline::LaunchBatch { stream: self.stream.clone(), grid, workgroup }
    }
}

alike! {
    record wit::code::CodeCounts = rpc_query::code::CodeCounts { objects, functions, instructions, sources }
    record wit::code::CodeObject = rpc_model::CodeObject { id, pid, architecture + content }
    record wit::code::Measure = rpc_query::code::Measure { name, value }
    record wit::code::Function = rpc_query::code::Function { code_object, name, measures }
    record wit::code::Frame = rpc_query::tallies::Frame { source, line }
    record wit::code::InstructionBatch = rpc_query::code::InstructionBatch {
        number, code_object, function, offset, text, frames, measures
    }
    record wit::samples::SampledListing = rpc_query::tallies::SampledListing { instruction, tally }
}

alike! {
    variant wit::classes::ControlFlow = pack::classes::ControlFlow { Next, Branch, Jump, Call, Exit }
    record wit::classes::Wait = classes::Wait { counter, spared }
    record wit::classes::Property = pack::classes::Property { name, value }
    record wit::classes::InstructionTraits = classes::InstructionTraits {
        kind, raises, waits, flow, target_distance, properties
    }
    record wit::classes::KernelTraits = classes::KernelTraits { family, owner, properties }
}

alike! {
    record supplements::Requirement = pack::Requirement { name, about, formerly }
    variant supplements::ControlFlow = pack::classes::ControlFlow { Next, Branch, Jump, Call, Exit }
    record supplements::Property = pack::classes::Property { name, value }
    record supplements::WaitField = pack::classes::WaitField { counter, shift, bits }
    record supplements::TargetField = pack::classes::TargetField { bits, unit_bytes, from_bytes }
    record supplements::InstructionClass = pack::classes::InstructionClass {
        name, pattern, arch, kind, raises, waits, flow, target, properties
    }
    record supplements::KernelClass = pack::classes::KernelClass { name, pattern, family, owner, properties }
}

pub fn supplemented(pack: pack::Pack, supplement: &supplements::Supplement) -> pack::Pack {
    pack::Pack {
        format: supplement.format,
        required: supplement.required.convert(),
        power_levels: supplement.power_levels.convert(),
        instructions: supplement.instructions.convert(),
        kernel_names: supplement.kernel_names.convert(),
        ..pack
    }
}
