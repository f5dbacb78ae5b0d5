import type { EventRowFragment } from "../api/operations.generated.ts";
import { formatMoney } from "./money.ts";
import { counted } from "./numbers.ts";
import { describeSetting, labelOf, SETTINGS, type Settings } from "./settings.ts";
import { formatTime } from "./time.ts";

/** The fields of an event's `data`. Each type has only some: see docs/events.md. */
export interface EventData {
  from: Partial<Settings>;
  to: Partial<Settings> & { redemptionsPaused?: boolean };
  userId: string;
  orderId: string;
  amountOff: number;
  currency: string;
  expiresAt: string;
  added: number;
  revoked: number;
  revokedUsed: number;
  redemptions?: boolean;
  lapsed?: boolean;
  restored?: boolean;
}

export function describeActor({ actor, actorName }: EventRowFragment): string {
  if (actorName) return actorName;
  if (actor === "system") return "coupond";
  if (actor === "command") return "The command line";
  const [role = "", ...id] = actor.split(":");
  if (role === "user") return id.join(":");
  return `${/^[ae]/.test(role) ? "An" : "A"} ${role} key (${id.join(":").slice(0, 8)})`;
}

function describeEdit({ from, to }: EventData): string {
  if (to.redemptionsPaused !== undefined) {
    return to.redemptionsPaused ? "stopped redemptions" : "allowed redemptions again";
  }
  const changes = SETTINGS.filter((name) => name in to).map(
    (name) =>
      `${labelOf(name)} from “${describeSetting(name, from)}” to “${describeSetting(name, to)}”`,
  );
  return `changed ${changes.join("; ")}`;
}

const off = ({ amountOff, currency }: EventData): string => formatMoney(amountOff, currency);

/** What the actor did. `claim` names the claim, as "their claim" or "ada's claim". */
const DEEDS: Record<string, (data: EventData, claim: string, isOwn: boolean) => string> = {
  "coupon.created": () => "created the coupon",
  "coupon.updated": describeEdit,
  "coupon.paused": ({ redemptions }) =>
    redemptions ? "stopped claims and redemptions" : "paused the coupon",
  "coupon.resumed": () => "resumed the coupon",
  "coupon.archived": () => "archived the coupon",
  "codes.added": ({ added }) => `added ${counted(added, "code")}`,
  "codes.revoked": ({ revoked, revokedUsed }) =>
    `revoked ${counted(revoked + revokedUsed, "code")}`,
  "claim.created": ({ userId }, _, isOwn) =>
    isOwn ? "claimed the coupon" : `gave the coupon to ${userId}`,
  "claim.reserved": ({ orderId }, claim) => `held ${claim} for order ${orderId}`,
  "claim.released": ({ orderId, lapsed }, claim) =>
    `released ${claim} from order ${orderId}${lapsed ? ", whose hold ran out" : ""}`,
  "claim.redeemed": (data, claim) =>
    `redeemed ${claim} on order ${data.orderId}, for ${off(data)} off`,
  "claim.adjusted": (data, claim) =>
    `adjusted ${claim} on order ${data.orderId} to ${off(data)} off`,
  "claim.reversed": ({ orderId, restored }, claim) =>
    `undid order ${orderId}'s use of ${claim}${restored ? "" : ", and voided it"}`,
  "claim.cancelled": (_, claim) => `returned ${claim} to stock`,
  "claim.revoked": (_, claim) => `revoked ${claim}`,
  "claim.extended": ({ expiresAt }, claim) => `extended ${claim} to ${formatTime(expiresAt)}`,
};

/** The rest of the sentence that starts with the actor. */
export function describeDeed({ type, actor, data }: EventRowFragment): string {
  const details = data as EventData;
  const isOwn = actor === `user:${details.userId}`;
  const claim = isOwn ? "their claim" : `${details.userId}'s claim`;
  return `${DEEDS[type]?.(details, claim, isOwn) ?? `made a change (${type})`}.`;
}
