SELECT id, pid, guid FROM "rocpd_info_process{ending}"
