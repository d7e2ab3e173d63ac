SELECT 1 FROM "rocpd_event{ending}"
WHERE category_id IN (SELECT id FROM "rocpd_string{ending}" WHERE string GLOB 'MARKER_CORE*')
LIMIT 1
