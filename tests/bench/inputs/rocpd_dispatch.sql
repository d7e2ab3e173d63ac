INSERT INTO rocpd_kernel_dispatch_0 (id, dispatch_id, event_id, kernel_id, start, "end", grid_size_x)
VALUES (?1, ?1, ?1, ?2, ?3, ?4, ?5)
