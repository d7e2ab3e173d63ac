//! The registry of tables. A new kind of row needs one `table!` line, anywhere in the crate, and no other change.

use rpc_tool_protocol::Row;
use rpc_tool_protocol::calls::{Call, Function, MemoryCopy};
use rpc_tool_protocol::markers::{Range, RangeEnd};
use rpc_tool_protocol::rows::{Agent, CounterLayout, CounterValues, Kernel, Launch, Timing};
use rpc_tool_protocol::sampling::{CodeObject, Sample, SampleLosses};

pub struct TableWriter {
    pub table: &'static str,
    /// Tables reach the disk in this order, so that a kill leaves no row without the rows that it refers to.
    pub order: u32,
}

inventory::collect!(TableWriter);

macro_rules! table {
    ($row:ty, order: $order:expr) => {
        inventory::submit!(TableWriter { table: <$row as Row>::TABLE, order: $order });
    };
}

table!(Agent, order: 10);
table!(CodeObject, order: 15);
table!(Kernel, order: 20);
table!(CounterLayout, order: 30);
table!(Range, order: 35);
table!(RangeEnd, order: 36);
table!(Function, order: 37);
table!(Call, order: 38);
table!(Launch, order: 40);
table!(Timing, order: 50);
table!(MemoryCopy, order: 52);
table!(Sample, order: 55);
table!(SampleLosses, order: 56);
table!(CounterValues, order: 60);

pub fn in_order() -> Vec<&'static TableWriter> {
    let mut writers: Vec<_> = inventory::iter::<TableWriter>().collect();
    writers.sort_by_key(|writer| writer.order);
    writers
}
