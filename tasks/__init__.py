"""Background work: claim a job, call mlcore, store the result."""
