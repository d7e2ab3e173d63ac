-- Turns a database of schema 3, with marker ranges, into one of schema 4.0.
CREATE TABLE rocpd_metadata_UUID AS SELECT 'schema_version' AS tag, '4.0.0' AS value;
CREATE TABLE rocpd_info_category_UUID AS SELECT id + 100 AS id, string AS name FROM rocpd_string_UUID;
UPDATE rocpd_event_UUID SET category_id = category_id + 100;
CREATE TABLE rocpd_track_UUID (id INTEGER PRIMARY KEY, pid, tid, agent_id, queue_id);
INSERT INTO rocpd_track_UUID VALUES (5, 1, NULL, 12, 1), (6, 1, 1, NULL, NULL);
CREATE TABLE rocpd_timestamp_UUID (id INTEGER PRIMARY KEY, value BIGINT);
INSERT INTO rocpd_timestamp_UUID
SELECT 1000 + id, start FROM rocpd_kernel_dispatch_UUID UNION SELECT 2000 + id, "end" FROM rocpd_kernel_dispatch_UUID
UNION SELECT 3000 + id, start FROM rocpd_region_UUID UNION SELECT 4000 + id, "end" FROM rocpd_region_UUID;

DROP VIEW rocpd_kernel_dispatch;
CREATE TABLE dispatches AS SELECT
    id, 5 AS track_id, kernel_id, dispatch_id, 1000 + id AS start_id, 2000 + id AS end_id,
    private_segment_size, group_segment_size, workgroup_size_x, workgroup_size_y, workgroup_size_z,
    grid_size_x, grid_size_y, grid_size_z, event_id
FROM rocpd_kernel_dispatch_UUID;
DROP TABLE rocpd_kernel_dispatch_UUID;
ALTER TABLE dispatches RENAME TO rocpd_kernel_dispatch_UUID;
CREATE TABLE regions AS
SELECT id, 6 AS track_id, name_id, 3000 + id AS start_id, 4000 + id AS end_id, event_id FROM rocpd_region_UUID;
DROP TABLE rocpd_region_UUID;
ALTER TABLE regions RENAME TO rocpd_region_UUID;
