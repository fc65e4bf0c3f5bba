import { BLOCKS, type Element, isLeftOut, STRUCTURES, VOID_ELEMENTS } from "./elements.ts";
import { type Attributes, readTags, type TagListener } from "./tags.ts";

/** Deeper elements give their text to the one at this depth, so the tree is safe to walk by recursion. */
const MAX_DEPTH = 100;
const MAX_ELEMENTS = 150_000;
const MAX_LINES = 150_000;

/** End tags that a page may omit: a new element `ends` an open one, unless one of `within` lies between. */
const IMPLIED_ENDS = new Map([
  ["a", { ends: ["a"], within: ["table"] }],
  ["li", { ends: ["li"], within: ["ul", "ol", "menu", "table"] }],
  ["dt", { ends: ["dt", "dd"], within: ["dl", "table"] }],
  ["dd", { ends: ["dt", "dd"], within: ["dl", "table"] }],
  ["td", { ends: ["td", "th"], within: ["table"] }],
  ["th", { ends: ["td", "th"], within: ["table"] }],
  ["tr", { ends: ["tr", "caption"], within: ["table"] }],
]);

export interface Tree {
  /** Holds only what is to be read. */
  readonly root: Element;
  readonly title: Element | undefined;
  readonly baseHref: string | undefined;
  readonly whole: boolean;
}

/** Takes time in proportion to the length of the page, however it is nested. */
export function parseTree(html: string): Tree {
  const builder = new TreeBuilder();
  const start = html.split("\n", MAX_LINES).join("\n");
  readTags(start, builder);
  const tree = builder.finish();
  return { ...tree, whole: tree.whole && start.length === html.length };
}

class TreeBuilder implements TagListener {
  private readonly root = newElement("", new Map());
  /** The open elements, each with the one that receives its content. */
  private readonly stack: { readonly name: string; readonly holder: Element }[] = [];
  /** Where on the stack each name is, so that nothing has to search it. */
  private readonly positions = new Map<string, number[]>();
  private elementCount = 0;
  private title: Element | undefined;
  private baseHref: string | undefined;

  open(name: string, attributes: Attributes, selfClosing: boolean): void {
    this.elementCount++;
    if (this.isFull()) return;

    const implied = IMPLIED_ENDS.get(name);
    if (implied) this.closeNearest(implied.ends, implied.within);
    if (BLOCKS.has(name)) this.closeNearest(["p"], ["button", "object", "svg", "template"]);

    const element = newElement(name, attributes);
    if (name === "title" && !this.isInForeignContent()) this.title ??= element;
    if (name === "base") this.baseHref ??= attributes.get("href");

    this.push(name, this.place(element));
    if (VOID_ELEMENTS.has(name) || (selfClosing && this.isInForeignContent())) this.pop();
  }

  close(name: string): void {
    this.closeNearest([name], ["table"]);
  }

  text(text: string): void {
    if (this.isFull()) return;
    const holder = this.holder();
    holder.children.push(text);
    holder.textLength += text.trim().length;
  }

  isInForeignContent(): boolean {
    return this.nearest(["svg", "math"]) >= 0;
  }

  finish(): Tree {
    while (this.stack.length > 0) this.pop();
    return { root: this.root, title: this.title, baseHref: this.baseHref, whole: !this.isFull() };
  }

  /** Gives the holder of the element's content. One that is left out holds it outside the tree. */
  private place(element: Element): Element {
    if (isLeftOut(element)) return element;

    const parent = this.holder();
    if (this.stack.length < MAX_DEPTH) {
      parent.children.push(element);
      return element;
    }
    const breaksLine = BLOCKS.has(element.name) || element.name === "br";
    if (breaksLine && parent.children.at(-1) !== " ") parent.children.push(" ");
    return parent;
  }

  private closeNearest(names: readonly string[], within: readonly string[]): void {
    const position = this.nearest(names);
    if (position < 0 || position < this.nearest(within)) return;
    while (this.stack.length > position) this.pop();
  }

  private nearest(names: readonly string[]): number {
    return names.reduce((best, name) => Math.max(best, this.positions.get(name)?.at(-1) ?? -1), -1);
  }

  private push(name: string, holder: Element): void {
    const positions = this.positions.get(name) ?? [];
    positions.push(this.stack.length);
    this.positions.set(name, positions);
    this.stack.push({ name, holder });
  }

  private pop(): void {
    const closed = this.stack.pop();
    if (!closed) return;
    this.positions.get(closed.name)?.pop();

    const parent = this.holder();
    if (parent.children.at(-1) !== closed.holder) return;
    parent.textLength += closed.holder.textLength;
    parent.holdsStructure ||= closed.holder.holdsStructure || STRUCTURES.has(closed.name);
  }

  private holder(): Element {
    return this.stack.at(-1)?.holder ?? this.root;
  }

  private isFull(): boolean {
    return this.elementCount > MAX_ELEMENTS;
  }
}

function newElement(name: string, attributes: Attributes): Element {
  return { name, attributes, children: [], textLength: 0, holdsStructure: false };
}
