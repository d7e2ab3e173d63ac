-- The GPUs' work, each with the call that caused it and the sizes that were passed to that.
SELECT
    op.gpuId,
    op.queueId,
    op.start,
    op."end",
    type.string,
    description.string,
    cause.api_id,
    copy.size,
    kernel.gridX,
    kernel.gridY,
    kernel.gridZ,
    kernel.workgroupX,
    kernel.workgroupY,
    kernel.workgroupZ
FROM rocpd_op AS op
LEFT JOIN rocpd_string AS type ON type.id = op.opType_id
LEFT JOIN rocpd_string AS description ON description.id = op.description_id
LEFT JOIN (SELECT op_id, min(api_id) AS api_id FROM rocpd_api_ops GROUP BY op_id) AS cause ON cause.op_id = op.id
LEFT JOIN rocpd_copyapi AS copy ON copy.api_ptr_id = cause.api_id
LEFT JOIN rocpd_kernelapi AS kernel ON kernel.api_ptr_id = cause.api_id
