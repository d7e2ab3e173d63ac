SELECT CAST(value AS TEXT) FROM "rocpd_metadata{ending}" WHERE tag = 'schema_version'
