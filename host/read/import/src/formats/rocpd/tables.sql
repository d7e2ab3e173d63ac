-- The ending of each recording's table names. Views are never read: they could run any query.
SELECT substr(name, length('rocpd_kernel_dispatch') + 1)
FROM sqlite_master
WHERE type = 'table' AND rootpage > 0 AND name GLOB 'rocpd_kernel_dispatch*'
