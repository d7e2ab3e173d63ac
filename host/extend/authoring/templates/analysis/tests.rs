//! Built natively, the session is a stand-in that evaluates the dispatches that a test describes.

use rpc_plugin_api::analyses::Scope;
use rpc_plugin_api::testing::{self, Dispatch, Metric};
use rpc_plugin_api::values::{OptionValue, Unit};
use rpc_plugin_api::views::Body;
use rpc_plugin_api::{Session, Workload};

use super::{HIT_RATE, LowHitRates};

#[test]
fn only_a_kernel_whose_rate_is_known_to_be_low_gets_a_finding() {
    let hit_rate = Metric::new(HIT_RATE, Unit::percent())
        .with_formula(["hits", "misses"], |[hits, misses]| 100.0 * hits / (hits + misses));
    let workload = Workload::default().with_metric(hit_rate).with_dispatches([
        Dispatch::of("good").lasting(900.0).with("hits", 90.0).with("misses", 10.0),
        // Together, 40 of their 400 requests hit.
        Dispatch::of("bad").lasting(300.0).with("hits", 40.0).with("misses", 0.0),
        Dispatch::of("bad").lasting(300.0).with("hits", 0.0).with("misses", 360.0),
        Dispatch::of("uncounted").lasting(100.0),
    ]);
    let (session, options) = (Session::of(vec![workload]), testing::options([("below", OptionValue::Number(50.0))]));
    let views = testing::analyze::<LowHitRates>(&session, Scope::Workload(0), &options).unwrap().views;

    let bodies: Vec<_> = views.iter().map(|view| &view.body).collect();
    let [Body::Table(table), Body::Finding(finding)] = bodies[..] else { panic!("{bodies:?}") };
    assert_eq!(
        table.rows.iter().map(|row| row.cells[0].as_number()).collect::<Vec<_>>(),
        [Some(90.0), Some(10.0), None]
    );
    assert_eq!(finding.kernel.as_ref().unwrap().short_name, "bad");
}
