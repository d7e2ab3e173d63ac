-- The columns of rocpd's schema 3 that a reader needs, and those that it must leave alone.
CREATE TABLE rocpd_info_process_UUID (id INTEGER PRIMARY KEY, guid TEXT, pid INTEGER, command TEXT, environment JSONB);
CREATE TABLE rocpd_info_agent_UUID (
    id INTEGER PRIMARY KEY, type TEXT, absolute_index INTEGER, name TEXT, product_name TEXT, extdata JSONB
);
CREATE TABLE rocpd_info_kernel_symbol_UUID (
    id INTEGER PRIMARY KEY, kernel_name TEXT, display_name TEXT,
    arch_vgpr_count INTEGER, accum_vgpr_count INTEGER, sgpr_count INTEGER
);
CREATE TABLE rocpd_info_pmc_UUID (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE rocpd_pmc_event_UUID (id INTEGER PRIMARY KEY, event_id INTEGER, pmc_id INTEGER, value REAL);
CREATE TABLE rocpd_kernel_dispatch_UUID (
    id INTEGER PRIMARY KEY, pid INTEGER, agent_id INTEGER, kernel_id INTEGER, dispatch_id INTEGER, queue_id INTEGER,
    start BIGINT, "end" BIGINT, private_segment_size INTEGER, group_segment_size INTEGER,
    workgroup_size_x INTEGER, workgroup_size_y INTEGER, workgroup_size_z INTEGER,
    grid_size_x INTEGER, grid_size_y INTEGER, grid_size_z INTEGER, event_id INTEGER
);
CREATE VIEW rocpd_kernel_dispatch AS SELECT * FROM rocpd_kernel_dispatch_UUID;
