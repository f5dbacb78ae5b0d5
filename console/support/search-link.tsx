// What is searched for goes in the history's state, not in the address: it may be a person's
// e-mail address, a code that is worth money, or a key that was pasted by mistake.
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useHistoryState } from "wouter/use-browser-location";

export function useSearched(): string {
  return useHistoryState<{ search?: string } | null>()?.search ?? "";
}

/** A user's or an order's id, which leads to all that is known about it. */
export function SearchLink({ text }: { text: string }): ReactNode {
  return (
    <Link to="/support" state={{ search: text }}>
      <bdi>{text}</bdi>
    </Link>
  );
}
