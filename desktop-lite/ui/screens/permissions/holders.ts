import {
  CalendarClock,
  Globe,
  LayoutGrid,
  type LucideIcon,
  MessagesSquare,
  UserRound,
  UsersRound,
} from "lucide-react";
import type { Output } from "../../../client/hooks.ts";
import { t } from "../../language/t.ts";

export type Rule = Output<"listRules">[number];

/** Whom or what a rule is filed under. */
export interface Holder {
  readonly kind: "team" | "person" | "chat" | "schedule";
  readonly icon: LucideIcon;
  readonly title: string;
  readonly address?: string;
}

export const ROLES: Readonly<Record<string, string>> = {
  owner: t`Owners`,
  member: t`Members`,
  guest: t`Guests`,
};
const ORDER = ["team", "person", "chat", "schedule"];

/** The narrowest thing that it names: a schedule, a person, a chat, or else a role. */
function holderOf({ who, who_name, where, where_title }: Rule): Holder {
  const place = where ? { title: where_title ?? where, address: where } : undefined;
  if (place && /^(schedule|trigger):/.test(place.address))
    return { kind: "schedule", icon: CalendarClock, ...place };
  if (who && !ROLES[who]) return { kind: "person", icon: UserRound, title: who_name ?? who, address: who };
  if (place?.address.startsWith("workspace:")) return { kind: "team", icon: LayoutGrid, ...place };
  if (place) return { kind: "chat", icon: MessagesSquare, ...place };
  return who
    ? { kind: "team", icon: UsersRound, title: ROLES[who] ?? who }
    : { kind: "team", icon: Globe, title: t`Everyone` };
}

/** What a rule says of who and where that its holder does not. */
export function limitsOf({ who, where, where_title }: Rule, { kind, address }: Holder): string[] {
  const forWhom = who && address && kind !== "person" && (ROLES[who] ?? who);
  const inWhich =
    where && kind === "person" && (where === who ? t`Direct chat` : t`In ${where_title ?? where}`);
  return [forWhom, inWhich].filter((limit) => typeof limit === "string");
}

export function byHolder(rules: readonly Rule[]): { holder: Holder; rules: Rule[] }[] {
  const groups = new Map<string, { holder: Holder; rules: Rule[] }>();
  for (const rule of rules.toSorted((a, b) => a.scope.localeCompare(b.scope))) {
    const holder = holderOf(rule);
    const key = `${holder.kind} ${holder.address ?? holder.title}`;
    groups.set(key, { holder, rules: [...(groups.get(key)?.rules ?? []), rule] });
  }
  return [...groups.values()].sort(
    ({ holder: a }, { holder: b }) =>
      ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || a.title.localeCompare(b.title),
  );
}
