import type { Attributes } from "./tags.ts";

export type Node = Element | string;

export interface Element {
  readonly name: string;
  readonly attributes: Attributes;
  readonly children: Node[];
  /** Of all the text inside it. */
  textLength: number;
  /** It has a heading, a table or a code block inside, which would not survive on one line. */
  holdsStructure: boolean;
}

function names(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

export const HEADINGS = names("h1 h2 h3 h4 h5 h6");
export const STRUCTURES = new Set([...HEADINGS, "table", "pre"]);
export const VOID_ELEMENTS = names(
  "area base br col embed frame hr img input link meta param source track wbr",
);
export const BLOCKS = new Set([
  ...STRUCTURES,
  ...names(`address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption
    figure footer form header hr legend li main menu nav ol p section summary td th tr ul`),
]);

const UNREAD_ELEMENTS =
  names(`audio canvas datalist iframe nav noembed noframes object script select style svg
  template textarea title video`);
const UNREAD_ROLES = names("navigation menu menubar search");
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

/** What a reader would not see, or would skip. Style sheets are not consulted. */
export function isLeftOut({ name, attributes }: Element): boolean {
  // A page that hides all of itself does so only until its scripts have run.
  if (name === "html" || name === "body") return false;
  return (
    UNREAD_ELEMENTS.has(name) ||
    UNREAD_ROLES.has(attributes.get("role") ?? "") ||
    (attributes.has("hidden") && attributes.get("hidden") !== "until-found") ||
    attributes.get("aria-hidden") === "true" ||
    (name === "dialog" && !attributes.has("open")) ||
    HIDING_STYLE.test(attributes.get("style") ?? "")
  );
}

/** The outermost elements under `parent` that match. */
export function findAll(parent: Element, matches: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  search(parent);
  return found;

  function search({ children }: Element): void {
    for (const child of children) {
      if (typeof child === "string") continue;
      if (matches(child)) found.push(child);
      else search(child);
    }
  }
}

/** The text with its white space as written. Highlighters make each line of code a `div`, or end it with `br`. */
export function rawText(element: Element): string {
  const parts: string[] = [];
  collect(element);
  return parts.join("");

  function collect(node: Node): void {
    if (typeof node === "string") {
      parts.push(node);
      return;
    }
    for (const child of node.children) collect(child);
    if (node.name === "br" || (node.name === "div" && !parts.at(-1)?.endsWith("\n"))) parts.push("\n");
  }
}
