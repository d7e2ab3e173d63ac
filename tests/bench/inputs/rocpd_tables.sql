-- What a kernel trace fills of rocpd's schema 3. Dispatches have every column, so that their rows are of real size.
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE rocpd_info_process_0 (id INTEGER PRIMARY KEY, guid TEXT, pid INTEGER);
CREATE TABLE rocpd_info_agent_0 (
    id INTEGER PRIMARY KEY, type TEXT, absolute_index INTEGER, name TEXT, product_name TEXT, extdata JSONB
);
CREATE TABLE rocpd_info_kernel_symbol_0 (
    id INTEGER PRIMARY KEY, kernel_name TEXT, display_name TEXT,
    arch_vgpr_count INTEGER DEFAULT 32, accum_vgpr_count INTEGER DEFAULT 0, sgpr_count INTEGER DEFAULT 48
);
CREATE TABLE rocpd_pmc_event_0 (id INTEGER PRIMARY KEY, event_id INTEGER, pmc_id INTEGER, value REAL);
CREATE TABLE rocpd_kernel_dispatch_0 (
    id INTEGER PRIMARY KEY, guid TEXT DEFAULT '00000000-0000-7000-8000-000000000000', nid INTEGER DEFAULT 2000000000,
    pid INTEGER DEFAULT 1234, tid INTEGER DEFAULT 1234, agent_id INTEGER DEFAULT 2, kernel_id INTEGER,
    dispatch_id INTEGER, queue_id INTEGER DEFAULT 1, stream_id INTEGER DEFAULT 0, start BIGINT, "end" BIGINT,
    private_segment_size INTEGER DEFAULT 0, group_segment_size INTEGER DEFAULT 0,
    workgroup_size_x INTEGER DEFAULT 256, workgroup_size_y INTEGER DEFAULT 1, workgroup_size_z INTEGER DEFAULT 1,
    grid_size_x INTEGER, grid_size_y INTEGER DEFAULT 1, grid_size_z INTEGER DEFAULT 1,
    region_name_id INTEGER DEFAULT 1, event_id INTEGER, extdata JSONB DEFAULT '{}'
);
INSERT INTO rocpd_info_process_0 VALUES (1234, '00000000-0000-7000-8000-000000000000', 1234);
INSERT INTO rocpd_info_agent_0 VALUES (2, 'GPU', 2, 'gfx942', 'AMD Instinct MI300X', '{}');
