SELECT id, name FROM "rocpd_info_pmc{ending}"
