/** The one syntax that notifies someone, in any text that is posted: `[@Dana](person:12)`. */
const MENTION = /\[(@[^[\]\n]{0,200})\]\(person:(\d{1,15})\)/g;
const TARGET = /\]\(person:(\d{1,15})\)/g;

export function mentionOf({ personId, name }: { personId: number; name: string }): string {
  return `[@${name.replace(/[\p{Cc}[\]\\`<>]+/gu, " ").trim()}](person:${personId})`;
}

/** The id in `person:12`, or in a whole mention. */
export function personNamed(typed: string): number | undefined {
  const id = /^(?:\[.*\]\()?person:(\d{1,15})\)?$/i.exec(typed.trim())?.[1];
  return id ? Number(id) : undefined;
}

export function mentionedIn(text: string): number[] {
  return [...new Set(Array.from(text.matchAll(TARGET), ([, id]) => Number(id)))];
}

/** Markdown that shows the same names, and notifies nobody. */
export function quieted(text: string): string {
  return text.replace(TARGET, "](person:)");
}

/** Marks each `@name` of an incoming message with who is meant. Namesakes are taken in order. */
export function withMentions(text: string, people: readonly { personId: number; name: string }[]): string {
  let [done, rest] = ["", text];
  for (const person of people) {
    const at = rest.indexOf(`@${person.name}`);
    if (at < 0) continue;
    done += rest.slice(0, at) + mentionOf(person);
    rest = rest.slice(at + person.name.length + 1);
  }
  return done + rest;
}

/** With each mention as a reader sees it. */
export function withoutMentions(text: string): string {
  return text.replace(MENTION, "$1");
}
