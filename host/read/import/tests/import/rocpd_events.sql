-- Adds to rocpd_markers.sql a copy with its call, and a collective that launches the first dispatch on stream 5.
ALTER TABLE rocpd_kernel_dispatch_UUID ADD COLUMN stream_id INTEGER DEFAULT 5;
CREATE TABLE rocpd_memory_copy_UUID (
    id INTEGER PRIMARY KEY, start BIGINT, "end" BIGINT, name_id INTEGER, dst_agent_id INTEGER, src_agent_id INTEGER,
    size INTEGER, stream_id INTEGER, event_id INTEGER
);
INSERT INTO rocpd_string_UUID VALUES
    (20, 'hipMemcpy'), (21, 'RCCL_API'), (22, 'ncclAllReduce'), (23, 'MEMORY_COPY'), (24, 'MEMORY_COPY_HOST_TO_DEVICE');
INSERT INTO rocpd_event_UUID VALUES
    (1, 11, 1, 0, '{}'), (2, 21, 2, 0, '{}'), (3, 11, 3, 0, '{}'), (4, 23, 1, 0, '{}'), (501, 13, 3, 0, '{}');
INSERT INTO rocpd_region_UUID VALUES (1, 1, 10, 19, 20, 1), (2, 1, 20, 30, 22, 2), (3, 1, 22, 25, 12, 3);
INSERT INTO rocpd_memory_copy_UUID VALUES (1, 12, 18, 24, 13, 0, 4096, 5, 4);
