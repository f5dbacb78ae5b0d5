import { CombinedGraphQLErrors } from "@apollo/client";
import { useMutation } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import {
  ClaimOfferDocument,
  OffersDocument,
  WalletDocument,
  type ClaimOfferMutation,
  type CouponStatus,
  type ErrorCode,
  type OfferFragment,
} from "./operations.generated.ts";

interface Outcome {
  /** After `retry` the claim may or may not have been made, and sending it again settles which. */
  kind: "claimed" | "refused" | "retry";
  text: string;
  /** The text is true only while the offer has this status. */
  status?: CouponStatus;
}

const REFUSALS: Partial<Record<ErrorCode, Omit<Outcome, "kind">>> = {
  SOLD_OUT: { text: "Someone else got the last one.", status: "SOLD_OUT" },
  NOT_STARTED: { text: "This offer has not started yet.", status: "SCHEDULED" },
  PAUSED: { text: "This offer is paused.", status: "PAUSED" },
  ENDED: { text: "This offer has ended.", status: "ENDED" },
  ARCHIVED: { text: "This offer has ended.", status: "ARCHIVED" },
  USER_LIMIT_REACHED: { text: "You already have as many of these as one shopper may." },
  PERIOD_LIMIT_REACHED: { text: "That is all for now. Come back later." },
  BUDGET_EXHAUSTED: { text: "This offer has run out." },
  OUT_OF_CODES: { text: "This offer has run out." },
  VERSION_CONFLICT: { text: "The offer has just changed. Check it, then claim again." },
  NOT_FOUND: { text: "This offer has been withdrawn." },
};

/** A claim can be answered between the two clicks of a double click, so the button rests this long. */
const REST_MS = 1000;
const MESSAGE_MS = 8000;

interface Claiming {
  claim(): Promise<void>;
  isBusy: boolean;
  outcome?: Outcome;
}

export function useClaim(offer: OfferFragment): Claiming {
  const [send] = useMutation(ClaimOfferDocument, {
    refetchQueries: [OffersDocument, WalletDocument],
  });
  const [isBusy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  const key = useRef<string>(undefined);

  useEffect(() => {
    if (!outcome || outcome.kind === "retry") return;
    const timer = setTimeout(() => setOutcome(undefined), MESSAGE_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function claim(): Promise<void> {
    // The key lasts until a claim is known to be made, so no number of retries can take two.
    key.current ??= crypto.randomUUID();
    const variables = {
      couponId: offer.id,
      seenVersion: offer.version,
      idempotencyKey: key.current,
    };
    setBusy(true);
    setOutcome(undefined);
    const next = await send({ variables }).then(({ data }) => ofResult(data?.claimCoupon), ofFault);
    if (next.kind === "claimed") key.current = undefined;
    setOutcome(next);
    setTimeout(() => setBusy(false), next.kind === "claimed" ? REST_MS : 0);
  }

  const isStillTrue = (outcome?.status ?? offer.status) === offer.status;
  return { claim, isBusy, outcome: isStillTrue ? outcome : undefined };
}

function ofResult(result: ClaimOfferMutation["claimCoupon"] | undefined): Outcome {
  if (!result) return ofFault(undefined);
  switch (result.__typename) {
    case "ClaimSuccess":
      return { kind: "claimed", text: "It is yours. See your wallet." };
    case "ConflictError":
    case "InputError":
      if (result.code === "CONTENDED") return { kind: "retry", text: "It is very busy just now." };
      return { kind: "refused", text: result.message, ...REFUSALS[result.code] };
  }
}

function ofFault(error: unknown): Outcome {
  const code = CombinedGraphQLErrors.is(error) ? error.errors[0]?.extensions?.code : undefined;
  if (code === "UNAUTHENTICATED") return { kind: "refused", text: "Please sign in again." };
  if (code === "RATE_LIMITED") return { kind: "retry", text: "Too many tries. Wait a minute." };
  return { kind: "retry", text: "We could not confirm your claim. It is safe to try again." };
}
