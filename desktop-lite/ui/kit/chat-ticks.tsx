import { type ReactNode, useState } from "react";
import { Checkbox, Field } from "./fields.tsx";

interface ChatTicksProps {
  readonly name: string;
  readonly label: string;
  readonly hint?: string;
  /** What to say when there is nothing to tick. */
  readonly none?: string;
  readonly choices: readonly { value: string; label: string }[];
  readonly ticked: readonly string[];
  onChange(ticked: string[]): void;
}

/** A field of chats to tick. One that was ticked at first stays on offer, such as a thread that was named elsewhere. */
export function ChatTicks({ none, choices, ticked, onChange, ...field }: ChatTicksProps): ReactNode {
  const [first] = useState(ticked);
  const unlisted = first.filter((address) => !choices.some(({ value }) => value === address));
  const all = [...unlisted.map((value) => ({ value, label: value })), ...choices];
  return (
    <Field {...field}>
      {(control) => (
        <fieldset
          {...control}
          aria-label={field.label}
          tabIndex={-1}
          className="max-h-48 min-w-0 space-y-2 overflow-y-auto rounded-lg border border-edge p-3 aria-invalid:border-bad"
        >
          {all.length === 0 && <p className="text-muted">{none}</p>}
          {all.map(({ value, label }) => (
            <Checkbox
              key={value}
              label={
                <>
                  <bdi>{label}</bdi>{" "}
                  {isAddressNeeded(value, label) && <span className="text-xs text-muted">{value}</span>}
                </>
              }
              checked={ticked.includes(value)}
              onChange={({ target }) =>
                onChange(target.checked ? [...ticked, value] : ticked.filter((other) => other !== value))
              }
            />
          ))}
        </fieldset>
      )}
    </Field>
  );
}

/** The address goes with the name, since anyone can take any name. A word such as `internal` is no address. */
export function isAddressNeeded(value: string, label: string): boolean {
  return value !== label && value.includes(":");
}
