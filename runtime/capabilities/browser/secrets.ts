/** The fields whose content no model is shown: passwords, and whatever a person has typed. */
import type { Frame, Locator } from "playwright-core";
import { SECOND_MS } from "../../core/clock.ts";

const MARK = "data-foyer-typed";
const SECRET_FIELDS = `input[type=password i], [${MARK}]`;
const HIDDEN = "(hidden)";
/** A shorter secret is hidden only where it stands alone, or it would be found in every word. */
const MIN_SOUGHT_LENGTH = 4;

/** Runs in every page. The mark outlasts a "show password" button, which changes the field's type. */
export const MARK_TYPED_FIELDS = `addEventListener("beforeinput", (event) => {
  if (event.isTrusted) event.composedPath()[0].setAttribute?.("${MARK}", "");
}, true)`;

interface Field {
  readonly value?: string;
  readonly innerText: string;
  removeAttribute(name: string): void;
}

/** For a field that the agent has filled itself. One that the page has replaced by now needs nothing. */
export async function unmark(field: Locator): Promise<void> {
  await field
    .evaluate((found: Field, mark) => found.removeAttribute(mark), MARK, { timeout: SECOND_MS })
    .catch(() => {});
}

export function secretFields(frame: Frame): Locator {
  return frame.locator(SECRET_FIELDS);
}

export function secretsIn(frame: Frame): Promise<string[]> {
  return secretFields(frame).evaluateAll((fields: Field[]) =>
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's paragraphs are sought one by one.
    fields.flatMap(({ value, innerText }) => value ?? innerText.split("\n")),
  );
}

/** A field's content also turns up in the names of what is around it, such as a table's cell. */
export function hiding(secrets: readonly string[]): (text: string) => string {
  const sought = [...new Set(secrets.map(collapsed))].filter(Boolean).sort((a, b) => b.length - a.length);
  return (text) =>
    sought.reduce(
      (rest, secret) =>
        secret.length >= MIN_SOUGHT_LENGTH || rest === secret ? rest.replaceAll(secret, HIDDEN) : rest,
      collapsed(text),
    );
}

function collapsed(text: string): string {
  return text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
