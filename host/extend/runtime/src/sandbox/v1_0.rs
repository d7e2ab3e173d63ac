//! Converts between the frozen types of WIT 1.0 and the host's own.

use rpc_model::{pack, values};
use rpc_query::{answers, query, ranges, survey, tallies, views};

use super::convert::alike;
use super::wit;
use crate::calls;

alike! {
    variant wit::values::MissingKind = values::MissingKind {
        NotCollected, DivisionByZero, ClockUnknown, DurationUnknown, FactUnknown, Unavailable, Other
    }
    record wit::values::Missing = values::Missing { kind, reason }
    variant wit::values::Value = values::Value { Number(it), Integer(it), Text(it), Missing(it), Blank }
    record wit::values::Cell = values::Cell { value, flag }
    variant wit::values::UnitKind = values::UnitKind {
        Percent, Time, Cycles, Bytes, Bandwidth, Rate, Frequency, Count, Ratio, Other
    }
    record wit::values::Unit = values::Unit { kind, label }
    variant wit::values::Direction = values::Direction { Higher, Lower }
    variant wit::values::Statistic = values::Statistic { Avg, Min, Q1, Median, Q3, Max, StdDev, Peak, PercentOfPeak }
    variant wit::values::OptionValue = calls::OptionValue { Flag(it), Integer(it), Number(it), Text(it) }
    record wit::values::PluginOption = calls::PluginOption { name, value }
}

alike! {
    record wit::views::View = views::View {
        id, title, section, summary, notes, body + analysis + picture + wall_gain + likely_gain
    }
    variant wit::views::Body = views::Body {
        Table(it), Tree(it), Diagram(it), Scatter(it), Series(it), HeatMap(it), Listing(it), Finding(it)
    }
    variant wit::views::ColumnRole = views::ColumnRole { Value, Share, Label }
    record wit::views::Column = views::Column { title, role, unit, metric }
    record wit::views::MetricLink = views::MetricLink { name, about, better }
    record wit::views::Row = views::Row { id, name, metric, kernel, unit, cells }
    record wit::views::KernelLink = views::KernelLink { rank = place, short_name }
    record wit::views::Table = views::Table { name_title, columns, rows, continued }
    variant wit::views::State = views::State { Neutral, Active, Inactive, Unknown }
    record wit::views::TreeNode = views::TreeNode { parent, state, row }
    record wit::views::Tree = views::Tree { name_title, columns, nodes }
    record wit::views::Reading = views::Reading { label, metric, cell, unit, decimals }
    record wit::views::DiagramNode = views::DiagramNode {
        title, column, first_row, row_count, state, readings, remarks
    }
    variant wit::views::Flow = pack::memory::Flow { Forward, Backward, Both }
    record wit::views::DiagramEdge = views::DiagramEdge { source, target, flow, reading }
    record wit::views::Diagram = views::Diagram { nodes, edges }
    record wit::views::Axis = views::Axis { title, unit, logarithmic }
    record wit::views::Position = views::Position { x, y }
    record wit::views::Facet = views::Facet { title, tags, initially_on }
    record wit::views::Point = views::Point { label, kernel, at, came_from, weight, tags, primary, readings }
    record wit::views::Line = views::Line { label, through, tags, dashed, readings }
    record wit::views::Scatter = views::Scatter { x, y, facets, points, lines }
    record wit::views::Curve = views::Curve { label, kernel, x, y }
    record wit::views::Series = views::Series { x, y, curves }
    record wit::views::HeatRow = views::HeatRow { label, unit, values }
    record wit::views::HeatMap = views::HeatMap { column_title, columns, rows }
    record wit::views::ListingLine = views::ListingLine { location, text, heat, cells, links }
    record wit::views::LineLink = views::LineLink { pane, line }
    record wit::views::ListingPane = views::ListingPane { title, columns, lines }
    record wit::views::Listing = views::Listing { panes }
    variant wit::views::FindingKind = views::FindingKind {
        Verdict, Advice, DataWarning, Change, FailedCheck, PassedCheck, Note
    }
    record wit::views::Evidence = views::Evidence { row, reading }
    record wit::views::Gain = views::Gain { percent_of_gpu_time, model }
    record wit::views::Finding = views::Finding {
        rule, kind, kernel, detail, evidence, gain, advice, command, sources
    }
}

