import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { LIMITS } from "../../src/domain/limits.ts";
import {
  CheckCodeDocument,
  type CheckCodeQuery,
  type OrderInput,
} from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { ClaimsTable } from "../claims/claims-table.tsx";
import { StatusBadges } from "../coupons/status.tsx";
import { Field, Options, optionsOf } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { Loaded } from "../ui/page.tsx";
import { useDebounced } from "../ui/search-box.tsx";
import { describeDiscount } from "../words/discount.ts";
import { CURRENCIES, formatMoney, parseMoney } from "../words/money.ts";
import { attempt } from "../words/numbers.ts";
import { explainReason } from "../words/reasons.ts";
import { formatTime } from "../words/time.ts";

type Check = CheckCodeQuery["checkCode"];

/** Says whether a code works, for anyone or for one user and order. `holder` has a claim with it. */
export function CodeVerdict({ code, holder }: { code: string; holder?: string }): ReactNode {
  const [typedUser, setTypedUser] = useState(holder ?? "");
  const [typedAmount, setTypedAmount] = useState("");
  const [chosenCurrency, setCurrency] = useState("");
  const userId = useDebounced(typedUser.trim()) || null;
  const amount = useDebounced(typedAmount.trim());

  const plain = useRead(CheckCodeDocument, { code, userId: holder ?? null, order: null });
  const { discount } = plain.data?.checkCode.claim ?? plain.data?.checkCode.coupon ?? {};
  const currency = chosenCurrency || discount?.currency || "USD";
  const { value: subtotal, problem } = attempt(() =>
    amount ? parseMoney(amount, currency) : undefined,
  );
  const lines = [{ amount: subtotal ?? 0, tags: discount?.itemTags ?? [] }];
  const order = subtotal === undefined ? null : { id: "console-check", subtotal, currency, lines };
  const read = useRead(CheckCodeDocument, { code, userId, order });

  return (
    <>
      <div className="card">
        <div className="fields">
          <Field label="For user" hint="Leave it empty for a new user.">
            <input
              autoComplete="off"
              maxLength={LIMITS.identifierLength}
              value={typedUser}
              onChange={(event) => setTypedUser(event.target.value)}
            />
          </Field>
          <Field
            label="On an order of"
            hint="Optional. Its items, without shipping."
            error={problem}
          >
            <input
              inputMode="decimal"
              value={typedAmount}
              onChange={(event) => setTypedAmount(event.target.value)}
            />
          </Field>
          <Field label="Currency">
            <select value={currency} onChange={(event) => setCurrency(event.target.value)}>
              <Options of={optionsOf([...CURRENCIES, currency])} />
            </select>
          </Field>
        </div>
      </div>
      <Loaded read={read}>
        {({ checkCode }) => <Verdict check={checkCode} userId={userId} order={order} />}
      </Loaded>
    </>
  );
}

function Verdict({
  check,
  userId,
  order,
}: {
  check: Check;
  userId: string | null;
  order: OrderInput | null;
}): ReactNode {
  const { usable, reason, message, retryAt, coupon, claim, quote } = check;
  const opensAt = retryAt ?? (reason === "NOT_STARTED" ? coupon?.startsAt : null);
  const terms = (claim ?? coupon)?.discount;
  return (
    <>
      <Notice tone={usable ? "good" : "warn"}>
        <span>
          <strong>
            It {usable ? "works" : "does not work"} for <bdi>{userId ?? "a new user"}</bdi>.
          </strong>{" "}
          {reason && explainReason(reason, message)}
          {opensAt && ` It opens on ${formatTime(opensAt)}.`}
          {usable &&
            order &&
            quote &&
            terms?.appliesTo === "GOODS" &&
            `It takes ${formatMoney(quote.amountOff, order.currency)} off this order.`}
        </span>
      </Notice>
      {coupon && terms && (
        <div>
          <div className="title">
            <Link className="row-link" to={`/coupons/${coupon.id}`}>
              <bdi>{coupon.name}</bdi>
            </Link>
            <StatusBadges coupon={coupon} />
          </div>
          <p className="muted">{describeDiscount(terms)}</p>
        </div>
      )}
      {claim && <ClaimsTable claims={[claim]} showsCoupon={false} />}
    </>
  );
}
