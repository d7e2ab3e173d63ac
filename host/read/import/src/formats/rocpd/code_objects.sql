SELECT id, uri, agent_id, load_base, load_size FROM "rocpd_info_code_object{ending}"
