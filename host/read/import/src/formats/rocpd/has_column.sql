-- Fails if the table lacks the column.
SELECT {column} FROM "{table}{ending}" LIMIT 0
