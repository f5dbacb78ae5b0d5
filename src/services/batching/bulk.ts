import { Fault } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";
import {
  conflict,
  isRefusal,
  type Invalid,
  type Refusal,
  type Result,
} from "../../domain/result.ts";
import { asContended } from "../concurrency/contention.ts";
import type { Gate } from "./keyed-semaphore.ts";
import { LOST, type Lost } from "../concurrency/retry.ts";

export type ShouldCommit = (results: Result[]) => boolean;

interface BulkWriter<Item, Outcome> {
  /** Items that depend on each other's order share a key: as a rule, their coupon's id. */
  keyOf(item: Item): string;
  /** Writes the items whose coupons are free. It may wait for a lock if they have one key. */
  attempt(items: Item[]): Promise<(Outcome | Lost)[]>;
  /** Waits for all of the items' coupons, in one transaction. */
  insist(items: Item[], shouldCommit: ShouldCommit): Promise<Outcome[]>;
}

const MOST_ATTEMPTS = 4;
/** Each of these waits takes a connection. */
const MOST_SEPARATE_WAITS = 4;

export function checkBulkSize(argument: string, { length }: readonly unknown[]): void {
  if (length <= LIMITS.bulkSize) return;
  const message = `${argument} has ${length} items, and the limit is ${LIMITS.bulkSize}.`;
  throw new Fault("TOO_COMPLEX", message);
}

/** Gives one result for each item, in order, in a number of statements that does not grow with them. */
export async function runBulk<Item extends object, Outcome extends Result>(
  oneAtATime: Gate,
  checked: (Item | Invalid)[],
  atomic: boolean,
  writer: BulkWriter<Item, Outcome>,
): Promise<(Outcome | Refusal)[]> {
  type Slot = Outcome | Refusal | Lost;
  /** The places of the items that have no result yet, by key. */
  type Open = [key: string, places: number[]][];

  const slots: Slot[] = checked.map((item) => (isRefusal(item) ? item : LOST));
  const allSound = slots.every((slot) => slot === LOST);
  const shouldCommit: ShouldCommit = (results) => !atomic || (allSound && !results.some(isRefusal));
  const insist = (items: Item[]): Promise<Slot[]> => writer.insist(items, shouldCommit);

  function stillOpen(): Open {
    const open = new Map<string, number[]>();
    slots.forEach((slot, place) => {
      if (slot !== LOST) return;
      const key = writer.keyOf(checked[place] as Item);
      if (!open.get(key)?.push(place)) open.set(key, [place]);
    });
    return [...open];
  }

  async function fill(open: Open, write: (items: Item[]) => Promise<Slot[]>): Promise<void> {
    const [firstKey] = open.map(([key]) => key).sort();
    const places = open.flatMap(([, places]) => places).sort((a, b) => a - b);
    const run = (): Promise<Slot[]> => write(places.map((place) => checked[place] as Item));
    // Calls that may wait for the same coupon do so in line, and leave the pool to the others.
    const mayWait = write === insist || open.length === 1;
    const outcomes = await (mayWait ? oneAtATime(`bulk ${firstKey}`, run) : run()).catch(
      (error: unknown) => new Array<Slot>(places.length).fill(asRefusal(error)),
    );
    places.forEach((place, n) => (slots[place] = outcomes[n] as Slot));
  }

  // The free coupons go first, and then each busy one by itself, so that none holds up another.
  let open = stillOpen();
  for (let attempts = 0; !atomic && open.length > 0 && attempts < MOST_ATTEMPTS; attempts++) {
    await fill(open, writer.attempt);
    open = stillOpen();
    if (open.length <= MOST_SEPARATE_WAITS) break;
  }
  const together = atomic || open.length > MOST_SEPARATE_WAITS;
  const waits = together && open.length > 0 ? [open] : open.map((one) => [one]);
  await Promise.all(waits.map((wait) => fill(wait, insist)));
  return slots as (Outcome | Refusal)[];
}

/** OVERLOADED would say that the whole call wrote nothing, which by now may be untrue. */
function asRefusal(error: unknown): Refusal {
  const lineIsFull = error instanceof Fault && error.code === "OVERLOADED";
  return lineIsFull ? conflict("CONTENDED") : asContended(error);
}
