SELECT {columns} FROM "rocpd_kernel_dispatch{ending}" WHERE rowid BETWEEN ?1 AND ?2
