//! Finds the faults of the classes of instructions and of kernels.

use rpc_model::pack::Pack;
use rpc_model::pack::classes::InstructionClass;
use rpc_model::{PackFault, PackFaults};
use rpc_query::classes::class_pattern;

pub fn check(pack: &Pack, faults: &mut PackFaults) {
    for class in &pack.kernel_names {
        faults.check(&["kernel_names", &class.name, "match"], || class_pattern(&class.pattern));
    }
    let raised = pack.instructions.iter().filter_map(|class| class.raises.as_ref()).flatten().map(String::as_str);
    for class in &pack.instructions {
        let keys = |key| ["instructions", class.name.as_str(), key];
        faults.check(&keys("match"), || check_pattern(class));
        faults.check(&keys("arch"), || class.arch.as_deref().map(class_pattern).transpose());
        for wait in &class.waits {
            let otherwise = "Name it under `raises` of the instructions that it counts.";
            faults.check(&keys("waits"), || PackFault::require("counter", &wait.counter, raised.clone(), otherwise));
        }
    }
}

fn check_pattern(class: &InstructionClass) -> Result<(), PackFault> {
    let has_group = class_pattern(&class.pattern)?.captures_len() > 1;
    if has_group || class.waits.is_empty() && class.target.is_none() {
        return Ok(());
    }
    Err(PackFault::new("`waits` and `target` read the first group, and there is none", "Put the operand in ( )."))
}
