//! Each value in which the packs differ from upstream (`tests/upstream-differences.csv`), worked out by hand.

use std::collections::BTreeMap;

use crate::analysis::Analysis;

const MI100: &str = "gpu_arch=gfx908 cu_per_gpu=120 se_per_gpu=8 max_sclk=1500 max_mclk=1200 sqc_per_gpu=64";
const MI200: &str = "gpu_arch=gfx90a cu_per_gpu=104 se_per_gpu=8 max_sclk=1700 max_mclk=1600";
const MI300X: &str = "gpu_arch=gfx942 cu_per_gpu=304 se_per_gpu=32 max_sclk=2100 max_mclk=1300";
const MI350: &str = "gpu_arch=gfx950 cu_per_gpu=256 se_per_gpu=32 max_sclk=2200 max_mclk=2000";

/// A workload with one dispatch of 1,000 ns. Facts and counters are `name=value` pairs, of which the last counts.
fn analyze(facts: &str, counters: &str) -> Analysis {
    analyze_files(facts, &[("pmc_perf.csv", counters)])
}

fn analyze_files(facts: &str, files: &[(&str, &str)]) -> Analysis {
    let folder = tempfile::tempdir().unwrap();
    let write = |file: &str, pairs: &str| {
        let columns: BTreeMap<_, _> = pairs.split_whitespace().map(|pair| pair.split_once('=').unwrap()).collect();
        let (names, values): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        std::fs::write(folder.path().join(file), format!("{}\n{}\n", names.join(","), values.join(","))).unwrap();
    };
    write("sysinfo.csv", facts);
    let dispatch =
        "Dispatch_ID=0 Kernel_Name=k Grid_Size=256 Workgroup_Size=64 Start_Timestamp=5000 End_Timestamp=6000";
    files.iter().for_each(|(file, counters)| write(file, &format!("{dispatch} {counters}")));
    Analysis::of(&["-p", folder.path().to_str().unwrap()])
}

fn every_gpu() -> [String; 6] {
    let early = |arch| format!("{MI300X} gpu_arch={arch}");
    [MI100.into(), MI200.into(), early("gfx940"), early("gfx941"), MI300X.into(), MI350.into()]
}

#[test]
fn cu_utilization_takes_the_place_of_active_cus() {
    // 26 of 104 CUs are busy for all 1,000 cycles.
    let analysis = analyze(MI200, "GRBM_GUI_ACTIVE=1000 SQ_BUSY_CU_CYCLES=26000");
    analysis.shows("2.1", "CU Utilization", "avg", 25.0);
    assert!(analysis.row("2.1", "Active CUs").is_none());
}

#[test]
fn occupancy_divides_by_the_cycles_of_its_own_pass() {
    // 4,864 wavefronts stay for 2,000 cycles, which each of 8 XCDs counts. The other pass took seven times as long.
    let level = "GRBM_GUI_ACTIVE=16000 SQ_LEVEL_WAVES=0 SQ_ACCUM_PREV_HIRES=9728000";
    let analysis = analyze_files(MI300X, &[("pmc_perf.csv", "GRBM_GUI_ACTIVE=112000"), ("SQ_LEVEL_WAVES.csv", level)]);
    analysis.shows("2.1", "Wavefront Occupancy", "avg", 4864.0);
    analysis.shows("2.1", "Wavefront Occupancy", "percent_of_peak", 50.0);
    analysis.shows("7.2", "Wavefront Occupancy", "max", 4864.0);
}

#[test]
fn occupancy_falls_back_on_the_lifetimes_of_the_wavefronts() {
    // 100 wavefronts live for 250 quad-cycles each, out of 2,000 cycles.
    let analysis = analyze(MI200, "GRBM_GUI_ACTIVE=2000 SQ_WAVE_CYCLES=25000 SQ_BUSY_CU_CYCLES=12500");
    analysis.shows("7.2", "Wavefront Occupancy", "avg", 50.0);
    // A busy CU holds 8 of its 32.
    analysis.shows("3.1", "Occupancy of Busy CUs", "value", 25.0);
}

