export const PRUNE_WORKLOADS = {};
