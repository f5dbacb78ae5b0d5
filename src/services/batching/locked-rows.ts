const POLL_INTERVAL_MS = 50;

export interface LockedRowOptions {
  lockTimeoutMs: number;
  /** Those of the rows that another transaction holds. */
  findLocked(rows: string[]): Promise<Set<string>>;
}

interface Lanes {
  /** Undefined if no job needs the row. */
  get(row: string): { running: number } | undefined;
  /** Called whenever a row has been checked, since its lane may have to move on. */
  onChecked(row: string): void;
}

/** The rows that a scheduler has set aside. It polls those whose jobs have no connection to wait on. */
export class LockedRows {
  readonly #options: LockedRowOptions;
  readonly #lanes: Lanes;
  /** When each was last found locked. */
  readonly #seenAt = new Map<string, number>();
  #polling = false;

  constructor(options: LockedRowOptions, lanes: Lanes) {
    this.#options = options;
    this.#lanes = lanes;
  }

  has(row: string): boolean {
    return this.#seenAt.has(row);
  }

  firstOf(rows: string[]): string | undefined {
    return this.#seenAt.size > 0 ? rows.find((row) => this.has(row)) : undefined;
  }

  delete(row: string): void {
    this.#seenAt.delete(row);
  }

  /** Sets aside those of the rows that are locked, and takes the others back. */
  async check(rows: string[]): Promise<void> {
    // If the database is away, the next write finds out and says so.
    const locked = await this.#options.findLocked(rows).catch(() => new Set());
    for (const row of new Set(rows)) {
      if (locked.has(row)) this.#seenAt.set(row, performance.now());
      else this.delete(row);
      this.#lanes.onChecked(row);
    }
    if (!this.#polling) void this.#poll();
  }

  async #poll(): Promise<void> {
    this.#polling = true;
    while (this.#seenAt.size > 0) {
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS).unref());
      const idle: string[] = [];
      for (const [row, seenAt] of this.#seenAt) {
        const lane = this.#lanes.get(row);
        if (lane?.running === 0) idle.push(row);
        // Kept a little while, since a client that is told CONTENDED comes back.
        if (!lane && performance.now() > seenAt + this.#options.lockTimeoutMs) this.delete(row);
      }
      if (idle.length > 0) await this.check(idle);
    }
    this.#polling = false;
  }
}