#[test]
fn one_integer_instruction_on_every_cu_in_every_cycle_is_the_peak() {
    // 104 CUs for 1,700 cycles.
    let analysis = analyze(MI200, "SQ_INSTS_VALU_INT32=176000 SQ_INSTS_VALU_INT64=800");
    analysis.shows("2.1", "VALU IOPs", "percent_of_peak", 100.0);
    analysis.shows("11.1", "VALU IOPs", "peak", 11315.2);
    analyze(MI100, "SQ_BUSY_CU_CYCLES=1 SQ_INSTS=1").shows("2.1", "VALU IOPs", "peak", 11520.0);
}

#[test]
fn duplicate_misses_lower_the_scalar_and_instruction_hit_rates_in_every_table() {
    let counters = "SQC_DCACHE_HITS=60 SQC_DCACHE_MISSES=15 SQC_DCACHE_MISSES_DUPLICATE=25 \
                    SQC_ICACHE_HITS=160 SQC_ICACHE_MISSES=10 SQC_ICACHE_MISSES_DUPLICATE=30";
    for gpu in every_gpu() {
        let analysis = analyze(&gpu, counters);
        analysis.shows("2.1", "sL1D Cache Hit Rate", "avg", 60.0);
        analysis.shows("14.1", "Cache Hit Rate", "avg", 60.0);
        analysis.shows("2.1", "L1I Hit Rate", "avg", 80.0);
        analysis.shows("13.1", "Cache Hit Rate", "avg", 80.0);
    }
}

#[test]
fn an_mi100_has_no_double_precision_matrix_peak() {
    let analysis = analyze(MI100, "SQ_BUSY_CU_CYCLES=1 SQ_INSTS=1");
    assert!(analysis.row("2.1", "MFMA FLOPs (F64)").unwrap()["values"]["peak"].is_null());
    analysis.shows("2.1", "MFMA FLOPs (F32)", "peak", 46080.0);
}

#[test]
fn an_mi100_has_48_scalar_and_instruction_caches() {
    // 48 caches can take 72,000 requests in 1,500 cycles, and their links to the L2 twice as many.
    let counters = "SQC_DCACHE_REQ=36000 SQC_ICACHE_REQ=18000 SQC_TC_INST_REQ=14400 \
                    SQC_TC_DATA_READ_REQ=7000 SQC_TC_DATA_WRITE_REQ=150 SQC_TC_DATA_ATOMIC_REQ=50";
    let analysis = analyze(MI100, counters);
    analysis.shows("2.1", "sL1D Cache BW", "percent_of_peak", 50.0);
    analysis.shows("2.1", "L1I BW", "peak", 4608.0);
    analysis.shows("13.1", "Bandwidth Utilization", "avg", 25.0);
    analysis.shows("13.1", "L1I-L2 Bandwidth Utilization", "avg", 10.0);
    analysis.shows("14.1", "Bandwidth Utilization", "avg", 50.0);
    analysis.shows("14.1", "sL1D-L2 BW Utilization", "avg", 5.0);
    assert!(analysis.notes().contains("sqc_per_gpu from 64 to 48"));
}

#[test]
fn one_request_on_every_l2_channel_in_every_cycle_is_the_peak_of_an_mi200() {
    // 32 channels for 1,700 cycles.
    let analysis = analyze(MI200, "TCC_REQ_sum=54400");
    analysis.shows("2.1", "L2 Cache BW", "peak", 6963.2);
    analysis.shows("2.1", "L2 Cache BW", "percent_of_peak", 100.0);
    analysis.shows("17.1", "Peak Bandwidth", "avg", 100.0);
}

