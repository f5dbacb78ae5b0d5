let gathering: Promise<void> | undefined;

/**
 * Resolves, for all who ask in one turn of the event loop, once that turn has read its sockets.
 * They then pass through each later step together, while its code is in the processor's cache.
 */
export function joinCohort(): Promise<void> {
  return (gathering ??= new Promise((resolve) =>
    setImmediate(() => {
      gathering = undefined;
      resolve();
    }),
  ));
}
