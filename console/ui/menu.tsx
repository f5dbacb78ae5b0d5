import * as Radix from "@radix-ui/react-dropdown-menu";
import { DotsHorizontalIcon } from "@radix-ui/react-icons";
import { useRef, type ReactNode } from "react";

interface Item {
  label: string;
  isDangerous?: boolean;
  choose(): void;
}

interface Props {
  label: string;
  isInRow?: boolean;
  /** Those that are false do not apply, and are left out. */
  items: (Item | false)[];
}

export function Menu({ label, isInRow, items }: Props): ReactNode {
  const chosen = useRef<Item>(null);
  // Only once the focus is back on the menu's button, so that a dialog can return it there.
  function act(): void {
    chosen.current?.choose();
    chosen.current = null;
  }
  return (
    // A modal menu writes a style element, which the content security policy forbids.
    <Radix.Root modal={false}>
      <Radix.Trigger className={`button icon ${isInRow ? "quiet" : "plain"}`} aria-label={label}>
        <DotsHorizontalIcon aria-hidden />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="menu" align="end" sideOffset={4} onCloseAutoFocus={act}>
          {items
            .filter((item) => item !== false)
            .map((item) => (
              <Radix.Item
                key={item.label}
                className={item.isDangerous ? "dangerous" : undefined}
                onSelect={() => (chosen.current = item)}
              >
                {item.label}
              </Radix.Item>
            ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
