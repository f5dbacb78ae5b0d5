import { Fault } from "../domain/fault.ts";
import { LIMITS } from "../domain/limits.ts";
import { isRefusal, type Invalid, type Refusal, type Result } from "../domain/result.ts";
import { asContended } from "./concurrency/contention.ts";
import type { Gate } from "./concurrency/gate.ts";
import { LOST, type Lost } from "./concurrency/retry.ts";

export type ShouldCommit = (results: Result[]) => boolean;

export interface BulkWriter<Item, Outcome> {
  couponOf(item: Item): string;
  /** Writes the items whose coupons are free. It may wait for a lock if there is only one coupon. */
  attempt(items: Item[]): Promise<(Outcome | Lost)[]>;
  /** Waits for all of the items' coupons, in one transaction. */
  insist(items: Item[], shouldCommit: ShouldCommit): Promise<Outcome[]>;
}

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
  const slots: Slot[] = checked.map((item) => (isRefusal(item) ? item : LOST));
  const allSound = slots.every((slot) => slot === LOST);

  async function fill(write: (items: Item[]) => Promise<Slot[]>): Promise<void> {
    const open = [...slots.keys()].filter((n) => slots[n] === LOST);
    if (open.length === 0) return;
    const outcomes = await write(open.map((n) => checked[n] as Item)).catch((error: unknown) =>
      new Array<Slot>(open.length).fill(asContended(error)),
    );
    open.forEach((n, index) => (slots[n] = outcomes[index] as Slot));
  }

  // Calls that may wait for the same coupon do so in line, and leave the pool to the others.
  const couponsOf = (items: Item[]): string[] => [...new Set(items.map(writer.couponOf))].sort();
  const inLine = (items: Item[], write: () => Promise<Slot[]>): Promise<Slot[]> =>
    oneAtATime(`bulk ${couponsOf(items)[0]}`, write);

  // The free coupons go first and by themselves, so that one locked row cannot hold them all.
  if (!atomic) {
    await fill((items) =>
      couponsOf(items).length > 1
        ? writer.attempt(items)
        : inLine(items, () => writer.attempt(items)),
    );
  }
  const shouldCommit: ShouldCommit = (results) => !atomic || (allSound && !results.some(isRefusal));
  await fill((items) => inLine(items, () => writer.insist(items, shouldCommit)));
  return slots as (Outcome | Refusal)[];
}
