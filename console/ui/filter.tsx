import type { ReactNode } from "react";

interface Props<Value extends string> {
  label: string;
  options: Record<NoInfer<Value>, string>;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A row of buttons, of which one is pressed. */
export function Filter<Value extends string>(props: Props<Value>): ReactNode {
  const { label, options, value, onChange } = props;
  return (
    <div className="filter" role="group" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {options[option]}
        </button>
      ))}
    </div>
  );
}
