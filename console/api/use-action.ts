import { useRef, useState } from "react";

interface Action<Args extends unknown[]> {
  /** Does nothing while an earlier run is under way. */
  run(...args: Args): void;
  isBusy: boolean;
  /** Why the latest run failed. */
  error: Error | null;
}

export function useAction<Args extends unknown[]>(
  work: (...args: Args) => Promise<unknown>,
): Action<Args> {
  // State alone would let through a second click that comes before the next render.
  const isRunning = useRef(false);
  const [state, setState] = useState({ isBusy: false, error: null as Error | null });

  function run(...args: Args): void {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true, error: null });
    const finish = (error: Error | null): void => {
      isRunning.current = false;
      setState({ isBusy: false, error });
    };
    work(...args).then(() => finish(null), finish);
  }
  return { ...state, run };
}
