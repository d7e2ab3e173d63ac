iif(length(extdata) > 2 AND json_valid(extdata), json_extract(extdata, '$.replay_pass'), NULL)
