use rpc_plugin_api::rooflines::{Arithmetic, Roof, RoofKind, RoofMetrics};
use rpc_plugin_api::testing::Answer;
use rpc_plugin_api::testing::timeline::Slice;
use rpc_plugin_api::timeline::{Argument, ArgumentValue};
use rpc_plugin_api::values::Statistic;
use rpc_plugin_api::views::Body;
use rpc_plugin_api::{Session, check_view};

use super::*;

/// Of an operator whose tensors all have the type `float`. `values` has a `;` between its items.
fn flops_and_bytes(operator: &str, dims: &str, values: &str) -> Option<(f64, f64)> {
    let lists: Vec<Vec<u64>> = serde_json::from_str(dims).unwrap();
    let types: Vec<_> = lists.iter().map(|dims| if dims.is_empty() { "Scalar" } else { "float" }).collect();
    let texts = [dims.to_owned(), format!("{types:?}"), format!("{:?}", values.split(';').collect::<Vec<_>>())];
    let argument = |(name, text): (&str, String)| Argument { name: name.into(), value: ArgumentValue::Text(text) };
    let arguments: Vec<_> =
        ["input_dims", "input_types", "input_values"].into_iter().zip(texts).map(argument).collect();
    Model::of(operator)?.work(&Inputs::of_arguments(&arguments)).map(|work| (work.flops, work.bytes))
}

#[test]
fn a_product_has_two_operations_for_each_term_and_one_for_its_bias() {
    assert_eq!(flops_and_bytes("aten::mm", "[[2,3],[3,5]]", ""), Some((60.0, 4.0 * 31.0)));
    assert_eq!(flops_and_bytes("aten::addmm", "[[5],[2,3],[3,5],[],[]]", ""), Some((70.0, 4.0 * 36.0)));
    assert_eq!(flops_and_bytes("aten::bmm", "[[7,2,3],[7,3,5]]", ""), Some((420.0, 4.0 * 217.0)));
    assert_eq!(flops_and_bytes("aten::mm", "[[2,3],[4,5]]", ""), None);
}

#[test]
fn the_first_layer_of_resnet_has_its_published_118_million_multiply_adds() {
    let settings = ";;;[2, 2];[3, 3];[1, 1];False;[0, 0];1";
    let (flops, _) = flops_and_bytes("aten::convolution", "[[1,3,224,224],[64,3,7,7],[]]", settings).unwrap();
    assert_eq!(flops, 2.0 * 118_013_952.0);
    let settings = ";;;[0];[2, 2];[3, 3];[1, 1];False;[0, 0];1;[True, True, False]";
    let backward = flops_and_bytes("aten::convolution_backward", "[[1,64,112,112],[1,3,224,224],[64,3,7,7]]", settings);
    assert_eq!(backward.unwrap().0, 2.0 * flops);
}

#[test]
fn a_transposed_convolution_spreads_each_input_over_its_window() {
    let work = flops_and_bytes("aten::convolution", "[[1,2,4],[2,3,2],[]]", ";;;[2];[0];[1];True;[0];1");
    // 8 inputs and 12 weights give 3 channels of 8 outputs.
    assert_eq!(work, Some((2.0 * 8.0 * 6.0, 4.0 * (8.0 + 12.0 + 24.0))));
}

#[test]
fn causal_attention_is_half_the_work_and_its_backward_pass_two_and_a_half_times() {
    let tensors = |count: usize| format!("[{}]", vec!["[1,8,2,4]"; count].join(","));
    let forward = |values| flops_and_bytes("aten::_flash_attention_forward", &tensors(3), values);
    assert_eq!(forward(";;;;;8;8;0.;False"), Some((2048.0, 4.0 * 256.0)));
    assert_eq!(forward(";;;;;8;8;0.;True").unwrap().0, 1024.0);
    assert_eq!(forward(""), None);
    assert_eq!(
        flops_and_bytes("aten::_flash_attention_backward", &tensors(5), ";;;;;;;;8;8;0.;False").unwrap().0,
        5120.0
    );
}

#[test]
fn an_elementwise_operator_writes_its_broadcast_inputs_once() {
    assert_eq!(flops_and_bytes("aten::add_", "[[4,1],[5],[]]", ""), Some((20.0, 4.0 * 29.0)));
    assert_eq!(flops_and_bytes("aten::copy_", "[[6],[6],[]]", ""), Some((6.0, 48.0)));
    assert_eq!(flops_and_bytes("aten::eq", "[[6],[]]", ""), Some((6.0, 30.0)));
    assert_eq!(flops_and_bytes("aten::sum", "[[6]]", ""), None);
}

#[test]
fn operators_are_ranked_by_the_time_beyond_their_roof() {
    let mut workload = Workload::default().with_kernel("k", 2, 1.0);
    workload.dispatches = Some(rpc_plugin_api::data::DispatchBatch {
        id: vec!["0".into(), "1".into()],
        kernel: vec![0; 2],
        process: vec!["0".into(); 2],
        rank: vec![None; 2],
        gpu: vec![Some(0); 2],
        queue: vec![None; 2],
        start_ns: vec![Some(100), Some(5000)],
        duration_ns: vec![Some(2500.0), Some(2000.0)],
        grid_size: vec![None; 2],
        workgroup_size: vec![None; 2],
    });
    let calls = [("mm", "(self=float32[100x100], mat2=float32[100x100])"), ("relu", "(float32[10000])")];
    for (at, (name, inputs)) in (0..).zip(calls) {
        let text = format!("aten::{name}:n/a|seqNr={at}|args={inputs}|torch");
        workload = workload.with_slice(Slice::on_thread(Category::Range, &text, 1, at..at + 1).launching(&[at]));
    }
    let arithmetic = Arithmetic { data_type: "FP32".into(), pipe: "vector".into(), integer: false, indexing: None };
    for (name, kind, value) in [("FP32", RoofKind::Arithmetic(arithmetic), 1000.0), ("HBM", RoofKind::Memory, 100.0)] {
        let metrics = Some(RoofMetrics { row: name.into(), amount: name.into(), rate: name.into() });
        let (ceiling, counted, caveat, before) = Default::default();
        workload.roofs.push(Roof { ceiling, name: name.into(), kind, metrics, counted, caveat, before });
        workload.answers.push(Answer { kernel: None, metric: name.into(), statistic: Statistic::Peak, value });
    }
    let views = views(&workload, &Session::of(Vec::new()).settings).unwrap();
    views.iter().for_each(|view| check_view(view).unwrap());
    let (Body::Table(table), Body::Scatter(chart)) = (&views[0].body, &views[1].body) else { panic!("{views:?}") };
    let savings: Vec<_> = table.rows.iter().map(|row| (row.name.as_str(), row.cells[0].as_number().unwrap())).collect();
    // 80,000 bytes take 800 ns, and 2,000,000 operations 2,000 ns.
    assert_eq!(savings, [("aten::relu FP32 10000", 1200.0), ("aten::mm FP32 100x100, 100x100", 500.0)]);
    assert!(chart.points.iter().all(|point| point.label.ends_with("(modelled)")));
}
