SELECT code_object_id, code_object_offset, dispatch_id, exec_mask, wave_issued, inst_type, stall_reason, wave_count
FROM "rocpd_gpu_pc_sample{ending}" WHERE rowid BETWEEN ?1 AND ?2
