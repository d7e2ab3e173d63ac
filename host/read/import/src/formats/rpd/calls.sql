-- The host's calls and ranges. A range's text is in its arguments, which schema 3 keeps in a table of their own.
SELECT
    api.id,
    api.pid,
    api.tid,
    api.start,
    api."end",
    name.string,
    iif(name.string = 'UserMarker', (SELECT string FROM {arguments} WHERE id = api.args_id), NULL)
FROM rocpd_api AS api
LEFT JOIN rocpd_string AS name ON name.id = api.apiName_id
