import { CONTRACT, DURABLE } from "./promises.ts";
import { claimsOf, statusAt, viewsDuring } from "./timelines.ts";

// revokeClaims and extendClaims answer with a count, and do not say which claims they changed.

const MASS_EVENTS = { revokeClaims: "claim.revoked", extendClaims: "claim.extended" };

export const isMassChange = ({ field }) => field in MASS_EVENTS;

const targetsOf = ({ args }, timelines) =>
  args.ids?.map((id) => timelines.get(id) ?? []) ?? claimsOf(timelines, args.couponId);

function wouldChange({ field, args }, claim, time) {
  if (["REDEEMED", "CANCELLED"].includes(statusAt(claim, time))) return false;
  return field === "revokeClaims" || claim.expiresAt < Date.parse(args.expiresAt);
}

/** Gives each such change one witness, which spans all of the calls that may have made it. */
export function matchMassChanges(requests, timelines, report) {
  const authors = new Map();
  for (const request of requests.filter(({ answer }) => answer.changed > 0)) {
    const { field, args, answer, sent, answered } = request;
    const made = targetsOf(request, timelines).flatMap((timeline) =>
      timeline.filter(
        ({ event, at, expiresAt }, n) =>
          event.type === MASS_EVENTS[field] &&
          at >= sent.time - 1 &&
          at <= answered.time + 1 &&
          wouldChange(request, timeline[n - 1], at) &&
          (field === "revokeClaims" || expiresAt === Date.parse(args.expiresAt)),
      ),
    );
    if (made.length < answer.changed)
      report(DURABLE, "a count includes changes with no event", request);
    for (const state of made) authors.set(state, [...(authors.get(state) ?? []), request]);
  }

  const byTick = (a, b) => a.tick - b.tick;
  for (const [state, calls] of authors) {
    const sent = calls.map(({ sent }) => sent).sort(byTick)[0];
    const answered = calls.map(({ answered }) => answered).sort(byTick);
    state.witnesses.push({ ...calls[0], sent, answered: answered.at(-1) });
  }
  const counted = requests.reduce((sum, { answer }) => sum + (answer.changed ?? 0), 0);
  if (counted !== authors.size) {
    report(CONTRACT, "the counts of changed claims differ from the feed", counted, authors.size);
  }
}

/** A call that says it has no more to do has passed over no claim. */
export function checkMassChanges(requests, timelines, report) {
  for (const request of requests) {
    const { args, answer, answered } = request;
    const isPast =
      answer.code === "INVALID_INPUT" && Date.parse(args.expiresAt) <= answered.time + 1;
    if (isPast || answer.hasMore || answer.code === "CONTENDED") continue;
    if (answer.code)
      report(CONTRACT, `${answer.code} was true at no moment of the request`, request);

    for (const timeline of targetsOf(request, timelines)) {
      const views = viewsDuring(timeline, request);
      if (views.every(({ claim, time }) => claim && wouldChange(request, claim, time))) {
        report(DURABLE, "a change to many claims passed one over", request, timeline[0].id);
      }
    }
  }
}
