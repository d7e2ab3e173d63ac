//! What the register counts of all kernels have in common. It shows how the profiler decoded them.

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct RegisterCensus {
    pub most_arch_vgprs: u32,
    pub most_accum_vgprs: u32,
    /// The greatest power of two that divides every count of VGPRs. 0 if there is none.
    pub vgpr_step: u32,
}

impl RegisterCensus {
    pub fn of_kernel(arch_vgprs: Option<u32>, accum_vgprs: Option<u32>) -> Self {
        let arch_vgprs = arch_vgprs.unwrap_or(0);
        let vgpr_step = arch_vgprs & arch_vgprs.wrapping_neg();
        Self { most_arch_vgprs: arch_vgprs, most_accum_vgprs: accum_vgprs.unwrap_or(0), vgpr_step }
    }

    pub fn merge(&mut self, other: Self) {
        self.most_arch_vgprs = self.most_arch_vgprs.max(other.most_arch_vgprs);
        self.most_accum_vgprs = self.most_accum_vgprs.max(other.most_accum_vgprs);
        let steps = [self.vgpr_step, other.vgpr_step].into_iter().filter(|&step| step > 0);
        self.vgpr_step = steps.min().unwrap_or(0);
    }
}
