//! Every format gives the same dispatches, and a workload's other files give their facts.

use rpc_model::Shape;

use crate::reading::{Row, SYSINFO, assert_says, folder, notes, open, rows, values};
use crate::recording::{KERNELS, Launch, Recording};

pub fn expected(recording: &Recording) -> Vec<Row> {
    let row = |launch: &Launch| {
        let names = ["SQ_WAVES", "GRBM_GUI_ACTIVE", "TCC_HIT", "TCC_MISS"].into_iter().enumerate();
        Row {
            id: launch.id.to_string(),
            kernel: KERNELS[launch.kernel].to_owned(),
            gpu: Some(0),
            shape: Shape {
                grid_size: Some(launch.grid),
                workgroup_size: Some(256),
                lds_bytes: Some(512),
                scratch_bytes: Some(16),
                arch_vgprs: Some(8),
                accum_vgprs: Some(4),
                sgprs: Some(32),
            },
            duration: Some(launch.duration as f64),
            counters: names.map(|(index, name)| (name.to_owned(), launch.value(index / 2, index % 2) as f64)).collect(),
        }
    };
    recording.0.iter().map(row).collect()
}

#[test]
fn the_same_dispatches_are_read_from_every_format() {
    let recording = Recording::of(7);
    for (format, files) in recording.in_every_format() {
        let files: Vec<_> = files.iter().map(|(name, content)| (name.as_str(), content)).collect();
        let workload = open(folder(&files));
        assert_eq!(rows(&workload), expected(&recording), "{format}");
        let facts =
            ["gpu_arch", "cu_per_gpu", "se_per_gpu", "max_sclk", "num_xcd"].map(|name| workload.machine.get(name));
        assert_eq!(facts, ["gfx942", "304", "32", "2100", "8"].map(Some), "{format}");
        assert!(
            workload.notes.iter().all(|note| note.level == rpc_model::NoteLevel::Info),
            "{format}: {}",
            notes(&workload)
        );
    }
}

#[test]
fn files_of_many_chunks_give_every_dispatch_in_any_row_order() {
    let recording = Recording::of(20_000);
    let backwards = Recording(recording.0.iter().rev().copied().collect());
    let long = recording.long(0) + &backwards.long(1);
    assert!(backwards.wide().len() > 2 << 20 && long.len() > 4 << 20);
    for table in [backwards.wide(), long] {
        let folder = folder(&[SYSINFO, ("pmc_perf.csv", &table)]);
        assert!(rows(&open(&folder)) == expected(&recording));
    }
}

#[test]
fn a_parent_folder_stands_for_its_one_workload() {
    let table = Recording::of(2).wide();
    let folder = folder(&[("app/MI300/pmc_perf.csv", table.as_str()), ("app/MI300/sysinfo.csv", SYSINFO.1)]);
    assert_eq!(open(&folder).path, folder.path().join("app/MI300"));
    assert_eq!(open(folder.path().join("app/MI300/pmc_perf.csv")).machine.arch(), Some("gfx942"));
}

#[test]
fn old_facts_get_their_newest_names() {
    let sysinfo = "host_name,gpu_soc,numCU,sclk,mclk,L2Banks,name,num_hbm_channels,chip_id\nn1,gfx90a,104,1700.0,N/A,32,mi200,32,NA";
    let workload = open(folder(&[("sysinfo.csv", sysinfo), ("pmc_perf.csv", &Recording::of(1).wide())]));
    let known: Vec<_> = workload.machine.iter().map(|(name, text)| format!("{name}={}", text.unwrap_or("?"))).collect();
    let wanted = "hostname=n1 gpu_arch=gfx90a cu_per_gpu=104 max_sclk=1700 max_mclk=? l2_banks=32 gpu_model=MI200 \
        num_memory_channels=32 gpu_chip_id=? total_l2_chan=32";
    assert_eq!(known.join(" "), wanted);
}

