-- Follows rocpd_4.sql for the tables of rocpd_events.sql.
ALTER TABLE rocpd_track_UUID ADD COLUMN stream_id INTEGER DEFAULT 5;
INSERT INTO rocpd_timestamp_UUID VALUES (5001, 12), (6001, 18);
CREATE TABLE copies AS SELECT
    id, 5 AS track_id, 5001 AS start_id, 6001 AS end_id, name_id, dst_agent_id, src_agent_id, size, event_id
FROM rocpd_memory_copy_UUID;
DROP TABLE rocpd_memory_copy_UUID;
ALTER TABLE copies RENAME TO rocpd_memory_copy_UUID;
