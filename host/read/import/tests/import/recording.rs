//! One invented recording of two passes, and the text or bytes of it in every format.

use std::io::Write;

use rusqlite::{Connection, params};
use serde_json::json;

pub const SECRET: &str = "hunter2-not-for-output";
pub const KERNELS: [&str; 2] = ["void copy<float, 4>(float const*, float*)", "gemm"];
pub const PASSES: [[&str; 2]; 2] = [["SQ_WAVES", "GRBM_GUI_ACTIVE"], ["TCC_HIT_sum", "TCC_MISS_sum"]];
pub const SYSINFO: &str = "gpu_arch,cu_per_gpu,se_per_gpu,max_sclk,num_xcd\ngfx942,304,32,2100,8\n";
const LAUNCH: &str = "Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR";
const AGENTS: &str = "Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Num_Shader_Banks,Max_Engine_Clk_Fcompute,Num_Xcc,Name
0,0,CPU,64,0,0,1,EPYC
2,2,GPU,304,32,2100,8,gfx942
3,3,GPU,304,32,2100,8,gfx942
";

pub type Files = Vec<(String, Vec<u8>)>;

/// All run on node 2, the first GPU, in workgroups of 256 with 512 bytes of LDS, 16 of scratch, and 8, 4 and 32 registers.
#[derive(Debug, Clone, Copy)]
pub struct Launch {
    pub id: u64,
    pub kernel: usize,
    pub grid: u64,
    pub duration: u64,
}

impl Launch {
    pub fn value(&self, pass: usize, counter: usize) -> u64 {
        1000 * self.id + 100 * pass as u64 + 2 * counter as u64 + 10
    }

    fn times(&self, pass: usize) -> (u64, u64) {
        let start = 716_535_240_679_793 + 1_000_000_007 * pass as u64 + 100_003 * self.id;
        (start, start + self.duration)
    }

    /// Fills in a row, once for each counter if it names one. `{half}` is the value of one of two instances.
    fn fill(&self, row: &str, pass: usize) -> String {
        let (start, end) = self.times(pass);
        let mut row = format!("{row}\n").replace("{launch}", "{grid},256,512,16,8,4,32");
        for (name, value) in [("{id}", self.id), ("{grid}", self.grid), ("{start}", start), ("{end}", end)] {
            row = row.replace(name, &value.to_string());
        }
        row = row.replace("{name}", KERNELS[self.kernel]).replace("{kernel}", &(self.kernel + 7).to_string());
        let both = |pass| format!("{},{}", self.value(pass, 0), self.value(pass, 1));
        row = row.replace("{values}", &both(pass)).replace("{all}", &format!("{},{}", both(0), both(1)));
        let counters = PASSES[pass].iter().enumerate().take(if row.contains("{counter}") { 2 } else { 1 });
        let with_counter = |(index, name): (usize, &&str)| {
            let value = self.value(pass, index);
            row.replace("{counter}", name)
                .replace("{value}", &value.to_string())
                .replace("{half}", &(value / 2).to_string())
        };
        counters.map(with_counter).collect()
    }
}

pub struct Recording(pub Vec<Launch>);

impl Recording {
    pub fn of(count: u64) -> Self {
        Self(
            (1..=count)
                .map(|id| Launch {
                    id,
                    kernel: (id % 2) as usize,
                    grid: 1024 << (id % 3),
                    duration: 5000 + 10 * (id % 97),
                })
                .collect(),
        )
    }

    fn table(&self, header: &str, row: &str, pass: usize) -> String {
        let header = header.replace("{launch}", LAUNCH).replace("{values}", &PASSES[pass].join(","));
        let header = header.replace("{all}", &PASSES.concat().join(","));
        format!("{header}\n{}", self.0.iter().map(|launch| launch.fill(row, pass)).collect::<String>())
    }

    pub fn wide(&self) -> String {
        let header = "Dispatch_ID,GPU_ID,{launch},Wave_Size,Kernel_Name,{all},Start_Timestamp,End_Timestamp";
        self.table(header, "{id},0,{launch},64,\"{name} (.kd)\",{all},{start},{end}", 0)
    }

    pub fn long(&self, pass: usize) -> String {
        let header = "GPU_ID,Dispatch_ID,{launch},Kernel_Name,Start_Timestamp,End_Timestamp,Kernel_ID,Counter_Name,Counter_Value";
        self.table(header, "2,{id},{launch},\"{name}\",{start},{end},{kernel},{counter},{value}.0", pass)
    }

