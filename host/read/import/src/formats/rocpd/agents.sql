SELECT id, absolute_index, name, product_name, extdata FROM "rocpd_info_agent{ending}" WHERE type = 'GPU'
