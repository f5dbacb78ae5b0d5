import type { ReactNode } from "react";
import { WithCoupon } from "../coupons/coupon-page.tsx";
import { PageHeader } from "../ui/page.tsx";
import { settingsOf } from "../words/settings.ts";
import { CouponForm } from "./coupon-form.tsx";
import { BLANK, valuesOf } from "./values.ts";

export function NewCoupon(): ReactNode {
  return (
    <>
      <PageHeader title="New coupon" back={{ to: "/", label: "Coupons" }} />
      <CouponForm page="new" initial={BLANK} cancelTo="/" />
    </>
  );
}

export function DuplicateCoupon({ id }: { id: string }): ReactNode {
  const to = `/coupons/${id}`;
  return (
    <WithCoupon id={id}>
      {(coupon) => (
        <>
          <PageHeader
            title="Duplicate coupon"
            subtitle="The copy has the same settings, but no promo code, single-use codes or claims."
            back={{ to, label: coupon.name }}
          />
          <CouponForm
            page={`duplicate ${id}`}
            initial={{ ...valuesOf(settingsOf(coupon)), name: `${coupon.name} (copy)`, code: "" }}
            cancelTo={to}
          />
        </>
      )}
    </WithCoupon>
  );
}

export function EditCoupon({ id }: { id: string }): ReactNode {
  const to = `/coupons/${id}`;
  return (
    <WithCoupon id={id}>
      {(coupon) => (
        <>
          <PageHeader
            title="Edit coupon"
            subtitle="Claims already made keep the discount and the expiry that they were given."
            back={{ to, label: coupon.name }}
          />
          <CouponForm
            page={`edit ${id}`}
            initial={valuesOf(settingsOf(coupon))}
            editing={coupon}
            cancelTo={to}
          />
        </>
      )}
    </WithCoupon>
  );
}
