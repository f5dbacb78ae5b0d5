import { once } from "node:events";
import { relative } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker, type ResourceLimits } from "node:worker_threads";
import { OperatorError } from "../domain/fault.ts";
import type { StartReport } from "./serve-thread.ts";

export const V8_FLAGS = [
  // On two cores a collection would wait for its helper threads, which costs 4%.
  "--no-parallel-scavenge",
  // V8 would take a batch's objects for long-lived ones, which doubles the time of a collection.
  "--no-allocation-site-pretenuring",
];
/** By default, a request that waits for its batch is copied by two collections: a tenth of the time. */
export const YOUNG_GENERATION_MB = 192;

/** Sets V8 up for a rush, and gives the sizes of the service's heap, which only a new thread can choose. */
function tuneHeap(): ResourceLimits {
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
  // eslint-disable-next-line no-restricted-properties -- config.ts would load zod in this thread too.
  if (process.env.DATABASE_URL?.trim()) {
    return { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB, maxOldGenerationSizeMb: 1024 };
  }
  // The embedded database is in this process and is what limits the rate, so memory comes first.
  setFlagsFromString("--heap-growing-percent=20");
  return { maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 1024 };
}

export async function serve(): Promise<void> {
  const resourceLimits = tuneHeap();
  const thread = new Worker(new URL("./serve-thread.js", import.meta.url), { resourceLimits });
  let serving = false;
  // A terminal and npm each pass on the same Ctrl-C, so a second signal is not an order to hurry.
  const onSignal = (signal: string): void =>
    serving ? thread.postMessage(signal) : process.exit(1);
  process.on("SIGTERM", onSignal).on("SIGINT", onSignal);

  const [report] = (await once(thread, "message")) as [StartReport];
  if ("failure" in report) throw new OperatorError(report.failure);
  serving = true;
  const { url, madeKey } = report;
  if (madeKey) console.error(welcome(url, relative(".", madeKey.file), madeKey.text));
  [process.exitCode] = (await once(thread, "exit")) as [number];
}

/** The key itself goes only to a terminal: anywhere else is likely to be a log. */
function welcome(url: string, keyFile: string, key: string): string {
  const shownKey = process.stderr.isTTY ? key : `<the text of ${keyFile}>`;
  return `
coupond is running on an embedded database. Its admin key is in ${keyFile}.

  Console   ${url}/console#key=${shownKey}
  GraphiQL  ${url}/graphql#key=${shownKey}
  Call      curl ${url}/graphql -H "Authorization: Bearer $(cat '${keyFile}')" \\
              --json '{"query":"{ coupons { nodes { id name stock } } }"}'
`;
}
