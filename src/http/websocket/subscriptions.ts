import { OperationTypeNode } from "graphql";
import type { SubscribePayload } from "graphql-ws";
import type { Caller } from "../../domain/caller.ts";
import { Fault } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Document } from "../../graphql/analyse.ts";
import type { Prepare, Prepared } from "../../graphql/documents.ts";
import { tooComplex } from "../../graphql/limits/document.ts";
import type { Quota } from "../../services/quota.ts";

/** Throws if the subscription is invalid or over a limit. Call `release` once it has ended. */
export type AdmitSubscription = (
  caller: Caller,
  id: string,
  payload: SubscribePayload,
) => Prepared & { release(): void };

/** Parsed, `[{},{},{}]` takes about this many bytes for each character. */
const BYTES_PER_JSON_CHARACTER = 24;

/** A subscription keeps its message and its document alive, even after the cache drops that. */
export function createSubscriptionAdmission(prepare: Prepare, memory: Quota): AdmitSubscription {
  const inUse = new WeakMap<Document, { subscriptions: number; release(): void }>();

  /** Thousands of subscribers share one document, so only the first is charged for it. */
  function holdDocument(caller: Caller, document: Document): () => void {
    const use = inUse.get(document) ?? {
      subscriptions: 0,
      release: memory.hold(caller, document.bytes),
    };
    inUse.set(document, use);
    use.subscriptions += 1;
    return () => {
      if (--use.subscriptions > 0) return;
      inUse.delete(document);
      use.release();
    };
  }

  return (caller, id, { query, ...rest }) => {
    memory.check(caller);
    const prepared = prepare(
      {
        query,
        operationName: rest.operationName || undefined,
        variables: rest.variables ?? undefined,
      },
      caller,
    );
    checkOperation(prepared);
    const json = JSON.stringify([id, rest]);
    const releases = [
      memory.hold(caller, 4 * query.length + BYTES_PER_JSON_CHARACTER * json.length),
      holdDocument(caller, prepared.document),
    ];
    return { ...prepared, release: () => releases.forEach((release) => release()) };
  };
}

function checkOperation({ operation, cost }: Prepared): void {
  if (operation.type !== OperationTypeNode.SUBSCRIPTION) {
    throw new Fault("BAD_REQUEST", "The socket is for subscriptions. Send the rest over HTTP.");
  }
  // It would be read for every subscriber on every change.
  if (operation.selectedList) {
    const message = `A subscription cannot select \`${operation.selectedList}\`. Query it over HTTP.`;
    throw new Fault("TOO_COMPLEX", message);
  }
  if (cost > LIMITS.subscriptionCost) {
    throw tooComplex(`a subscription's cost, with ${cost} values`, LIMITS.subscriptionCost);
  }
}
