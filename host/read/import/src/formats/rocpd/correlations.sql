-- The column correlation_id holds the external id, which is another one.
SELECT dispatch.dispatch_id, event.stack_id
FROM "rocpd_kernel_dispatch{ending}" AS dispatch
JOIN "rocpd_event{ending}" AS event ON event.id = dispatch.event_id
