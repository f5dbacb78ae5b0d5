export const POOL_WORKLOADS = {};
