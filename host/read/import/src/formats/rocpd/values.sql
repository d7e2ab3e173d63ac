SELECT event_id, pmc_id, value, {pass} FROM "rocpd_pmc_event{ending}" WHERE rowid BETWEEN ?1 AND ?2 AND {sample} IS NULL
