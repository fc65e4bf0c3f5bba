import { type ReactNode, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { ChatTicks, isAddressNeeded } from "../../kit/chat-ticks.tsx";
import { fieldProblem } from "../../kit/form.tsx";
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
export function ChatsField({ initial, ...field }: ChatsFieldProps): ReactNode {
  const [ticked, setTicked] = useState(initial);
  return (
    <>
      <input type="hidden" name={field.name} value={ticked.join(",")} />
      <ChatTicks {...field} ticked={ticked} onChange={setTicked} />
    </>
  );
}

export function titleOf({ value, label }: ChatChoice): string {
  return isAddressNeeded(value, label) ? `${label} (${value})` : label;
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
