import { PlusIcon } from "@radix-ui/react-icons";
import { useState, type ReactNode } from "react";
import { useFieldArray, useWatch } from "react-hook-form";
import { Button } from "../ui/button.tsx";
import { CurrencySelect, Input, Row, Section, Select, TextArea } from "./inputs.tsx";
import { NO_AMOUNTS, type Values } from "./values.ts";

export function DiscountSection(): ReactNode {
  const isFixed = useWatch<Values, "kind">({ name: "kind" }) === "amount";
  const amounts = useWatch<Values, "amounts">({ name: "amounts" });
  const { fields, append, remove } = useFieldArray<Values, "amounts">({ name: "amounts" });
  // A fixed amount shows a cap only if it has one, but the field must not vanish while it is retyped.
  const [retypedRow, setRetypedRow] = useState<string>();
  const isOnly = fields.length === 1;
  return (
    <Section title="Discount">
      <div className="fields">
        <Select
          name="kind"
          label="Type"
          options={{ percent: "Percentage", amount: "Fixed amount" }}
        />
        {!isFixed && <Input name="percentOff" label="Percent off" inputMode="decimal" />}
        <Select
          name="appliesTo"
          label="Taken from"
          options={{ GOODS: "The items", SHIPPING: "Shipping" }}
        />
      </div>
      {fields.map(({ id }, n) => (
        <Row key={id} label={`amounts ${n + 1}`} onRemove={isOnly ? undefined : () => remove(n)}>
          <CurrencySelect
            name={`amounts.${n}.currency`}
            blank={isOnly && !isFixed ? "Any" : undefined}
          />
          {isFixed && (
            <Input name={`amounts.${n}.amountOff`} label="Amount off" inputMode="decimal" />
          )}
          {(!isFixed || amounts[n]?.maxAmountOff || id === retypedRow) && (
            <Input
              name={`amounts.${n}.maxAmountOff`}
              label="Maximum discount"
              placeholder="None"
              inputMode="decimal"
              onFocus={() => isFixed && setRetypedRow(id)}
            />
          )}
          <Input
            name={`amounts.${n}.minSubtotal`}
            label="Minimum order"
            placeholder="None"
            inputMode="decimal"
          />
        </Row>
      ))}
      <div className="actions">
        <Button onClick={() => append(NO_AMOUNTS)}>
          <PlusIcon aria-hidden /> Add a currency
        </Button>
      </div>
      <div className="fields">
        <TextArea
          name="itemTags"
          label="Only items tagged"
          hint="Optional. Your shop's tags, one on each line."
        />
        <TextArea
          name="excludedTags"
          label="Never items tagged"
          hint="Optional. One on each line."
        />
      </div>
    </Section>
  );
}
