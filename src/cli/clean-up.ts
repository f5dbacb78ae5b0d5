import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Cleans up once: after the work, or on a signal such as Ctrl-C, which then ends the process. */
export async function withCleanUp<Value>(
  work: () => Promise<Value>,
  cleanUp: () => Promise<void>,
): Promise<Value> {
  let cleaning: Promise<void> | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    void (cleaning ??= cleanUp()).finally(() => process.exit(128 + constants.signals[signal]));
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work();
  } finally {
    await (cleaning ??= cleanUp());
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
