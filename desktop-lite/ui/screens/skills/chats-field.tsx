import { type ReactNode, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { Checkbox } from "../../kit/fields.tsx";
import { fieldProblem, useProblem } from "../../kit/form.tsx";
import { Sentence } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";

export interface ChatChoice {
  readonly value: string;
  readonly label: string;
}

export interface ChatsFieldProps {
  readonly name: string;
  readonly label: string;
  readonly hint?: string;
  readonly choices: readonly ChatChoice[];
  readonly initial: readonly string[];
}

export const INTERNAL = "internal";

/** The form gets the ticked addresses with commas between them. */
export function ChatsField({ name, label, hint, choices, initial }: ChatsFieldProps): ReactNode {
  const [ticked, setTicked] = useState(initial);
  const problem = useProblem(name);
  const unlisted = initial.filter((address) => !choices.some(({ value }) => value === address));
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">{label}</legend>
      <input type="hidden" name={name} value={ticked.join(",")} />
      <div className="max-h-56 space-y-2 overflow-y-auto rounded-lg border border-edge p-3">
        {[...choices, ...unlisted.map((value) => ({ value, label: value }))].map((choice) => (
          <Checkbox
            key={choice.value}
            label={titleOf(choice)}
            aria-invalid={problem !== undefined}
            checked={ticked.includes(choice.value)}
            onChange={({ target }) =>
              setTicked(
                target.checked ? [...ticked, choice.value] : ticked.filter((other) => other !== choice.value),
              )
            }
          />
        ))}
      </div>
      {problem && (
        <p role="alert" className="text-[13px] text-bad">
          <Sentence text={problem} />
        </p>
      )}
      {hint && <p className="text-[13px] text-muted">{hint}</p>}
    </fieldset>
  );
}

/** The address goes with the name, since anyone can take any name. */
export function titleOf({ value, label }: ChatChoice): string {
  return label === value || value === INTERNAL ? label : `${label} (${value})`;
}

/** Those that a skill can be given to. */
export function useSkillChats(): ChatChoice[] {
  const groups = useFoyerQuery("listGroups", {}, { live: false }).data ?? [];
  const people = useFoyerQuery("listPeople", {}, { live: false }).data ?? [];
  return [
    { value: INTERNAL, label: t`Every chat but external groups` },
    ...groups
      .filter(({ mode }) => mode)
      .map(({ address, title }) => ({ value: address, label: title || address })),
    ...people.map(({ address, name }) => ({ value: address, label: name || address })),
  ];
}

export function chatsIn({ chats }: Record<string, string>): string[] {
  if (!chats) throw fieldProblem("chats", t`Tick at least one.`);
  return chats.split(",");
}
