-- Schema 2.4.0 of the analysis database. In each table, the columns after "added" are rpc's own.

CREATE TABLE compute_metadata (
    id INTEGER PRIMARY KEY, compute_version TEXT, git_version TEXT, schema_version TEXT
);

CREATE TABLE compute_workload (
    workload_id INTEGER PRIMARY KEY, name TEXT, sub_name TEXT,
    sys_info_extdata JSON, roofline_bench_extdata JSON, profiling_config_extdata JSON, memory_chart_layout_extdata JSON,
    UNIQUE (name, sub_name)
);

CREATE TABLE compute_kernel (
    kernel_uuid INTEGER PRIMARY KEY, workload_id INTEGER NOT NULL REFERENCES compute_workload,
    kernel_name TEXT, short_name TEXT,
    -- added
    counted INTEGER, timed INTEGER, duration_ns_std_dev REAL, dispatch_count INTEGER, duration_ns_sum NUMERIC,
    duration_ns_min NUMERIC, duration_ns_max NUMERIC, duration_ns_median NUMERIC, duration_ns_mean REAL
);

CREATE TABLE compute_dispatch (
    dispatch_uuid INTEGER PRIMARY KEY, kernel_uuid INTEGER NOT NULL REFERENCES compute_kernel,
    dispatch_id INTEGER, gpu_id INTEGER, start_timestamp INTEGER, end_timestamp INTEGER,
    -- added
    process TEXT, rank INTEGER, grid_size INTEGER, workgroup_size INTEGER
);

CREATE TABLE compute_metric_definition (
    metric_uuid INTEGER PRIMARY KEY, workload_id INTEGER NOT NULL REFERENCES compute_workload,
    name TEXT, metric_id TEXT, description TEXT, table_name TEXT, sub_table_name TEXT, unit TEXT,
    -- added
    stable_name TEXT
);

CREATE TABLE compute_kernel_metric_value (
    value_uuid INTEGER PRIMARY KEY, metric_uuid INTEGER NOT NULL REFERENCES compute_metric_definition,
    kernel_uuid INTEGER NOT NULL REFERENCES compute_kernel, value_name TEXT, value REAL,
    -- added; column_metric is the stable name in a table with a row for each channel
    remark TEXT, column_metric TEXT, value_unit TEXT
);

CREATE TABLE compute_workload_metric_value (
    value_uuid INTEGER PRIMARY KEY, metric_uuid INTEGER NOT NULL REFERENCES compute_metric_definition,
    workload_id INTEGER NOT NULL REFERENCES compute_workload, value_name TEXT, value REAL,
    -- added; column_metric is the stable name in a table with a row for each channel
    remark TEXT, column_metric TEXT, value_unit TEXT
);

-- total_flops is in GFLOP/s, and the others are in FLOPs for each byte.
CREATE TABLE compute_kernel_roofline_data (
    roofline_uuid INTEGER PRIMARY KEY, kernel_uuid INTEGER NOT NULL REFERENCES compute_kernel, total_flops REAL,
    l0_cache_data REAL, l1_cache_data REAL, l2_cache_data REAL, hbm_cache_data REAL, lds_cache_data REAL
);

CREATE INDEX rpc_values_by_kernel ON compute_kernel_metric_value (kernel_uuid);

CREATE VIEW compute_kernel_view AS
SELECT kernel_uuid, workload_id, name AS workload_name, kernel_name, short_name, dispatch_count,
    duration_ns_sum, duration_ns_min, duration_ns_max, duration_ns_median, duration_ns_mean
FROM compute_kernel JOIN compute_workload USING (workload_id);

CREATE VIEW compute_kernel_metric_view AS
SELECT w.workload_id, w.name AS workload_name, kernel_uuid, kernel_name, metric_uuid, d.name AS metric_name, metric_id,
    description, table_name, sub_table_name, unit, value_uuid, value_name, value,
    coalesce(column_metric, stable_name) AS stable_name, remark, value_unit
FROM compute_kernel_metric_value
JOIN compute_kernel USING (kernel_uuid)
JOIN compute_metric_definition AS d USING (metric_uuid)
JOIN compute_workload AS w ON w.workload_id = d.workload_id;

CREATE VIEW compute_workload_metric_view AS
SELECT w.workload_id, w.name AS workload_name, metric_uuid, d.name AS metric_name, metric_id,
    description, table_name, sub_table_name, unit, value_uuid, value_name, value,
    coalesce(column_metric, stable_name) AS stable_name, remark, value_unit
FROM compute_workload_metric_value
JOIN compute_metric_definition AS d USING (metric_uuid)
JOIN compute_workload AS w ON w.workload_id = d.workload_id;
