-- Schema 4, under the column names of schema 3.
SELECT {columns} FROM (
    SELECT dispatch.*, track.pid, track.agent_id, track.queue_id, track.stream_id,
        began.value AS start, ended.value AS "end"
    FROM "rocpd_kernel_dispatch{ending}" AS dispatch
    LEFT JOIN "rocpd_track{ending}" AS track ON track.id = dispatch.track_id
    LEFT JOIN "rocpd_timestamp{ending}" AS began ON began.id = dispatch.start_id
    LEFT JOIN "rocpd_timestamp{ending}" AS ended ON ended.id = dispatch.end_id
    WHERE dispatch.rowid BETWEEN ?1 AND ?2
)
