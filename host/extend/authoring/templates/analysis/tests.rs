//! Built natively, the session is a stand-in that a test fills.

use rpc_plugin_api::analyses::Scope;
use rpc_plugin_api::values::{OptionValue, PluginOption};
use rpc_plugin_api::views::Body;
use rpc_plugin_api::{Analysis, Session, Workload, check_view};

use super::{HIT_RATE, LowHitRates};

#[test]
fn only_a_kernel_whose_rate_is_known_to_be_low_gets_a_finding() {
    let workload = (Workload::default().with_kernel("good", 1, 3.0).with_kernel("bad", 1, 2.0))
        .with_kernel("uncounted", 1, 1.0)
        .with_average(Some(0), HIT_RATE, 90.0)
        .with_average(Some(1), HIT_RATE, 10.0);
    let options = vec![PluginOption { name: "below".into(), value: OptionValue::Number(50.0) }].into();
    let views = LowHitRates::analyze(&Session::of(vec![workload]), Scope::Workload(0), &options).unwrap().views;

    views.iter().try_for_each(check_view).unwrap();
    let bodies: Vec<_> = views.iter().map(|view| &view.body).collect();
    let [Body::Table(table), Body::Finding(finding)] = bodies[..] else { panic!("{bodies:?}") };
    assert_eq!(
        table.rows.iter().map(|row| row.cells[0].as_number()).collect::<Vec<_>>(),
        [Some(90.0), Some(10.0), None]
    );
    assert_eq!(finding.kernel.as_ref().unwrap().short_name, "bad");
}
