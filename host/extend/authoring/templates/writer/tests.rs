//! Built natively, the session and the output are stand-ins that a test fills and reads.

use rpc_plugin_api::testing::{self, Dispatch};
use rpc_plugin_api::values::OptionValue;
use rpc_plugin_api::{Output, Session, Workload, Writer};

use super::KernelList;

#[test]
fn the_top_kernels_get_a_line_each() {
    let dispatches = [("copy", 20.0), ("solve", 400.0), ("solve", 500.0), ("solve", 600.0)];
    let dispatches = dispatches.map(|(kernel, time)| Dispatch::of(kernel).lasting(time));
    let workload = Workload { path: "app".into(), ..Workload::default() }.with_dispatches(dispatches);
    let (output, options) = (Output::default(), testing::options([("top", OptionValue::Integer(1))]));
    KernelList::write(&Session::of(vec![workload]), &output, &options).unwrap();
    assert_eq!(output.text(None).lines().skip(2).collect::<Vec<_>>(), ["app\tfalse\tsolve\t3\t1500"]);
}
