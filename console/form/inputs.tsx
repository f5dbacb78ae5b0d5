// Fields that are bound to the coupon's form by their path.
import { Cross2Icon } from "@radix-ui/react-icons";
import type { ComponentProps, ReactNode } from "react";
import {
  get,
  useFormContext,
  useFormState,
  type FieldError,
  type UseFormRegisterReturn,
} from "react-hook-form";
import { Button } from "../ui/button.tsx";
import { Choice, Field, Options, optionsOf } from "../ui/field.tsx";
import { CURRENCIES } from "../words/money.ts";
import type { Path } from "./read-values.ts";
import type { Values } from "./values.ts";

interface Props {
  name: Path;
  label: string;
  hint?: ReactNode;
}

function useBinding(name: Path): { error?: string; control: UseFormRegisterReturn } {
  const { errors } = useFormState<Values>({ name });
  const error = get(errors, name) as FieldError | undefined;
  return { error: error?.message, control: useFormContext<Values>().register(name) };
}

export function Input({ name, label, hint, ...input }: Props & ComponentProps<"input">): ReactNode {
  const { error, control } = useBinding(name);
  return (
    <Field {...{ label, hint, error }}>
      <input autoComplete="off" {...input} {...control} />
    </Field>
  );
}

export function TextArea({ name, label, hint }: Props): ReactNode {
  const { error, control } = useBinding(name);
  return (
    <Field {...{ label, hint, error }}>
      <textarea rows={2} {...control} />
    </Field>
  );
}

export function Select({
  name,
  label,
  hint,
  options,
}: Props & { options: Record<string, string> }): ReactNode {
  const { error, control } = useBinding(name);
  const value = String(useFormContext<Values>().getValues(name));
  return (
    <Field {...{ label, hint, error }}>
      <select {...control}>
        {/* The server knows currencies and time zones that the list may lack. */}
        <Options of={{ ...options, [value]: options[value] ?? value }} />
      </select>
    </Field>
  );
}

export function CurrencySelect({
  name,
  blank = "Choose…",
}: {
  name: Path;
  blank?: string;
}): ReactNode {
  return <Select name={name} label="Currency" options={{ "": blank, ...optionsOf(CURRENCIES) }} />;
}

export function Check({ name, ...rest }: Props & { disabled?: boolean }): ReactNode {
  return <Choice type="checkbox" {...rest} {...useBinding(name).control} />;
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

interface RowProps {
  label: string;
  onRemove?(): void;
  children: ReactNode;
}

/** One item of a list of settings. */
export function Row({ label, onRemove, children }: RowProps): ReactNode {
  return (
    <div className="removable" role="group" aria-label={label}>
      <div className="fields">{children}</div>
      {onRemove && (
        <Button kind="quiet" aria-label={`Remove ${label}`} onClick={onRemove}>
          <Cross2Icon aria-hidden />
        </Button>
      )}
    </div>
  );
}
