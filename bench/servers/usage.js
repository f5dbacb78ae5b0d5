import { existsSync, readdirSync, readFileSync } from "node:fs";

// Without /proc every reading is NaN, which the report leaves blank.
const HAS_PROC = existsSync("/proc/self/stat");
const MICROS_PER_TICK = 10_000;

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return ""; // The process has ended.
  }
}

function stat(pid) {
  const fields = read(pid, "stat").split(") ").at(-1).split(" ").map(Number);
  // User and system time, of the process and of the children that it has waited for.
  const ticks = fields[11] + fields[12] + fields[13] + fields[14];
  return { pid: Number(pid), parent: fields[1], micros: ticks * MICROS_PER_TICK };
}

export const parentOf = (pid) => stat(pid).parent;

/** The CPU time so far of some processes and their children, in microseconds. */
export function cpuMicros(pids) {
  if (!HAS_PROC) return NaN;
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map(stat)
    .filter(({ pid, parent }) => pids.includes(pid) || pids.includes(parent))
    .reduce((sum, { micros }) => sum + micros, 0);
}

const megabytes = (pid, field) =>
  (new RegExp(`${field}:\\s+(\\d+)`).exec(read(pid, "status"))?.[1] * 1024) / 1e6;

export const residentMb = (pid) => megabytes(pid, "VmRSS");
export const peakResidentMb = (pid) => megabytes(pid, "VmHWM");
