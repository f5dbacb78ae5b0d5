import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 45_000;

/** Resolves with the first truthy value of `probe`. */
export async function eventually(probe) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (Date.now() < deadline) {
    const value = await probe();
    if (value) return value;
    await sleep(10);
  }
  throw new Error(`Never came true: ${probe}`);
}