#[test]
fn an_mi300a_has_the_memory_bandwidth_of_all_eight_stacks() {
    let counters = "TCC_EA0_RDREQ_sum=20800 TCC_EA0_RDREQ_32B_sum=0 TCC_BUBBLE_sum=20800 \
                    TCC_EA0_WRREQ_sum=20800 TCC_EA0_WRREQ_64B_sum=20800";
    for arch in ["gfx940", "gfx942"] {
        let facts = "cu_per_gpu=228 se_per_gpu=24 memory_partition=NPS1 num_hbm_channels=96";
        let analysis = analyze(&format!("{MI300X} {facts} gpu_arch={arch}"), counters);
        // 8,192 pins at 5.2 Gbit/s.
        analysis.shows("17.1", "HBM Bandwidth", "avg", 5324.8);
        analysis.shows("2.1", "L2-Fabric Read BW", "percent_of_peak", 50.0);
        analysis.shows("2.1", "L2-Fabric Write BW", "percent_of_peak", 25.0);
    }
}

#[test]
fn an_mi300_recorded_as_one_xcd_is_repaired() {
    let wrong = "max_mclk=1500 memory_partition=NPS1 num_xcd=1 total_l2_chan=16 num_hbm_channels=16";
    let analysis = analyze(&format!("{MI300X} {wrong}"), "GRBM_GUI_ACTIVE=16000 TCC_BUSY_sum=128000");
    analysis.shows("7.2", "Kernel Time (Cycles)", "avg", 2000.0);
    analysis.shows("17.1", "Utilization", "avg", 50.0);
    analysis.shows("17.1", "HBM Bandwidth", "avg", 6144.0);
    assert!(analysis.notes().contains("num_xcd from 1 to 8"));
}

#[test]
fn a_partition_of_one_xcd_is_not_repaired() {
    let partition = "cu_per_gpu=38 se_per_gpu=4 num_xcd=1 total_l2_chan=16 memory_partition=NPS4 num_hbm_channels=32";
    let analysis = analyze(&format!("{MI300X} {partition}"), "TCC_HIT_sum=1 TCC_MISS_sum=1");
    analysis.shows("17.1", "HBM Bandwidth", "avg", 1331.2);
    assert!(!analysis.notes().contains("repaired"));
}

#[test]
fn a_128_byte_read_counts_in_full_on_every_mi300() {
    // 100 reads of 32 bytes, 300 of 64 and 600 of 128 are 99,200 bytes. Half of the reads go to HBM.
    let counters = "TCC_EA0_RDREQ_sum=1000 TCC_EA0_RDREQ_32B_sum=100 TCC_BUBBLE_sum=600 TCC_EA0_RDREQ_DRAM_sum=500";
    for arch in ["gfx940", "gfx941", "gfx942"] {
        let analysis = analyze(&format!("{MI300X} gpu_arch={arch}"), counters);
        analysis.shows("17.1", "L2-Fabric Read BW", "avg", 99.2);
        analysis.shows("17.2", "Read BW", "avg", 99.2);
        analysis.shows("17.6", "Read (64B)", "avg", 300.0);
        analysis.shows("3.1", "Estimated HBM Read BW", "value", 49.6);
    }
}

#[test]
fn an_mi350_counts_its_reads_by_size_and_never_from_the_bubble_counter() {
    let old = "TCC_EA0_RDREQ_sum=1000 TCC_EA0_RDREQ_32B_sum=100 TCC_BUBBLE_sum=0 TCC_BUBBLE[3]=0 TCC_HIT=1 TCC_MISS=1";
    assert!(analyze(MI350, old).why_missing("2.1", "L2-Fabric Read BW").contains("not collected"));
    let by_size = "TCC_EA0_RDREQ_64B_sum=300 TCC_EA0_RDREQ_128B_sum=600 TCC_EA0_RDREQ_128B[3]=45";
    let analysis = analyze(MI350, &format!("{old} {by_size}"));
    analysis.shows("2.1", "L2-Fabric Read BW", "avg", 99.2);
    analysis.shows("18.12", "Channel 3", "median", 45.0);
}

