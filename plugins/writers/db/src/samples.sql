-- The PC sampling tables of schema 2.4.0. In each table, the columns after "added" are rpc's own.

CREATE TABLE compute_code_object_store (
    code_object_uuid INTEGER PRIMARY KEY, workload_id INTEGER NOT NULL REFERENCES compute_workload,
    pid INTEGER, code_object_id INTEGER, load_base INTEGER
);

-- The code that a kernel ran in one code object.
CREATE TABLE compute_kernel_symbol (
    kernel_symbol_uuid INTEGER PRIMARY KEY, code_object_uuid INTEGER NOT NULL REFERENCES compute_code_object_store,
    kernel_uuid INTEGER NOT NULL REFERENCES compute_kernel, code_object_offset INTEGER
);

CREATE TABLE compute_instruction_type_lookup (instruction_type_lookup_uuid INTEGER PRIMARY KEY, text TEXT UNIQUE);

CREATE TABLE compute_instruction_line (
    instruction_uuid INTEGER PRIMARY KEY, kernel_symbol_uuid INTEGER NOT NULL REFERENCES compute_kernel_symbol,
    instruction_type_uuid INTEGER REFERENCES compute_instruction_type_lookup,
    code_object_offset INTEGER, instruction TEXT
);

CREATE TABLE compute_source_file (
    source_file_uuid INTEGER PRIMARY KEY, workload_id INTEGER NOT NULL REFERENCES compute_workload,
    file_path TEXT, md5_checksum TEXT
);

CREATE TABLE compute_source_line (
    source_line_uuid INTEGER PRIMARY KEY, source_file_uuid INTEGER NOT NULL REFERENCES compute_source_file,
    line_number INTEGER, content TEXT
);

-- Frame 0 is the innermost.
CREATE TABLE compute_instruction_source_line (
    instruction_source_line_uuid INTEGER PRIMARY KEY,
    instruction_uuid INTEGER NOT NULL REFERENCES compute_instruction_line,
    source_line_uuid INTEGER NOT NULL REFERENCES compute_source_line, frame_index INTEGER,
    UNIQUE (instruction_uuid, frame_index)
);

CREATE TABLE compute_pc_sample_state (
    pc_sample_state_uuid INTEGER PRIMARY KEY, instruction_uuid INTEGER NOT NULL REFERENCES compute_instruction_line,
    total_count INTEGER, issue_count INTEGER, stall_count INTEGER, active_thread_percent REAL,
    wave_occupancy_percent REAL, dispatch_uuid INTEGER REFERENCES compute_dispatch,
    -- added
    remark TEXT
);

CREATE TABLE compute_pc_sample_stall_reason_lookup (
    pc_sample_stall_reason_lookup_uuid INTEGER PRIMARY KEY, text TEXT UNIQUE
);

CREATE TABLE compute_pc_sample_stall_reason (
    pc_sample_stall_reason_uuid INTEGER PRIMARY KEY,
    pc_sample_state_uuid INTEGER NOT NULL REFERENCES compute_pc_sample_state,
    pc_sample_stall_reason_lookup_uuid INTEGER NOT NULL REFERENCES compute_pc_sample_stall_reason_lookup, count INTEGER
);

CREATE TABLE compute_instruction_sample_lookup (instruction_sample_lookup_uuid INTEGER PRIMARY KEY, text TEXT UNIQUE);

-- The instruction types that the hardware reported with an instruction's samples.
CREATE TABLE compute_instruction_sample (
    instruction_sample_uuid INTEGER PRIMARY KEY, pc_sample_state_uuid INTEGER NOT NULL REFERENCES compute_pc_sample_state,
    instruction_sample_lookup_uuid INTEGER NOT NULL REFERENCES compute_instruction_sample_lookup, count INTEGER
);

CREATE INDEX rpc_stalls_by_state ON compute_pc_sample_stall_reason (pc_sample_state_uuid);

CREATE VIEW compute_pc_sampling_summary_view AS
SELECT object.workload_id, pid, code_object_id, kernel_uuid, kernel_name, line.code_object_offset AS "offset",
    instruction, kind.text AS instruction_type,
    (
        SELECT group_concat(place, ' -> ') FROM (
            SELECT file_path || ':' || coalesce(line_number, '?') AS place
            FROM compute_instruction_source_line AS frame
            JOIN compute_source_line USING (source_line_uuid)
            JOIN compute_source_file USING (source_file_uuid)
            WHERE frame.instruction_uuid = line.instruction_uuid ORDER BY frame_index
        )
    ) AS source,
    total_count AS count, issue_count, stall_count, wave_occupancy_percent, active_thread_percent,
    CASE WHEN stall_count IS NOT NULL THEN (
        SELECT json_group_object(text, stall.count)
        FROM compute_pc_sample_stall_reason AS stall
        JOIN compute_pc_sample_stall_reason_lookup USING (pc_sample_stall_reason_lookup_uuid)
        WHERE stall.pc_sample_state_uuid = state.pc_sample_state_uuid
    ) END AS stall_reason,
    remark
FROM compute_pc_sample_state AS state
JOIN compute_instruction_line AS line USING (instruction_uuid)
JOIN compute_kernel_symbol USING (kernel_symbol_uuid)
JOIN compute_code_object_store AS object USING (code_object_uuid)
JOIN compute_kernel USING (kernel_uuid)
LEFT JOIN compute_instruction_type_lookup AS kind ON instruction_type_lookup_uuid = instruction_type_uuid;

CREATE VIEW compute_source_lines_view AS
SELECT workload_id, file_path, md5_checksum, line_number, content
FROM compute_source_line JOIN compute_source_file USING (source_file_uuid);
