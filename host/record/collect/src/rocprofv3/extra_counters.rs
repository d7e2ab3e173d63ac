//! Makes a counter of each hardware instance, for `rocprofv3 --extra-counters`.

use rpc_tool_protocol::SdkDefinition;

/// `X[0]`, `X[1]`…: the CSV holds only sums, so each instance has to be a counter of its own. They share X's slot.
pub(super) fn of_instances(counter: &str, count: u32, xccs: u32, architecture: &str) -> Vec<SdkDefinition> {
    let per_xcc = count.div_ceil(xccs);
    let instance = |index: u32| {
        // A GPU of one XCC lacks that dimension.
        let xcc = if xccs > 1 { format!("DIMENSION_XCC=[{}], ", index / per_xcc) } else { String::new() };
        let expression = format!("select({counter},[{xcc}DIMENSION_INSTANCE=[{}]])", index % per_xcc);
        SdkDefinition::of_expression(format!("{counter}[{index}]"), architecture, &expression)
    };
    (0..count).map(instance).collect()
}