    pub fn trace(&self) -> String {
        let header = "Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Id,Kernel_Name,Start_Timestamp,End_Timestamp,\
            LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,\
            Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z";
        self.table(
            header,
            "\"KERNEL_DISPATCH\",\"Agent 2\",1,{id},{kernel},\"{name}\",{start},{end},512,16,8,4,32,16,4,4,1,{grid},1",
            0,
        )
    }

    pub fn json(&self, pass: usize) -> String {
        let dispatch = |launch: &Launch| {
            json!({"start_timestamp": launch.times(pass).0, "end_timestamp": launch.times(pass).1, "dispatch_info": {
                "agent_id": {"handle": 902}, "queue_id": {"handle": 1}, "kernel_id": launch.kernel + 7,
                "dispatch_id": launch.id, "private_segment_size": 16, "group_segment_size": 512,
                "workgroup_size": {"x": 16, "y": 4, "z": 4}, "grid_size": {"x": 1, "y": launch.grid, "z": 1}}})
        };
        let counted = |launch: &Launch| {
            let record =
                |index| json!({"counter_id": {"handle": index + 50}, "value": launch.value(pass, index) as f64 / 2.0});
            json!({"dispatch_data": dispatch(launch), "records": ([0, 1, 0, 1].map(record))})
        };
        let symbol = |index: usize| {
            json!({"kernel_id": index + 7, "kernel_name": "_Z.kd", "formatted_kernel_name": KERNELS[index],
                "arch_vgpr_count": 8, "accum_vgpr_count": 4, "sgpr_count": 32})
        };
        let counter = |index: usize| json!({"id": {"handle": index + 50}, "name": PASSES[pass][index]});
        format!(
            r#"{{"rocprofiler-sdk-tool": [{{"metadata": {}, "agents": {}, "counters": {}, "kernel_symbols": {},
            "callback_records": {{"counter_collection": {}}}, "buffer_records": {{"kernel_dispatch": {}}}}}]}}"#,
            json!({"pid": 40 + pass, "command": ["app", SECRET]}),
            json!([{"id": {"handle": 900}, "node_id": 0, "name": "EPYC"}, gpu(3), gpu(2)]),
            json!([0, 1].map(counter)),
            json!([0, 1].map(symbol)),
            json!(self.0.iter().map(counted).collect::<Vec<_>>()),
            json!(self.0.iter().map(dispatch).collect::<Vec<_>>()),
        )
    }

    /// With the counters of a pass, or as a plain trace.
    pub fn rocpd(&self, counted: Option<usize>) -> Vec<u8> {
        let (file, pass) = (tempfile::NamedTempFile::new().unwrap(), counted.unwrap_or(0));
        let database = Connection::open(file.path()).unwrap();
        let named = |sql: &str| sql.replace("UUID", "0000_ab12");
        database
            .execute_batch(&named(&format!("PRAGMA synchronous = OFF; BEGIN; {}", include_str!("rocpd.sql"))))
            .unwrap();
        let insert = |table: &str, values: &[&dyn rusqlite::ToSql]| {
            let sql = format!("INSERT INTO rocpd_{table}_UUID VALUES ({})", vec!["?"; values.len()].join(","));
            database.execute(&named(&sql), values).unwrap();
        };
        let environment = json!({"HF_TOKEN": SECRET}).to_string();
        insert("info_process", params![1, format!("guid-{pass}"), 40 + pass as i64, SECRET, environment]);
        insert("info_agent", params![0, "CPU", 0, "EPYC", "EPYC", "{}"]);
        for node in [2, 3] {
            insert("info_agent", params![node + 10, "GPU", node, "gfx942", "", gpu(node).to_string()]);
        }
        for index in 0..2 {
            insert("info_kernel_symbol", params![index as i64 + 7, "_Z.kd", KERNELS[index], 8, 4, 32]);
            insert("info_pmc", params![index as i64 + 50, PASSES[pass][index]]);
        }
        for launch in &self.0 {
            let (start, end) = launch.times(pass);
            let [id, kernel, grid, start, end] =
                [launch.id, launch.kernel as u64 + 7, launch.grid, start, end].map(u64::cast_signed);
            insert(
                "kernel_dispatch",
                params![id, 1, 12, kernel, id, 1, start, end, 16, 512, 16, 4, 4, 1, grid, 1, id + 500],
            );
            for index in [0, 0, 1, 1].into_iter().filter(|_| counted.is_some()) {
                insert(
                    "pmc_event",
                    params![None::<i64>, id + 500, index as i64 + 50, launch.value(pass, index) as f64 / 2.0],
                );
            }
        }
        database.execute_batch("COMMIT").unwrap();
        std::fs::read(file.path()).unwrap()
    }

    fn per_process(&self, pass: usize) -> Files {
        let dispatch = "dispatch_id,gpu_id,kernel_id,grid_size,workgroup_size,lds_per_workgroup,scratch_per_workitem,\
            start_timestamp,end_timestamp,correlation_id";
        // The two instances of a counter are far apart.
        let instance = self.table("dispatch_id,counter_id,counter_name,counter_value", "{id},9,{counter},{half}", pass);
        let symbols = "kernel_id,kernel_name,kernel_short_name,arch_vgpr,accum_vgpr,sgpr";
        let tables = [
            ("counters", format!("{instance}{}", without_header(&instance))),
            ("dispatch", self.table(dispatch, "{id},2,{kernel},{grid},256,512,16,{start},{end},{id}", pass)),
            ("kernel_symbols", format!("{symbols}\n7,\"{}.kd\",a,8,4,32\n8,{}.kd,b,8,4,32\n", KERNELS[0], KERNELS[1])),
            ("agents", "node_id,logical_node_id,name,product_name\n3,3,gfx942,MI300X\n2,2,gfx942,MI300X\n".to_owned()),
        ];
        tables.map(|(kind, text)| (format!("{kind}_pmc_perf_{pass}_{}.csv.gz", 90 - pass), gzip(text))).into()
    }

    /// Each format's name, and the files of a folder in it.
    pub fn in_every_format(&self) -> Vec<(&'static str, Files)> {
        let file = |name: &str, content: &dyn AsRef<[u8]>| vec![(name.to_owned(), content.as_ref().to_vec())];
        let each_pass = |files: &dyn Fn(usize) -> Files| [files(0), files(1)].concat();
        let workload = |files: Files| [files, file("sysinfo.csv", &SYSINFO)].concat();
        let first = "Index,KernelName,gpu-id,grd,wgr,lds,scr,arch_vgpr,accum_vgpr,sgpr,obj,{all},BeginNs,EndNs";
        let first = self.table(first, "{id},\"{name}.kd\",0,{launch},0x7f00,{all},{start},{end}", 0);
        let unjoined = |pass| {
            let header = "Dispatch_ID,GPU_ID,PID,{launch},Kernel_Name,Start_Timestamp,End_Timestamp,{values}";
            self.table(
                header,
                &format!("{{id}},0,4{pass},{{launch}},\"{{name}} [clone .kd]\",{{start}},{{end}},{{values}}"),
                pass,
            )
        };
        let collection = |pass| {
            let header = "Dispatch_Id,Agent_Id,Process_Id,Grid_Size,Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count,\
                Accum_VGPR_Count,SGPR_Count,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp";
            let row = format!(
                "{{id}},\"Agent 2\",4{pass},{{launch}},\"{{name}}\",\"{{counter}}\",{{value}}.000000,{{start}},{{end}}"
            );
            let name = |domain| format!("pmc_{}/host/4{pass}_{domain}.csv", pass + 1);
            [file(&name("counter_collection"), &self.table(header, &row, pass)), file(&name("agent_info"), &AGENTS)]
                .concat()
        };
        vec![
            ("wide", workload(file("pmc_perf.csv", &self.wide()))),
            ("Omniperf 1", workload(file("pmc_perf.csv", &first))),
            ("unjoined", workload(each_pass(&|pass| file(&format!("pmc_perf_{pass}.csv"), &unjoined(pass))))),
            ("long", workload(file("pmc_perf.csv", &(self.long(0) + without_header(&self.long(1)))))),
            ("results", workload(each_pass(&|pass| file(&format!("results_pmc_perf_{pass}.csv"), &self.long(pass))))),
            (
                "gzipped",
                workload(each_pass(&|pass| file(&format!("results_pmc_perf_{pass}.csv.gz"), &gzip(self.long(pass))))),
            ),
            ("per process", workload(each_pass(&|pass| self.per_process(pass)))),
            (
                "workload of rocpd",
                workload(each_pass(&|pass| file(&format!("pmc_perf_{pass}_4{pass}.db"), &self.rocpd(Some(pass))))),
            ),
            ("rocprofv3 CSV", each_pass(&collection)),
            ("rocprofv3 JSON", each_pass(&|pass| file(&format!("4{pass}_results.json.gz"), &gzip(self.json(pass))))),
            ("rocprofv3 rocpd", each_pass(&|pass| file(&format!("host/4{pass}_results.db"), &self.rocpd(Some(pass))))),
        ]
    }
}

fn gpu(node: i64) -> serde_json::Value {
    json!({"id": {"handle": 900 + node}, "node_id": node, "name": "gfx942", "cu_count": 304, "num_shader_banks": 32,
        "max_engine_clk_fcompute": 2100, "num_xcc": 8})
}

pub fn without_header(table: &str) -> &str {
    table.split_once('\n').unwrap().1
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}
