import { CombinedGraphQLErrors } from "@apollo/client";
import { useMutation } from "@apollo/client/react";
import { useRef, useState } from "react";
import {
  ClaimOfferDocument,
  WalletDocument,
  type ClaimOfferMutation,
  type ErrorCode,
  type OfferFragment,
} from "./operations.generated.ts";

interface Outcome {
  /** After `retry` the claim may or may not have been made, and sending it again settles which. */
  kind: "claimed" | "refused" | "retry";
  text: string;
}

const REFUSALS: Partial<Record<ErrorCode, string>> = {
  SOLD_OUT: "Someone else got the last one.",
  USER_LIMIT_REACHED: "You already have as many of these as one shopper may.",
  VERSION_CONFLICT: "The offer has just changed. Check it, then claim again.",
  NOT_STARTED: "This offer has not started yet.",
  PAUSED: "This offer is paused.",
  ENDED: "This offer has ended.",
  ARCHIVED: "This offer has ended.",
  NOT_FOUND: "This offer has been withdrawn.",
};

export function useClaim(offer: OfferFragment) {
  const [send, { loading }] = useMutation(ClaimOfferDocument, { refetchQueries: [WalletDocument] });
  const [outcome, setOutcome] = useState<Outcome>();
  const key = useRef<string>(undefined);

  async function claim(): Promise<void> {
    // The key lasts until a claim is known to be made, so no number of retries can take two.
    key.current ??= crypto.randomUUID();
    const variables = {
      couponId: offer.id,
      seenVersion: offer.version,
      idempotencyKey: key.current,
    };
    setOutcome(undefined);
    const next = await send({ variables }).then(({ data }) => ofResult(data?.claimCoupon), ofFault);
    if (next.kind === "claimed") key.current = undefined;
    setOutcome(next);
  }

  return { claim, loading, outcome };
}

function ofResult(result: ClaimOfferMutation["claimCoupon"] | undefined): Outcome {
  if (!result) return ofFault(undefined);
  switch (result.__typename) {
    case "ClaimSuccess":
      return { kind: "claimed", text: `It is yours: ${result.claim.code}` };
    case "ConflictError":
    case "InputError":
      if (result.code === "CONTENDED") return { kind: "retry", text: "It is very busy just now." };
      return { kind: "refused", text: REFUSALS[result.code] ?? result.message };
  }
}

function ofFault(error: unknown): Outcome {
  const code = CombinedGraphQLErrors.is(error) ? error.errors[0]?.extensions?.code : undefined;
  if (code === "UNAUTHENTICATED") return { kind: "refused", text: "Please sign in again." };
  if (code === "RATE_LIMITED") return { kind: "retry", text: "Too many tries. Wait a minute." };
  return { kind: "retry", text: "We could not confirm your claim. It is safe to try again." };
}
