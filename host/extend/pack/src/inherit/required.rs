//! Keeps track of what a base leaves to the packs that extend it.

use rpc_model::pack::{Formula, NamedFormula, Pack, Requirement};

use super::replace_or_add;

/// Packs of an earlier format were written when the bases had defaults for the hardware's limits.
const FORMAT_WITHOUT_DEFAULTS: u32 = 3;

/// Adds a child's requirements to the parent, before the child's definitions. Each undoes an inherited definition.
pub fn open(parent: &mut Pack, required: Vec<Requirement>) {
    for Requirement { name, .. } in &required {
        parent.lets.retain(|named| named.name != *name);
        parent.metrics.iter_mut().filter(|metric| metric.name == *name).for_each(|metric| metric.source = None);
    }
    replace_or_add(&mut parent.required, required, |a, b| a.name == b.name);
}

/// Removes the requirements that `pack` meets.
pub fn close(pack: &mut Pack) {
    let mut required = std::mem::take(&mut pack.required);
    required.retain(|requirement| !defines(pack, &requirement.name));
    pack.required = required;
}

fn defines(pack: &Pack, name: &str) -> bool {
    pack.lets.iter().any(|named| named.name == name)
        || pack.metrics.iter().any(|metric| metric.name == name && metric.source.is_some())
        || pack.counters.blocks.iter().any(|block| block.counters.iter().any(|counter| counter == name))
}

/// Deals with what no layer defined. Afterwards a requirement has `formerly` only if that value is in use.
pub fn settle(pack: &mut Pack) {
    for Requirement { name, formerly, .. } in &mut pack.required {
        *formerly = formerly.filter(|_| pack.format < FORMAT_WITHOUT_DEFAULTS);
        if let Some(number) = formerly {
            let formula = Formula { text: number.to_string(), file: format!("pack {}", pack.name) };
            pack.lets.push(NamedFormula { name: name.clone(), formula });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: &str = "
name: base
required: {file: {about: Registers., formerly: 256}, cycles: Its cycles., HIT: A counter.}
metrics: {m.load: {about: Its load., required: true}}";

    fn child(text: &str) -> Pack {
        let parse = |text: &str| crate::parse_files(&[("pack.yaml", text)]).unwrap().pack;
        crate::flatten([parse(BASE), parse(&format!("name: child\n{text}"))]).unwrap()
    }

    fn still_open(text: &str) -> Vec<String> {
        child(text).required.into_iter().map(|requirement| requirement.name).collect()
    }

    #[test]
    fn a_definition_of_any_kind_meets_its_requirement() {
        assert_eq!(still_open(""), ["file", "cycles", "HIT", "m.load"]);
        let others = "let: {file: 512}\ncounters: {blocks: {L2: {counters: [HIT]}}}";
        assert_eq!(still_open(others), ["cycles", "m.load"]);
        for of_metric in ["metrics: {m.load: {value: 1}}", "metrics: {m.load: {unavailable: No.}}", "without: [m.load]"]
        {
            assert_eq!(still_open(&format!("{others}\n{of_metric}")), ["cycles"]);
        }
    }

    #[test]
    fn only_a_pack_of_an_earlier_format_keeps_a_former_default() {
        let file = |text| child(text).lets.into_iter().find(|it| it.name == "file").map(|it| it.formula.text);
        assert_eq!([file(""), file("format: 2")], [Some("256".to_owned()), Some("256".to_owned())]);
        assert_eq!(file("format: 3"), None);
    }
}
