SELECT sum(COLUMNS('^(SQC?|T[AD]|TC[ACP]|SPI|CP[CF]|GRBM)_.*$')) FROM read_csv($1)
