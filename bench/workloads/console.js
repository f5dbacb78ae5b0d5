export const CONSOLE_WORKLOADS = {};
