import type { CurrencyTermsInput, DiscountInput } from "../api/operations.generated.ts";
import { shortMoney } from "./money.ts";

/** For example "20% off" or "Free shipping". */
export function describeOffer({
  percentOff,
  amountOff,
  currency,
  appliesTo,
}: DiscountInput): string {
  if (appliesTo === "SHIPPING" && percentOff === 100) return "Free shipping";
  const size =
    amountOff && currency ? shortMoney(amountOff, currency) : `${percentOff?.toLocaleString()}%`;
  return `${size} off${appliesTo === "SHIPPING" ? " shipping" : ""}`;
}

function bounds({ currency, maxAmountOff, minSubtotal }: CurrencyTermsInput): string[] {
  return [
    ...(maxAmountOff ? [`up to ${shortMoney(maxAmountOff, currency)}`] : []),
    ...(minSubtotal ? [`on orders of ${shortMoney(minSubtotal, currency)} or more`] : []),
  ];
}

/** The offer with its cap and minimum, in its first currency. */
export function describeMainTerms(discount: DiscountInput): string {
  const { currency } = discount;
  return [describeOffer(discount), ...(currency ? bounds({ ...discount, currency }) : [])].join(
    ", ",
  );
}

/** All of its terms, so that two discounts that differ never read the same. */
export function describeDiscount(discount: DiscountInput): string {
  const { currency, itemTags, excludedTags } = discount;
  const others = discount.otherCurrencies ?? [];
  const inOther = (terms: CurrencyTermsInput): string => {
    const offer = describeOffer({ ...discount, ...terms });
    return `In ${terms.currency}: ${[offer, ...bounds(terms)].join(", ")}`;
  };
  const namesNoAmount = !discount.amountOff && !discount.maxAmountOff && !discount.minSubtotal;
  return [
    describeMainTerms(discount) + (currency && namesNoAmount ? `, on orders in ${currency}` : ""),
    ...others.map(inOther),
    ...(itemTags?.length ? [`Only items tagged ${itemTags.join(", ")}`] : []),
    ...(excludedTags?.length ? [`Not items tagged ${excludedTags.join(", ")}`] : []),
  ].join(". ");
}
