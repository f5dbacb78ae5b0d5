import { overloaded } from "../domain/fault.ts";

/** One request's share of the capacity. */
export interface Ticket {
  /** Adds to the share, in units of one small request. Throws if the service is full. */
  take(units: number): void;
  release(): void;
}

/** Bounds the work in flight, and with it the memory: what does not fit is refused at once. */
export function createAdmission(capacity: number): () => Ticket {
  let used = 0;
  return () => {
    let held = 0;
    return {
      take(units) {
        if (used - held >= capacity) throw overloaded();
        // However large one request is, it leaves room for others.
        const share = Math.min(Math.floor(units), Math.ceil(capacity / 8));
        held += share;
        used += share;
      },
      release() {
        used -= held;
        held = 0;
      },
    };
  };
}
