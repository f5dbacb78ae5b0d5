export const BACKUP_WORKLOADS = {};
