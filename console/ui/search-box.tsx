import { MagnifyingGlassIcon } from "@radix-ui/react-icons";
import { useEffect, useState, type ReactNode } from "react";

const PAUSE_MS = 200;

interface Props {
  label: string;
  value: string;
  maxLength: number;
  onChange(value: string): void;
}

export function SearchBox({ label, onChange, ...input }: Props): ReactNode {
  return (
    <div className="search">
      <MagnifyingGlassIcon aria-hidden />
      <input
        {...input}
        type="search"
        autoComplete="off"
        spellCheck={false}
        aria-label={label}
        placeholder={label}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

/** The text as it was when the typing last paused. */
export function useDebounced(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
