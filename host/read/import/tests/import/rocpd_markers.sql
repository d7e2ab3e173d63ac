-- The tables of rocpd's schema 3 that hold marker ranges.
CREATE TABLE rocpd_string_UUID (id INTEGER PRIMARY KEY, string TEXT);
CREATE TABLE rocpd_info_thread_UUID (id INTEGER PRIMARY KEY, tid INTEGER);
CREATE TABLE rocpd_event_UUID (
    id INTEGER PRIMARY KEY, category_id INTEGER, stack_id INTEGER, correlation_id INTEGER, extdata JSONB
);
CREATE TABLE rocpd_region_UUID (
    id INTEGER PRIMARY KEY, tid INTEGER, start BIGINT, "end" BIGINT, name_id INTEGER, event_id INTEGER
);
INSERT INTO rocpd_info_thread_UUID VALUES (1, 8);
INSERT INTO rocpd_string_UUID VALUES
    (0, 'roctxMarkA'), (1, 'roctxThreadRangeA'), (2, 'roctxProcessRangeA'),
    (10, 'MARKER_CORE_RANGE_API'), (11, 'HIP_RUNTIME_API'), (12, 'hipLaunchKernel'), (13, 'KERNEL_DISPATCH');
