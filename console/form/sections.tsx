import type { ReactNode } from "react";
import { useWatch } from "react-hook-form";
import { labelOf, VISIBILITIES } from "../words/settings.ts";
import { OWN_ZONE } from "../words/time.ts";
import { Check, Input, Section, Select, TextArea } from "./inputs.tsx";
import type { Values } from "./values.ts";

const LAST_TIME = "9999-12-30T00:00";

export function BasicsSection(): ReactNode {
  return (
    <Section title="Basics">
      <Input name="name" label="Name" hint="Shoppers see it." />
      <TextArea name="description" label="Description" hint="Optional. Shoppers see it too." />
      <div className="fields">
        <Input
          name="code"
          label="Promo code"
          hint="Optional. One code for all, such as SPRING20."
        />
        <Select name="visibility" label={labelOf("visibility")} options={VISIBILITIES} />
      </div>
    </Section>
  );
}

export function ScheduleSection(): ReactNode {
  const useUntil = useWatch<Values, "useUntil">({ name: "useUntil" });
  const time = { type: "datetime-local", max: LAST_TIME };
  return (
    <Section title="Schedule">
      <p className="muted">
        People first claim a coupon, and then use it at checkout. Times are in {OWN_ZONE}.
      </p>
      <div className="fields">
        <Input
          {...time}
          name="startsAt"
          label="Claim from"
          hint="Leave it empty to start at once."
        />
        <Input
          {...time}
          name="endsAt"
          label="Claim until"
          hint="After this, nobody new can get it."
        />
      </div>
      <div className="fields">
        <Select
          name="useUntil"
          label="Use until"
          hint="After this, it stops working for those who have it."
          options={{
            same: "The same time as “Claim until”",
            date: "Another time",
            forever: "No end",
          }}
        />
        {useUntil === "date" && <Input {...time} name="redeemBy" label="Last time to use it" />}
      </div>
      <div className="fields">
        <Input
          name="claimLifetimeSeconds"
          label="Each claim lasts"
          inputMode="numeric"
          hint="Optional. Counted from when it is claimed."
        />
        <Select
          name="lifetimeUnit"
          label="Unit"
          options={{ day: "Days", hour: "Hours", minute: "Minutes", second: "Seconds" }}
        />
      </div>
      <Check
        name="restockExpired"
        label={labelOf("restockExpired")}
        hint="A claim that expires unused goes back to the stock, for someone else."
      />
    </Section>
  );
}

export function MoreSection({ isNew }: { isNew: boolean }): ReactNode {
  return (
    <Section title="More">
      {isNew && (
        <Check
          name="handsOutCodes"
          label="Hand out a code with each claim"
          hint="For a partner's gift codes, which you import next. This cannot be changed later."
        />
      )}
      <TextArea
        name="metadata"
        label="Metadata"
        hint="Optional. Your own JSON. Shoppers never see it."
      />
    </Section>
  );
}
