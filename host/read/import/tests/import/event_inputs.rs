//! One invented recording of calls and copies in each format that has them. The fuzzer starts from these too.

use serde_json::{Value, json};

use crate::recording::Recording;

const CALLS: &str = "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n";
const COPIES: &str =
    "Kind,Direction,Stream_Id,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n";
pub const UPLOAD: &str = "MEMORY_COPY_HOST_TO_DEVICE";

pub fn tables() -> Vec<(&'static str, String)> {
    let kernels = "Kind,Agent_Id,Stream_Id,Dispatch_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp,\
        Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n\
        KERNEL_DISPATCH,Agent 3,5,1,k,3,100,150,16,4,4,1,2048,1\n";
    let hip = "HIP_RUNTIME_API_EXT,hipMemcpy,7,8,1,10,19\nHIP_RUNTIME_API_EXT,hipLaunchKernel,7,8,3,22,25\n";
    vec![
        (
            "7_agent_info.csv",
            "Node_Id,Logical_Node_Id,Agent_Type,Name\n0,0,CPU,EPYC\n2,2,GPU,gfx942\n3,3,GPU,gfx942\n".into(),
        ),
        ("7_kernel_trace.csv", kernels.into()),
        ("7_hip_api_trace.csv", format!("{CALLS}{hip}")),
        ("7_rccl_api_trace.csv", format!("{CALLS}RCCL_API,ncclAllReduce,7,8,2,20,30\n")),
        ("7_memory_copy_trace.csv", format!("{COPIES}MEMORY_COPY,{UPLOAD},5,Agent 0,Agent 3,1,12,18\n")),
    ]
}

pub fn json() -> String {
    let mut document: Value = serde_json::from_str(&Recording::of(1).json(0)).unwrap();
    let record = |kind: u32, operation: u32, id: u32, start: u32, end: u32| {
        json!({"kind": kind, "operation": operation, "thread_id": 8, "correlation_id": {"internal": id},
            "start_timestamp": start, "end_timestamp": end, "src_agent_id": {"handle": 900},
            "dst_agent_id": {"handle": 903}, "bytes": 4096})
    };
    let process = &mut document["rocprofiler-sdk-tool"][0];
    let names =
        [json!(["hipMemcpy", "hipLaunchKernel"]), json!(["ncclAllReduce"]), json!(["MEMORY_COPY_NONE", UPLOAD])];
    process["strings"] = json!({"buffer_records": names.map(|operations| json!({"operations": operations}))});
    process["callback_records"] = json!({});
    let records = &mut process["buffer_records"];
    records["hip_api"] = json!([record(0, 0, 1, 10, 19), record(0, 1, 3, 22, 25)]);
    records["rccl_api"] = json!([record(1, 0, 2, 20, 30)]);
    records["memory_copy"] = json!([record(2, 1, 1, 12, 18)]);
    records["kernel_dispatch"][0]["correlation_id"] = json!({"internal": 3});
    records["kernel_dispatch"][0]["stream_id"] = json!({"handle": 5});
    document.to_string()
}

/// Of schema 3, or else of schema 4.
pub fn rocpd(is_schema_4: bool) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), Recording::of(1).rocpd(None)).unwrap();
    let database = rusqlite::Connection::open(file.path()).unwrap();
    let change = |sql: &str| database.execute_batch(&sql.replace("UUID", "0000_ab12")).unwrap();
    change(include_str!("rocpd_markers.sql"));
    change(include_str!("rocpd_events.sql"));
    if is_schema_4 {
        change(include_str!("rocpd_4.sql"));
        change(include_str!("rocpd_events_4.sql"));
    }
    std::fs::read(file.path()).unwrap()
}

/// After `change`.
pub fn rpd(change: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let sql = format!("PRAGMA synchronous = OFF; {} {change}", include_str!("rpd.sql"));
    rusqlite::Connection::open(file.path()).unwrap().execute_batch(&sql).unwrap();
    std::fs::read(file.path()).unwrap()
}
