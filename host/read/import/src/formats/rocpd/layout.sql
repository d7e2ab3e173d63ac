-- A table's first page and its columns, unless one of them is computed. A key's value is not stored in its row.
SELECT tables.rootpage, iif(columns.pk, '', lower(columns.name))
FROM sqlite_master AS tables, pragma_table_xinfo(tables.name) AS columns
WHERE tables.type = 'table' AND tables.name = ?1
    AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden)
ORDER BY columns.cid
