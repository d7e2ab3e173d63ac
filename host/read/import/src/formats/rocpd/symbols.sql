SELECT id, coalesce(nullif(display_name, ''), kernel_name), arch_vgpr_count, accum_vgpr_count, sgpr_count
FROM "rocpd_info_kernel_symbol{ending}"