alike! {
    record wit::packs::Pack = pack::Pack {
        name, extends, caveat, without, units, facts, fact_rules, dimensions, counters, lets, normalizers, metrics,
        panels, tables, sets, rules, roofs, benchmarks, kernel_sources, memory_chart, stall_tree, thresholds, causes
        + format + required + power_levels + instructions + kernel_names
    }
    record wit::packs::NamedUnit = pack::NamedUnit { name, unit }
    record wit::packs::Formula = pack::Formula { text, file }
    record wit::packs::NamedFormula = pack::NamedFormula { name, formula }
    variant wit::packs::FactKind = pack::FactKind { Text, Count, Frequency, Number }
    record wit::packs::FactDeclaration = pack::FactDeclaration { name, title, kind, unit, example }
    record wit::packs::FactPattern = pack::FactPattern { fact, regex }
    record wit::packs::FactRule = pack::FactRule { fact, patterns, when, value, repair, why }
    record wit::packs::Dimension = pack::Dimension { name, label, size }
    record wit::packs::CounterBlock = pack::CounterBlock { name, slots, counters }
    record wit::packs::Accumulator = pack::Accumulator { name, source }
    record wit::packs::CounterEvent = pack::CounterEvent { counter, event }
    record wit::packs::CounterCatalog = pack::CounterCatalog {
        cycle_counter, blocks, accumulators, events, recorded_only
    }
    variant wit::packs::MetricSource = pack::MetricSource { Formula(it), Unavailable(it) }
    record wit::packs::Metric = pack::Metric { name, title, about, source, unit, normalized, peak, better, excess }
    record wit::packs::Panel = pack::Panel { id, title, alias, optional }
    record wit::packs::ColumnLayout = pack::ColumnLayout { title, statistic, metric }
    record wit::packs::Label = pack::Label { column, text }
    record wit::packs::RowLayout = pack::RowLayout { metric, name, labels }
    variant wit::packs::RowPosition = pack::RowPosition { AtEnd, Before(it), After(it) }
    record wit::packs::AddedRow = pack::AddedRow { row, position }
    record wit::packs::TableLayout = pack::TableLayout { id, title, columns, each, metric, rows, remove, add }
    record wit::packs::MetricSet = pack::MetricSet { name, about, metrics }
}

alike! {
    variant wit::advice::Premise = pack::advice::Premise {
        Counters, Cycles, CacheCounts, Accumulators, Durations, Grid, Resources
    }
    variant wit::advice::RuleKind = pack::advice::RuleKind { DataCheck, Verdict, Advice }
    record wit::advice::PassComparison = pack::advice::PassComparison { counters, ratio }
    variant wit::advice::RuleTest = pack::advice::RuleTest { Metric(it), AcrossPasses(it) }
    record wit::advice::Rule = pack::advice::Rule {
        name, kind, test, weight, least_gain, title, detail, model, remedy, evidence, rests_on, weakens, blocks, sources
    }
}

alike! {
    variant wit::drift::Movement = pack::drift::Movement { Increase, Decrease, Both }
    record wit::drift::Limit = pack::drift::Limit { direction, relative, absolute, allow_noise }
    record wit::drift::Threshold = pack::drift::Threshold { metric, kernels, limit }
    record wit::drift::Cause = pack::drift::Cause { metric, slower_on, at_least }
    record wit::drift::Rename = pack::drift::Rename { baseline, kernel }
}

alike! {
    record wit::memory::ChartValue = pack::memory::ChartValue { label, metric }
    record wit::memory::ChartBlock = pack::memory::ChartBlock { name, title, column, first_row, row_count, values }
    record wit::memory::ChartArrow = pack::memory::ChartArrow { flow, value }
    record wit::memory::ChartLink = pack::memory::ChartLink { name, source, target, arrows, note }
    record wit::memory::ChartLayout = pack::memory::ChartLayout { blocks, links, fault }
    record wit::memory::Threshold = pack::memory::Threshold { metric, percent, limit }
    variant wit::memory::StallTest = pack::memory::StallTest { Level(it), AtLeast(it), AtMost(it), Remainder }
    record wit::memory::StallNode = pack::memory::StallNode { name, title, parent, test, waits_for, advice }
}

