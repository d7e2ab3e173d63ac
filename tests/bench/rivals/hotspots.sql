SELECT sum(End_Timestamp - Start_Timestamp) AS total, count(*), Kernel_Name
FROM read_csv($1)
GROUP BY Kernel_Name
ORDER BY total DESC
