SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name = ?1
