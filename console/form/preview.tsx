import { useState, type ReactNode } from "react";
import { useWatch } from "react-hook-form";
import { mergeDiscount, quote, toDiscountPatch } from "../../src/domain/discount.ts";
import type { DiscountInput } from "../api/operations.generated.ts";
import { Field, Options, optionsOf } from "../ui/field.tsx";
import { describeDiscount } from "../words/discount.ts";
import { CURRENCIES, formatMoney, parseMoney } from "../words/money.ts";
import { attempt } from "../words/numbers.ts";
import { explainReason } from "../words/reasons.ts";
import { describeSetting } from "../words/settings.ts";
import { readValues } from "./read-values.ts";
import type { Values } from "./values.ts";

/** The coupon as it is typed, and what an order would pay by the server's own rule. */
export function Preview(): ReactNode {
  const { settings, problems } = readValues(useWatch<Values>() as Values);
  const isReady = ![...problems.keys()].some((path) => /^(percentOff|amounts)/.test(path));
  const { name, code, discount } = settings;
  return (
    <aside className="card preview" aria-label="Preview">
      <h2>Preview</h2>
      <div className="ticket">
        <strong dir="auto">{name || "Your coupon"}</strong>
        <p>{isReady ? describeDiscount(discount) : "Enter a discount to see it here."}</p>
        {code && <code>{code}</code>}
      </div>
      <dl>
        <div>
          <dt>Claim until</dt>
          <dd>{describeSetting("endsAt", settings)}</dd>
        </div>
        <div>
          <dt>Use until</dt>
          <dd>{describeSetting("redeemBy", settings)}</dd>
        </div>
      </dl>
      {isReady && <SampleOrder discount={discount} />}
    </aside>
  );
}

function SampleOrder({ discount }: { discount: DiscountInput }): ReactNode {
  const [typed, setTyped] = useState({ subtotal: "100", shipping: "5", currency: "" });
  const others = (discount.otherCurrencies ?? []).map(({ currency }) => currency);
  const currencies = discount.currency ? [discount.currency, ...others] : CURRENCIES;
  const currency = currencies.find((code) => code === typed.currency) ?? discount.currency ?? "USD";
  const subtotal = attempt(() => parseMoney(typed.subtotal, currency));
  const shipping = attempt(() => parseMoney(typed.shipping || "0", currency));
  const bind = (name: keyof typeof typed): object => ({
    value: typed[name],
    onChange: ({ target }: { target: { value: string } }) =>
      setTyped({ ...typed, [name]: target.value }),
  });

  const order = subtotal.value !== undefined &&
    shipping.value !== undefined && {
      currency,
      subtotal: subtotal.value,
      shipping: shipping.value,
      lines: [{ amount: subtotal.value, tags: discount.itemTags ?? [] }],
    };
  const price = order && quote(mergeDiscount({}, toDiscountPatch(discount)), order);
  return (
    <>
      <h3>A sample order</h3>
      <div className="fields pair">
        <Field label="Items" error={subtotal.problem}>
          <input inputMode="decimal" {...bind("subtotal")} />
        </Field>
        <Field label="Shipping" error={shipping.problem}>
          <input inputMode="decimal" {...bind("shipping")} />
        </Field>
      </div>
      {currencies.length > 1 && (
        <Field label="Paid in">
          <select {...bind("currency")} value={currency}>
            <Options of={optionsOf(currencies)} />
          </select>
        </Field>
      )}
      {price && (
        <dl className="receipt" aria-live="polite">
          <div>
            <dt>Discount</dt>
            <dd>{formatMoney(-price.amountOff, currency)}</dd>
          </div>
          <div>
            <dt>The shopper pays</dt>
            <dd className="figure">{formatMoney(price.total, currency)}</dd>
          </div>
        </dl>
      )}
      {price && price.reason && <p className="hint">{explainReason(price.reason)}</p>}
      {Boolean(discount.itemTags?.length || discount.excludedTags?.length) && (
        <p className="hint">This takes all of the items to have the right tags.</p>
      )}
    </>
  );
}