#[test]
fn ceilings_are_read_under_their_regular_names_and_a_zero_is_none() {
    let roofline = "device,HBMBw,HBMBwLow,hbmBwHigh,FP64Flops,MFMAI8Ops,MFMAFI8OpsLow,MFMAI8OpsHigh\n3,1400.5,1399,1402,0,9,8,10\n";
    let workload = open(folder(&[SYSINFO, ("roofline.csv", roofline), ("pmc_perf.csv", &Recording::of(1).wide())]));
    let ceilings: Vec<_> =
        workload.ceilings.iter().map(|it| (it.device, it.name.as_str(), it.best, it.low, it.high)).collect();
    assert_eq!(
        ceilings,
        [(3, "HBMBw", 1400.5, Some(1399.0), Some(1402.0)), (3, "MFMAI8Ops", 9.0, Some(8.0), Some(10.0))]
    );
}

#[test]
fn the_profiled_blocks_come_from_a_list_or_a_mapping() {
    let read = |config: &str| {
        open(folder(&[SYSINFO, ("profiling_config.yaml", config), ("pmc_perf.csv", &Recording::of(1).wide())]))
    };
    assert_eq!(read("\u{feff}filter_blocks:\r\n- '2'\r\n- 17\r\n- 18.10\r\n").profiled_blocks, ["2", "17", "18.10"]);
    assert_eq!(read("filter_blocks: {'10.1': metric_id}").profiled_blocks, ["10.1"]);
    assert!(read("filter_blocks: {SQ: hardware_block}").profiled_blocks.is_empty());
    assert!(read("filter_blocks:\n").profiled_blocks.is_empty());
    assert!(read("iteration_multiplexing: kernel_launch_params").multiplexed_by_shape);
    assert_says(&notes(&read("filter_blocks: [2")), &["profiling_config.yaml", "All blocks are shown"]);
    assert_says(&notes(&read(&"[".repeat(100_000))), &["which is the limit"]);
}

#[test]
fn a_level_file_is_a_pass_with_its_own_copies_durations_and_accumulator() {
    let header = "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp";
    let joined = format!("{header},SQ_WAVES,SQ_LEVEL_WAVES,SQ_ACCUM_PREV_HIRES\n0,k,100,150,7,0,1\n");
    let level = format!("{header},SQ_WAVES,SQ_ACCUM_PREV_HIRES\n0,k,900,980,8,640\n");
    let workload =
        open(folder(&[SYSINFO, ("pmc_perf.csv", &joined), ("SQ_LEVEL_WAVES.csv", &level), ("pmc_perf_0.csv", &level)]));
    let columns: Vec<_> =
        workload.counters.columns().iter().map(|it| format!("{}@{}", it.counter, it.pass.0)).collect();
    assert_eq!(columns, ["SQ_WAVES@0", "SQ_LEVEL_WAVES@0", "SQ_WAVES@1", "SQ_LEVEL_WAVES_ACCUM@1"]);
    assert_eq!(
        (rows(&workload)[0].duration, workload.passes[1].durations_ns.as_slice()),
        (Some(50.0), [80.0].as_slice())
    );
    assert_eq!(values(&workload, "SQ_LEVEL_WAVES_ACCUM"), [Some(640.0)]);
}

#[test]
fn without_level_files_the_joined_file_gives_each_accumulator_with_its_pass() {
    let joined = "Dispatch_ID,Kernel_Name,obj,GRBM_COUNT,SQ_IFETCH_LEVEL,SQ_ACCUM_PREV_HIRES,SQC_DCACHE_REQ_READ_4,\
        obj_4,SQ_LEVEL_WAVES,SQ_ACCUM_PREV_HIRES_4,GRBM_COUNT_4\n0,k,0x1,10,0,11,12,0x2,0,13,14\n";
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", joined)]));
    let columns: Vec<_> =
        workload.counters.columns().iter().map(|it| format!("{}@{}", it.counter, it.pass.0)).collect();
    let wanted = "GRBM_COUNT@0 SQ_IFETCH_LEVEL@0 SQ_IFETCH_LEVEL_ACCUM@0 SQC_DCACHE_REQ_READ_4@0 SQ_LEVEL_WAVES@0 \
        SQ_LEVEL_WAVES_ACCUM@1 GRBM_COUNT@1";
    assert_eq!(columns.join(" "), wanted);
    assert_eq!(values(&workload, "SQ_LEVEL_WAVES_ACCUM"), [Some(13.0)]);
}
