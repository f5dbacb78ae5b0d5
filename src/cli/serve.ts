import { once } from "node:events";
import { relative } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker, type ResourceLimits } from "node:worker_threads";
import { OperatorError } from "../domain/fault.ts";
import type { StartReport } from "./serve-thread.ts";

/**
 * Only a new thread can choose its heap. Under the default young generation, a request that waits
 * for its batch is copied by two collections, which takes a tenth of the time in a rush. Beside the
 * embedded database, 120 MB less is worth that. The cap on the old one makes it collect sooner.
 */
function heapLimits(): ResourceLimits {
  // eslint-disable-next-line no-restricted-properties -- config.ts would load the service twice.
  const isEmbedded = !process.env.DATABASE_URL?.trim();
  return { maxYoungGenerationSizeMb: isEmbedded ? 48 : 192, maxOldGenerationSizeMb: 1024 };
}

/**
 * On two cores a collection waits for its helper threads, which costs 4%. Pretenuring takes a batch's
 * objects for long-lived ones, which doubles the time of a collection in a rush on many coupons.
 */
const V8_FLAGS = "--no-parallel-scavenge --no-allocation-site-pretenuring";

export async function serve(): Promise<void> {
  setFlagsFromString(V8_FLAGS);
  const resourceLimits = heapLimits();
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
