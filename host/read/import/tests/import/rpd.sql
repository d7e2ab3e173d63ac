-- The columns of rpd's schema 2 that a reader needs. A range holds a copy, a fill and two launches.
CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, string TEXT);
CREATE TABLE rocpd_api (id INTEGER PRIMARY KEY, pid, tid, start, "end", apiName_id, args_id);
CREATE TABLE rocpd_op (id INTEGER PRIMARY KEY, gpuId, queueId, start, "end", description_id, opType_id);
CREATE TABLE rocpd_api_ops (id INTEGER PRIMARY KEY, api_id, op_id);
CREATE TABLE rocpd_copyapi (api_ptr_id INTEGER PRIMARY KEY, size);
CREATE TABLE rocpd_kernelapi (api_ptr_id INTEGER PRIMARY KEY, gridX, gridY, gridZ, workgroupX, workgroupY, workgroupZ);
INSERT INTO rocpd_string VALUES
    (1, ''), (2, 'UserMarker'), (3, 'solve'), (4, 'hipMemcpy'), (5, 'hipLaunchKernel'), (6, 'hipExtModuleLaunchKernel'),
    (7, 'hcc_activity_callback'), (10, 'CopyHostToDevice'), (11, 'KernelExecution'), (12, 'FillBuffer'), (13, 'Marker'),
    (20, 'saxpy'), (21, 'gemm');
INSERT INTO rocpd_api VALUES
    (1, 7, 7, 100, 190, 4, 1), (2, 7, 7, 200, 210, 5, 1), (3, 7, 7, 220, 230, 6, 1), (4, 7, 7, 90, 300, 2, 3),
    (5, 7, 8, 900, 910, 7, 1);
INSERT INTO rocpd_op VALUES
    (1, 2, 0, 110, 180, 1, 10), (2, 2, 0, 400, 450, 21, 11), (3, 2, 0, 300, 320, 20, 11), (4, 2, 0, 500, 505, 1, 12),
    (5, 2, 0, 600, 601, 1, 13);
INSERT INTO rocpd_api_ops VALUES (1, 1, 1), (2, 3, 2), (3, 2, 3);
INSERT INTO rocpd_copyapi VALUES (1, 4096);
INSERT INTO rocpd_kernelapi VALUES (2, 4, 2, 1, 64, 1, 1), (3, 1024, 1, 1, 256, 1, 1);
