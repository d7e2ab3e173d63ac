//! Converts between the types that WIT 1.1 added and the host's own.

use rpc_query::{packed, query, views};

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
        views::View { picture: self.picture.convert(), wall_gain: self.wall_gain.convert(), ..self.view.convert() }
    }
}

impl Convert<wit::rich_views::RichView> for views::View {
    fn convert(&self) -> wit::rich_views::RichView {
        let (analysis, picture, wall_gain) = (self.analysis.clone(), self.picture.convert(), self.wall_gain.convert());
        wit::rich_views::RichView { view: self.convert(), analysis, picture, wall_gain }
    }
}
