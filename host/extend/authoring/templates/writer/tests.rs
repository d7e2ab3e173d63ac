//! Built natively, the session and the output are stand-ins that a test fills and reads.

use rpc_plugin_api::values::{OptionValue, PluginOption};
use rpc_plugin_api::{Output, Session, Workload, Writer};

use super::KernelList;

#[test]
fn the_top_kernels_get_a_line_each() {
    let workload = Workload { path: "app".into(), ..Workload::default() };
    let session = Session::of(vec![workload.with_kernel("solve", 3, 500.0).with_kernel("copy", 1, 20.0)]);
    let (output, top) = (Output::default(), PluginOption { name: "top".into(), value: OptionValue::Integer(1) });
    KernelList::write(&session, &output, &vec![top].into()).unwrap();
    assert_eq!(output.text(None).lines().skip(2).collect::<Vec<_>>(), ["app\tfalse\tsolve\t3\t1500"]);
}
