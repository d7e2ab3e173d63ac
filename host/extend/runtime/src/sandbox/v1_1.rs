//! Converts between the types that WIT 1.1 added and the host's own.

use rpc_query::{packed, query};

use super::convert::alike;
use super::wit;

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
