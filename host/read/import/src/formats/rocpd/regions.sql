-- Ranges and the runtime's calls. A range's text is its event's message, or else its name.
SELECT
    event.stack_id,
    coalesce(thread.tid, region.tid),
    region.start,
    region."end",
    name.string,
    category.string,
    coalesce(iif(json_valid(event.extdata), json_extract(event.extdata, '$.message'), NULL), name.string)
FROM "rocpd_region{ending}" AS region
CROSS JOIN "rocpd_event{ending}" AS event ON event.id = region.event_id
LEFT JOIN "rocpd_string{ending}" AS name ON name.id = region.name_id
LEFT JOIN "rocpd_string{ending}" AS category ON category.id = event.category_id
LEFT JOIN "rocpd_info_thread{ending}" AS thread ON thread.id = region.tid
WHERE region.rowid BETWEEN ?1 AND ?2