#[test]
fn the_f6f4_peak_is_twice_the_f8_peak() {
    // Each of 1,024 matrix cores finishes a 32 x 32 x 64 multiply-add, 256 MOPS, in 32 cycles of 2,200.
    let analysis = analyze(MI350, "SQ_INSTS_VALU_MFMA_MOPS_F6F4=18022400");
    for table in ["2.1", "11.1"] {
        analysis.shows(table, "MFMA FLOPs (F8)", "peak", 4613734.4);
        analysis.shows(table, "MFMA FLOPs (F6F4)", "peak", 9227468.8);
        analysis.shows(table, "MFMA FLOPs (F6F4)", "percent_of_peak", 100.0);
    }
}

#[test]
fn a_scalar_load_counts_twice_while_it_is_in_flight() {
    // 10 loads of 200 cycles each.
    let level = ("SQ_INST_LEVEL_SMEM.csv", "SQ_INST_LEVEL_SMEM=0 SQ_ACCUM_PREV_HIRES=4000");
    for counters in ["SQ_INSTS_SMEM=10 SQ_INSTS_SMEM_NORM=20", "SQ_INSTS_SMEM=10"] {
        analyze_files(MI200, &[("pmc_perf.csv", counters), level]).shows("11.2", "SMEM Latency", "avg", 200.0);
    }
}

#[test]
fn the_hit_rate_of_all_channels_counts_each_channel_once() {
    // Every channel has 3 hits and 1 miss, but channel 29 has as many misses again as there are other requests.
    for (gpu, channels) in [(MI100, 32), (MI200, 32), (MI300X, 128)] {
        let misses = |channel| if channel == 29 { 1 + 4 * channels } else { 1 };
        let counters: Vec<_> =
            (0..channels).map(|at| format!("TCC_HIT[{at}]=3 TCC_MISS[{at}]={}", misses(at))).collect();
        analyze(gpu, &counters.join(" ")).shows("18.1", "L2 Cache Hit Rate", "avg", 37.5);
    }
}

#[test]
fn fabric_counters_are_read_under_either_spelling_and_asked_for_under_the_gpus_own() {
    for spelling in ["TCC_EA", "TCC_EA0"] {
        // 250 writes of 32 bytes and 750 of 64.
        let analysis = analyze(MI200, &format!("{spelling}_WRREQ_sum=1000 {spelling}_WRREQ_64B_sum=750"));
        analysis.shows("17.2", "Write and Atomic Bytes", "avg", 56000.0);
        analysis.shows("17.2", "Write and Atomic BW", "avg", 56.0);
        assert!(analysis.why_missing("17.2", "Read Latency").starts_with("TCC_EA_RDREQ_LEVEL "));
    }
}

#[test]
fn an_uncollected_f8_count_is_zero_only_where_the_other_types_prove_it() {
    let others = "SQ_INSTS_VALU_MFMA_I8=0 SQ_INSTS_VALU_MFMA_F16=7 SQ_INSTS_VALU_MFMA_BF16=3 \
                  SQ_INSTS_VALU_MFMA_F32=0 SQ_INSTS_VALU_MFMA_F64=0";
    analyze(MI300X, &format!("{others} SQ_INSTS_MFMA=10")).shows("2.1", "MFMA FLOPs (F8)", "avg", 0.0);
    let unexplained = analyze(MI300X, &format!("{others} SQ_INSTS_MFMA=11"));
    assert!(unexplained.why_missing("2.1", "MFMA FLOPs (F8)").contains("MOPS_F8 was not collected"));
}

