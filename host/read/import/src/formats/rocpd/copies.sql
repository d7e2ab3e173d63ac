SELECT
    name.string,
    event.stack_id,
    copy.start,
    copy."end",
    copy.src_agent_id,
    copy.dst_agent_id,
    copy.stream_id,
    copy.size
FROM "rocpd_memory_copy{ending}" AS copy
LEFT JOIN "rocpd_event{ending}" AS event ON event.id = copy.event_id
LEFT JOIN "rocpd_string{ending}" AS name ON name.id = copy.name_id
