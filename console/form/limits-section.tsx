import { PlusIcon } from "@radix-ui/react-icons";
import type { ReactNode } from "react";
import { useFieldArray, useFormContext } from "react-hook-form";
import { Button } from "../ui/button.tsx";
import { optionsOf } from "../ui/field.tsx";
import { formatCount } from "../words/numbers.ts";
import { labelOf } from "../words/settings.ts";
import { CurrencySelect, Input, Row, Section, Select } from "./inputs.tsx";
import type { Values } from "./values.ts";

const PERIODS = { MINUTE: "Minute", HOUR: "Hour", DAY: "Day", WEEK: "Week", MONTH: "Month" };
const SCOPES = { COUPON: "Everyone together", USER: "Each user" };

export function LimitsSection({ issued }: { issued?: number }): ReactNode {
  const { getValues } = useFormContext<Values>();
  const limits = useFieldArray<Values, "periodLimits">({ name: "periodLimits" });
  const budgets = useFieldArray<Values, "budgets">({ name: "budgets" });
  return (
    <Section title="Limits">
      <div className="fields">
        <Input
          name="quantity"
          label="Quantity"
          inputMode="numeric"
          hint={
            issued
              ? `In all, with the ${formatCount(issued)} claimed so far.`
              : "How many can be claimed in all."
          }
        />
        <Input
          name="perUserLimit"
          label={labelOf("perUserLimit")}
          inputMode="numeric"
          hint="Leave it empty for no limit."
        />
      </div>
      {limits.fields.map(({ id }, n) => (
        <Row key={id} label={`limit ${n + 1}`} onRemove={() => limits.remove(n)}>
          <Input name={`periodLimits.${n}.max`} label="Most claims" inputMode="numeric" />
          <Select name={`periodLimits.${n}.per`} label="In each" options={PERIODS} />
          <Select name={`periodLimits.${n}.scope`} label="For" options={SCOPES} />
        </Row>
      ))}
      {limits.fields.length > 0 && (
        <Select
          name="timeZone"
          label={labelOf("timeZone")}
          hint="Days start at midnight there, and weeks on Monday."
          options={optionsOf(["UTC", ...Intl.supportedValuesOf("timeZone")])}
        />
      )}
      {budgets.fields.map(({ id }, n) => (
        <Row key={id} label={`budget ${n + 1}`} onRemove={() => budgets.remove(n)}>
          <Input
            name={`budgets.${n}.amount`}
            label="Budget"
            inputMode="decimal"
            hint="The most to give away, in all."
          />
          <CurrencySelect name={`budgets.${n}.currency`} />
        </Row>
      ))}
      {budgets.fields.length > 0 && (
        <p className="hint">An order in a currency that has no budget is refused.</p>
      )}
      <div className="actions">
        <Button onClick={() => limits.append({ max: "", per: "DAY", scope: "COUPON" })}>
          <PlusIcon aria-hidden /> Add a limit over time
        </Button>
        <Button
          onClick={() => budgets.append({ amount: "", currency: getValues("amounts.0.currency") })}
        >
          <PlusIcon aria-hidden /> Add a budget
        </Button>
      </div>
    </Section>
  );
}