alike! {
    record wit::rooflines::CountedCeiling = pack::rooflines::CountedCeiling { ceiling, scale, peak, why }
    record wit::rooflines::Arithmetic = pack::rooflines::Arithmetic { data_type, pipe, integer, indexing }
    variant wit::rooflines::RoofKind = pack::rooflines::RoofKind { Memory, Arithmetic(it) }
    record wit::rooflines::RoofMetrics = pack::rooflines::RoofMetrics { row, amount, rate }
    record wit::rooflines::Roof = pack::rooflines::Roof { ceiling, name, kind, metrics, counted, caveat, before }
    variant wit::rooflines::BenchmarkInput = pack::rooflines::BenchmarkInput {
        None, Resident(it), ShareOfL2(it), Streamed(it)
    }
    record wit::rooflines::Benchmark = pack::rooflines::Benchmark {
        name, source, kernel, instruction, steps, work, max_iterations, input
    }
    record wit::rooflines::KernelSource = pack::rooflines::KernelSource { name, text }
}

alike! {
    record wit::data::PluginVersion = calls::PluginVersion { kind, name, version, built_in }
    record wit::data::Settings = calls::Settings {
        host_version, plugins, decimals, time_unit, nanoseconds_per_time_unit, normalization, top_count, per_kernel,
        columns, show_descriptions
    }
    variant wit::data::NoteLevel = rpc_model::NoteLevel { Info, Warning }
    record wit::data::Note = rpc_model::Note { level, text }
    record wit::data::WorkloadInfo = answers::WorkloadInfo {
        path, format, arch, pack, simulated, dispatch_count, notes
    }
    record wit::data::Fact = answers::Fact { name, value }
    record wit::data::Durations = answers::Durations { sum, mean, median, min, max, std_dev, timed }
    record wit::data::Kernel = answers::Kernel { rank = place, name, short_name, count, counted, durations, percent }
    record wit::data::DispatchBatch = answers::DispatchBatch {
        id, kernel, process, rank, gpu, queue, start_ns, duration_ns, grid_size, workgroup_size
    }
    record wit::data::GpuLoad = answers::GpuLoad { rank, gpu, kernel, count, sum_ns }
    record wit::data::CounterColumn = answers::CounterColumn { counter, pass }
    record wit::data::MetricInfo = answers::MetricInfo { name, title, about, unit, better, row, dimension }
    record wit::data::DimensionInfo = answers::DimensionInfo { label, size }
    variant wit::data::Selection = query::Selection { All, Kernels(it), Dispatches(it) }
    record wit::data::MeasuredCeiling = rpc_model::MeasuredCeiling { device, name, best, low, high }
}

alike! {
    record wit::surveys::SlowestLaunch = survey::SlowestLaunch { id, duration_ns, median_id, median_ns, alike }
    record wit::surveys::PassMean = survey::PassMean { pass, mean }
    record wit::surveys::PassRange = survey::PassRange { low, high }
    record wit::surveys::CounterRange = survey::CounterRange { counter, range }
    record wit::surveys::Survey = survey::Survey {
        kernel, grids_differ, resources_differ, slowest, durations_ns, counters
    }
}

alike! {
    record wit::ranges::MarkedPass = ranges::MarkedPass { number, name, range_count }
    record wit::ranges::MarkedProcess = ranges::MarkedProcess { label, rank }
    record wit::ranges::RangeBatch = ranges::RangeBatch { message, process, thread, free, start_ns, end_ns }
}

alike! {
    variant wit::samples::SamplingMethod = rpc_model::SamplingMethod { HostTrap, Stochastic }
    record wit::samples::Sampling = tallies::Sampling {
        method, interval, dropped, invalid, unattributed, lanes_known, stall_reasons, instruction_types
    }
    record wit::samples::Tally = tallies::Tally { count, active_lanes, waves, issued, stalls, types }
    record wit::samples::KernelTally = tallies::KernelTally { kernel, tally }
    record wit::samples::Frame = tallies::Frame { source, line }
    record wit::samples::Instruction = tallies::Instruction { offset, text, frames, tally }
    record wit::samples::Function = tallies::Function { code_object, code_object_id, pid, name, instructions }
}

alike! {
    record wit::analyses::Needs = calls::Needs { metrics, benchmarks, pc_samples, marker_ranges }
    record wit::analyses::KernelScope = calls::KernelScope { workload, kernel }
    variant wit::analyses::Scope = calls::Scope { Session, Workload(it), Kernel(it) }
    record wit::analyses::NamedSelection = calls::NamedSelection { name, dispatches }
    record wit::analyses::Outcome = calls::Outcome { views, selections }
}
