//! A workload of four dispatches, small enough that every expected value can be worked out by eye.

use crate::harness::Scratch;

pub const SYSINFO: &str = "\
gpu_arch,gpu_model,cu_per_gpu,simd_per_cu,se_per_gpu,wave_size,max_waves_per_cu,max_sclk,max_mclk,total_l2_chan,num_xcd
gfx90a,MI200,100,4,8,64,32,1000,1600,32,1
";

/// `copy` takes 1, 2 and 6 us; `solve` takes 11 us, on another GPU.
pub const PMC_PERF: &str = "\
Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,SQ_WAVES,GRBM_GUI_ACTIVE,TCC_HIT_sum,TCC_MISS_sum,TCC_REQ_sum,Start_Timestamp,End_Timestamp
0,copy(double*),0,640,64,10,1000,10,90,100,1000001,1001001
1,copy(double*),0,640,64,10,2000,100,100,200,2000003,2002003
2,solve(float*),1,1280,64,20,11000,400,0,400,3000007,3011007
3,copy(double*),0,640,64,10,6000,90,210,300,4000009,4006009
";

/// The workload, in the folder `w`.
pub fn two_kernels() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("w/sysinfo.csv", SYSINFO).write("w/pmc_perf.csv", PMC_PERF);
    scratch
}

/// A workload in the folder `w`, with one dispatch of each of `count` kernels. Each adds in FP32 and reads from the L1.
pub fn many_kernels(count: usize) -> Scratch {
    let mut table = "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,SQ_WAVES,SQ_INSTS_VALU_ADD_F32,\
                     SQ_INSTS_VALU_MUL_F32,SQ_INSTS_VALU_FMA_F32,SQ_INSTS_VALU_TRANS_F32,TCP_TOTAL_CACHE_ACCESSES_sum,\
                     Start_Timestamp,End_Timestamp\n"
        .to_owned();
    for kernel in 0..count {
        let start = 1_000_001 + 100_000 * kernel;
        table += &format!("{kernel},kernel_{kernel},0,640,64,10,100,0,0,0,100,{start},{}\n", start + 1000 + kernel);
    }
    let scratch = Scratch::new();
    scratch.write("w/sysinfo.csv", SYSINFO).write("w/pmc_perf.csv", table);
    scratch
}
