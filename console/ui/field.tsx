import { cloneElement, useId, type ComponentProps, type ReactElement, type ReactNode } from "react";

interface Props {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** One input, select or textarea. */
  children: ReactElement<ComponentProps<"input">>;
}

export function Field({ label, hint, error, children }: Props): ReactNode {
  const id = useId();
  const note = error ?? hint;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, {
        id,
        "aria-invalid": error ? true : undefined,
        "aria-describedby": note ? `${id}-note` : undefined,
      })}
      {note && (
        <p id={`${id}-note`} className={error ? "error" : "hint"}>
          {note}
        </p>
      )}
    </div>
  );
}

interface ChoiceProps extends ComponentProps<"input"> {
  type: "checkbox" | "radio";
  label: ReactNode;
  hint?: ReactNode;
}

export function Choice({ label, hint, ...input }: ChoiceProps): ReactNode {
  return (
    <label className="choice">
      <input {...input} />
      <span>
        {label} {hint && <span className="hint">{hint}</span>}
      </span>
    </label>
  );
}

/** The options of a select, from each value's label. */
export function Options({ of }: { of: Record<string, string> }): ReactNode {
  return Object.entries(of).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

/** Options whose labels are their values. */
export function optionsOf<Value extends string>(values: Value[]): Record<Value, string> {
  return Object.fromEntries<string>(values.map((value) => [value, value])) as Record<Value, string>;
}
