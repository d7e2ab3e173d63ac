-- The columns of regions.sql, from schema 4.
SELECT
    event.stack_id,
    coalesce(thread.tid, track.tid),
    began.value,
    ended.value,
    name.string,
    category.name,
    coalesce(iif(json_valid(event.extdata), json_extract(event.extdata, '$.message'), NULL), name.string)
FROM "rocpd_region{ending}" AS region
CROSS JOIN "rocpd_event{ending}" AS event ON event.id = region.event_id
LEFT JOIN "rocpd_string{ending}" AS name ON name.id = region.name_id
LEFT JOIN "rocpd_info_category{ending}" AS category ON category.id = event.category_id
LEFT JOIN "rocpd_track{ending}" AS track ON track.id = region.track_id
LEFT JOIN "rocpd_info_thread{ending}" AS thread ON thread.id = track.tid
LEFT JOIN "rocpd_timestamp{ending}" AS began ON began.id = region.start_id
LEFT JOIN "rocpd_timestamp{ending}" AS ended ON ended.id = region.end_id
WHERE region.rowid BETWEEN ?1 AND ?2
