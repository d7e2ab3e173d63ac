//! An invented thread trace of the kernel `gemm`. Each of its two waves loads, waits for 100 cycles, and ends.

use serde_json::json;

pub const STATISTICS: &str = r#""CodeObj","Vaddr","Instruction","Hitcount","Latency","Stall","Idle","Source"
3,256,"; _Z4gemm",0,0,0,0,"gemm"
3,256,"global_load_dword v0, v1, s[4:5]",2,16,8,20,"/src/tile.h:2 -> /src/k.hip:7"
3,264,"s_waitcnt vmcnt(0)",2,200,200,0,"/src/k.hip:8"
3,268,"s_endpgm",2,8,0,0,"/src/k.hip:9"
3,272,"s_nop 0",0,0,0,0,""
"#;

pub fn wave(simd: u64) -> String {
    let begin = 1000 + 50 * simd;
    let executed = [[begin + 10, 4, 4, 8, 1], [begin + 18, 9, 100, 100, 2], [begin + 118, 11, 0, 4, 3]];
    format!(
        r#"{{"duration":122,"name":"SE0","num_insts":3,"num_stitched":3,"wave":{{"begin":{begin},"cu":1,"end":{},"id":0,"instructions":{},"simd":{simd},"slot":0,"timeline":[[1,10],[4,4],[2,4],[3,60],[3,40],[2,4]],"waitcnt":[[2,[[1,0]]]]}}}}"#,
        begin + 122,
        json!(executed)
    )
}

/// rocprofv3's output folder, where it traced one dispatch.
pub fn output(dispatch: u64) -> Vec<(String, Vec<u8>)> {
    let code = json!({"version": "3.0.0", "code": [
        ["; _Z4gemm", 0, 0, "gemm", 3, 256, 0, 0, 0, 0],
        ["global_load_dword v0, v1, s[4:5]", 0, 1, "/src/tile.h:2 -> /src/k.hip:7", 3, 256, 2, 16, 8, 20],
        ["s_waitcnt vmcnt(0)", 0, 2, "/src/k.hip:8", 3, 264, 2, 200, 200, 0],
        ["s_endpgm", 0, 3, "/src/k.hip:9", 3, 268, 2, 8, 0, 0],
        ["s_nop 0", 0, 4, "", 3, 272, 0, 0, 0, 0],
    ]});
    let list = json!({"gfxip": 9, "wave_filenames": {"0": {
        "0": {"0": {"0": ["se0_sm0_sl0_wv0.json", 1000, 1122]}},
        "1": {"0": {"0": ["se0_sm1_sl0_wv0.json", 1050, 1172]}},
    }}});
    let folder = format!("ui_output_agent_9_dispatch_{dispatch}");
    let files = [
        (format!("stats_{folder}.csv"), STATISTICS.to_owned()),
        (format!("host/1_9_shader_engine_0_{dispatch}.att"), "raw".to_owned()),
        (format!("{folder}/code.json"), code.to_string()),
        (format!("{folder}/filenames.json"), list.to_string()),
        (format!("{folder}/se0_sm0_sl0_wv0.json"), wave(0)),
        (format!("{folder}/se0_sm1_sl0_wv0.json"), wave(1)),
        (format!("{folder}/snapshots.json"), json!({"/": {"src": {"k.hip": "source_0_k.hip"}}}).to_string()),
        (format!("{folder}/source_0_k.hip"), "// one\n// two\n".to_owned()),
    ];
    files.map(|(name, text)| (name, text.into_bytes())).into()
}
