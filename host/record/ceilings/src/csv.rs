//! Writes ceilings in the layout of ROCm Compute Profiler's `roofline.csv`.

use rpc_model::MeasuredCeiling;

/// One device's row under its header. Each of `names` has three columns; one that was not measured has zeros there,
/// which is how the format says so.
pub fn roofline_csv(device: u32, names: &[&str], ceilings: &[MeasuredCeiling]) -> String {
    let (mut header, mut row) = ("device".to_owned(), device.to_string());
    for name in names {
        header += &format!(",{name},{name}Low,{name}High");
        let measured = ceilings.iter().find(|ceiling| ceiling.name == *name);
        let rates = measured.map(|it| [it.best, it.low.unwrap_or(it.best), it.high.unwrap_or(it.best)]);
        for rate in rates.unwrap_or_default() {
            row += &format!(",{}", rate as f32);
        }
    }
    format!("{header}\n{row}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ceiling_has_three_columns_and_an_unmeasured_one_has_zeros() {
        let hbm = MeasuredCeiling { device: 2, name: "HBMBw".into(), best: 1400.5, low: Some(1390.0), high: None };
        assert_eq!(
            roofline_csv(2, &["HBMBw", "L2Bw"], &[hbm]),
            "device,HBMBw,HBMBwLow,HBMBwHigh,L2Bw,L2BwLow,L2BwHigh\n2,1400.5,1390,1400.5,0,0,0\n"
        );
    }
}
