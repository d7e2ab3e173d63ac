SELECT 1 FROM sqlite_master WHERE type = 'table' AND name GLOB 'rocpd_region*' LIMIT 1
