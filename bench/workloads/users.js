export const USER_WORKLOADS = {};
