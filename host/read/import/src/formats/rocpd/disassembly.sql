SELECT code_object_id, code_object_offset, instruction, comment FROM "rocpd_disassembly_data{ending}"
