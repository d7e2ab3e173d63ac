-- What --compact changes. A value has its remark's id, and the views give the text, so their columns stay the same.

CREATE TABLE compute_remark (remark_id INTEGER PRIMARY KEY, remark TEXT);

ALTER TABLE compute_kernel_metric_value ADD COLUMN remark_id INTEGER REFERENCES compute_remark;
ALTER TABLE compute_workload_metric_value ADD COLUMN remark_id INTEGER REFERENCES compute_remark;

DROP VIEW compute_kernel_metric_view;
CREATE VIEW compute_kernel_metric_view AS
SELECT w.workload_id, w.name AS workload_name, kernel_uuid, kernel_name, metric_uuid, d.name AS metric_name, metric_id,
    description, table_name, sub_table_name, unit, value_uuid, value_name, value,
    coalesce(column_metric, stable_name) AS stable_name, r.remark AS remark, value_unit
FROM compute_kernel_metric_value
JOIN compute_kernel USING (kernel_uuid)
JOIN compute_metric_definition AS d USING (metric_uuid)
JOIN compute_workload AS w ON w.workload_id = d.workload_id
LEFT JOIN compute_remark AS r USING (remark_id);

DROP VIEW compute_workload_metric_view;
CREATE VIEW compute_workload_metric_view AS
SELECT w.workload_id, w.name AS workload_name, metric_uuid, d.name AS metric_name, metric_id,
    description, table_name, sub_table_name, unit, value_uuid, value_name, value,
    coalesce(column_metric, stable_name) AS stable_name, r.remark AS remark, value_unit
FROM compute_workload_metric_value
JOIN compute_metric_definition AS d USING (metric_uuid)
JOIN compute_workload AS w ON w.workload_id = d.workload_id
LEFT JOIN compute_remark AS r USING (remark_id);
