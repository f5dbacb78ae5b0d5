/** A stream for one reader that holds one value at most: a newer value replaces an unread one. */
interface Latest<Value> {
  put(value: Value): void;
  /** Ends the stream, and throws at its reader. */
  fail(error: Error): void;
  values: AsyncIterableIterator<Value>;
}

/** `onEnd` is called once, when the reader leaves or the stream fails. */
export function createLatest<Value>(first: Value, onEnd: () => void): Latest<Value> {
  let unread: Value | undefined = first;
  let ending: { error?: Error } | undefined;
  let wake = (): void => undefined;

  function end(error?: Error): void {
    if (ending) return;
    ending = { error };
    onEnd();
    wake();
  }

  // Not a generator, whose `return` would wait for a value that may never come.
  const values: AsyncIterableIterator<Value> = {
    [Symbol.asyncIterator]: () => values,
    async next() {
      while (unread === undefined && !ending) await new Promise<void>((go) => (wake = go));
      if (ending?.error) throw ending.error;
      if (ending) return { done: true, value: undefined };
      const value = unread as Value;
      unread = undefined;
      return { done: false, value };
    },
    async return() {
      end();
      return { done: true, value: undefined };
    },
  };

  return {
    values,
    fail: end,
    put(value) {
      unread = value;
      wake();
    },
  };
}
