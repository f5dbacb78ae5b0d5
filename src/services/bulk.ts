import { Fault } from "../domain/fault.ts";
import { LIMITS } from "../domain/limits.ts";
import { isRefusal, type Invalid, type Refusal, type Result } from "../domain/result.ts";
import { asContended } from "./concurrency/contention.ts";
import { LOST, type Lost } from "./concurrency/retry.ts";

export type ShouldCommit = (results: Result[]) => boolean;

export interface BulkWriter<Item, Outcome> {
  /** Writes the items whose coupons are free. */
  attempt(items: Item[]): Promise<(Outcome | Lost)[]>;
  /** Waits for all of the items' coupons, in one transaction. */
  insist(items: Item[], shouldCommit: ShouldCommit): Promise<Outcome[]>;
}

export function checkBulkSize(argument: string, { length }: readonly unknown[]): void {
  if (length <= LIMITS.bulkSize) return;
  const message = `${argument} has ${length} items, and the limit is ${LIMITS.bulkSize}.`;
  throw new Fault("TOO_COMPLEX", message);
}

/** Calls that would lock the same coupon first can wait in line for it, and so spare the pool. */
export function firstToLock(couponIds: string[]): string {
  return couponIds.reduce((first, id) => (id < first ? id : first));
}

/** Gives one result for each item, in order, in a number of statements that does not grow with them. */
export async function runBulk<Item extends object, Outcome extends Result>(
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

  // The free coupons go first and by themselves, so that one locked row cannot hold them all.
  if (!atomic) await fill(writer.attempt);
  const shouldCommit: ShouldCommit = (results) => !atomic || (allSound && !results.some(isRefusal));
  await fill((items) => writer.insist(items, shouldCommit));
  return slots as (Outcome | Refusal)[];
}
