-- Fails in a schema whose values lack the column.
SELECT {column} FROM "rocpd_pmc_event{ending}" LIMIT 0
