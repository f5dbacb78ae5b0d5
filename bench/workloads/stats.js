export const STATS_WORKLOADS = {};