#[test]
fn the_maximum_of_buffer_atomics_is_the_largest_count() {
    let folder = tempfile::tempdir().unwrap();
    let counters = "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,TA_BUFFER_ATOMIC_WAVEFRONTS_sum\n\
                    0,k,1000,2000,7\n1,k,3000,4000,19\n";
    std::fs::write(folder.path().join("pmc_perf.csv"), counters).unwrap();
    std::fs::write(folder.path().join("sysinfo.csv"), "gpu_arch,cu_per_gpu\ngfx90a,104\n").unwrap();
    let analysis = Analysis::of(&["-p", folder.path().to_str().unwrap()]);
    analysis.shows("15.2", "Spill/Stack Atomic Instructions", "max", 19.0);
}

#[test]
fn cycles_counted_outside_the_kernel_are_flagged() {
    let flags = |counters| analyze(MI200, counters).row("7.2", "Implied Clock").unwrap()["flags"].to_string();
    assert!(flags("GRBM_GUI_ACTIVE=3400").contains("before and after the kernel"));
    assert_eq!(flags("GRBM_GUI_ACTIVE=1700"), "null");
}

#[test]
fn a_stable_name_has_the_same_unit_in_every_family() {
    let metrics = |line: &[&str]| {
        let parse = |name: &&str| {
            let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("arch-packs").join(name);
            rpc_pack::parse_folder(&folder, &folder).unwrap().pack
        };
        rpc_pack::flatten(line.iter().map(parse)).unwrap().metrics
    };
    let mut units = std::collections::HashMap::new();
    let mut shared = 0;
    let lines: [&[&str]; 5] = [
        &["amdgpu", "gfx9", "cdna2", "cdna3", "gfx950"],
        &["amdgpu", "wave32", "rdna", "rdna-basic", "gfx1030"],
        &["amdgpu", "wave32", "rdna", "rdna-extended", "gfx115x"],
        &["amdgpu", "wave32", "rdna", "rdna-extended", "gfx120x"],
        &["amdgpu", "wave32", "gfx1250"],
    ];
    for metric in lines.into_iter().flat_map(metrics) {
        let unit = (metric.unit, metric.normalized == Some(true));
        if let Some(known) = units.insert(metric.name.clone(), unit.clone()) {
            assert_eq!(known, unit, "{}", metric.name);
            shared += 1;
        }
    }
    assert!(shared > 200, "only {shared} names are shared");
}

#[test]
fn an_average_of_registers_leaves_out_the_kernels_whose_count_may_have_wrapped() {
    let scratch = crate::harness::Scratch::new();
    let table = "Dispatch_ID,Kernel_Name,Arch_VGPR,Accum_VGPR,SQ_WAVES\n0,wrapped,4,132,1\n1,plain,40,0,1\n";
    scratch.write("w/sysinfo.csv", "gpu_arch,cu_per_gpu\ngfx942,304\n").write("w/pmc_perf.csv", table);
    Analysis(scratch.analyze("-p w")).has("launch.vgprs", 40.0).has("launch.agprs", 0.0);
}

/// Sixteen channels with 10 requests each, on a GPU that has 128.
fn sixteen_channels(all_requests: u32) -> Analysis {
    let channels: String = (0..16).map(|channel| format!("TCC_REQ[{channel}]=10 ")).collect();
    analyze(MI300X, &format!("{channels}TCC_REQ_sum={all_requests}"))
}

#[test]
fn channels_that_add_up_to_the_whole_l2_are_called_sums_and_those_of_one_die_are_not() {
    let says_so = |analysis: &Analysis| analysis.0["tables"].to_string().contains("each channel here stands for 8");
    let summed = sixteen_channels(160);
    assert!(says_so(&summed));
    assert!(summed.0["notes"].to_string().contains("L2 Cache (per Channel): The profiler added the GPU's 128"));
    assert!(summed.row("18.3", "Channel 15").is_some() && summed.row("18.3", "Channel 16").is_none());
    let of_one_die = sixteen_channels(1280);
    assert!(!says_so(&of_one_die) && of_one_die.row("18.3", "Channel 127").is_some());
}
