import { type Span, textOf } from "./markdown/tree.ts";

export const ZERO_WIDTH_SPACE = "\u200b";

/** Leaves room for a label in any platform's message. A longer address is shown as text. */
const MAX_LINK_LENGTH = 1000;

/** The host needs a dot: platforms drop a link to `http://localhost`, address and all. */
const LINKABLE = /^(?:https?:\/\/[\p{L}\p{N}_-]+\.[\p{L}\p{N}]|mailto:[^@\s]+@)/iu;

/** The colon of a scheme, or a dot in a domain or an IP address. */
const ADDRESS_JOINT = /:(?=\/\/)|(?<=[\p{L}\p{M}\p{N}_-])\.(?=\p{L}[\p{L}\p{M}]|\d{1,3}\.\d{1,3}\.\d)/gu;

/** Common file endings that are not top-level domains, unlike `md`, `py`, `sh` or `zip`. */
const FILE_ENDING = /\.(?:[jt]sx?|json|ya?ml|toml|txt|log|csv|pdf|docx?|xlsx?|png|jpe?g|html|css)(?![\w-])/g;

/** The address to link to, or nothing when the target may only be shown. */
export function liveAddress(target: string): string | undefined {
  if (target.length > MAX_LINK_LENGTH || !LINKABLE.test(target)) return undefined;
  const address = target.replace(/[\s\p{Cc}<>"`|\\]/gu, encodeURIComponent);
  return address.replaceAll("&", "&amp;").length <= MAX_LINK_LENGTH ? address : undefined;
}

/** Errs towards yes, since each platform has its own idea of what a bare domain is. */
export function holdsAddress(text: string): boolean {
  return text.replace(FILE_ENDING, "").search(ADDRESS_JOINT) >= 0;
}

/** Takes the links off a line and breaks its bare addresses invisibly, also those that cross styles. */
export function defuse(line: readonly Span[]): Span[] {
  const joints = new Set(Array.from(textOf(line).matchAll(ADDRESS_JOINT), (match) => match.index));
  let start = 0;
  return line.map((span) => {
    const text = span.text.replace(/[:.]/g, (mark: string, index: number) =>
      joints.has(start + index) ? mark + ZERO_WIDTH_SPACE : mark,
    );
    start += span.text.length;
    return { ...span, text, link: undefined };
  });
}
