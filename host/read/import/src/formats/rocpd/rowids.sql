SELECT (SELECT min(rowid) FROM "{table}{ending}"), (SELECT max(rowid) FROM "{table}{ending}")
