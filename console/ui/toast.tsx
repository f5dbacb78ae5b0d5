import { CheckCircledIcon } from "@radix-ui/react-icons";
import type { ReactNode } from "react";
import { createStore, useStore } from "./store.ts";

const SHOWN_MS = 6_000;

const news = createStore("");
let timer: ReturnType<typeof setTimeout>;

/** Says that something went through. A failure is shown where it happened, and stays. */
export function toast(text: string): void {
  news.set(text);
  clearTimeout(timer);
  timer = setTimeout(() => news.set(""), SHOWN_MS);
}

export function Toast(): ReactNode {
  const text = useStore(news);
  return (
    <div role="status" aria-live="polite">
      {text && (
        <p className="toast">
          <CheckCircledIcon aria-hidden /> {text}
        </p>
      )}
    </div>
  );
}
