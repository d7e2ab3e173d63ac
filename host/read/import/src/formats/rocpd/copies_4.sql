-- The columns of copies.sql, from schema 4.
SELECT
    name.string,
    event.stack_id,
    began.value,
    ended.value,
    copy.src_agent_id,
    copy.dst_agent_id,
    track.stream_id,
    copy.size
FROM "rocpd_memory_copy{ending}" AS copy
LEFT JOIN "rocpd_event{ending}" AS event ON event.id = copy.event_id
LEFT JOIN "rocpd_string{ending}" AS name ON name.id = copy.name_id
LEFT JOIN "rocpd_track{ending}" AS track ON track.id = copy.track_id
LEFT JOIN "rocpd_timestamp{ending}" AS began ON began.id = copy.start_id
LEFT JOIN "rocpd_timestamp{ending}" AS ended ON ended.id = copy.end_id
