SELECT 1 FROM "rocpd_event{ending}"
WHERE category_id IN (SELECT id FROM "rocpd_info_category{ending}" WHERE name GLOB 'MARKER_CORE*')
LIMIT 1
