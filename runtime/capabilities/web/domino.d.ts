// The package's own types are declared under another name, and need the browser's.
declare module "@mixmark-io/domino" {
  export interface Element {
    readonly localName: string;
    readonly children: ArrayLike<Element>;
    readonly parentElement: Element | null;
    textContent: string;
    innerHTML: string;
    outerHTML: string;
    getAttribute(name: string): string | null;
    querySelector(selector: string): Element | undefined;
    querySelectorAll(selector: string): ArrayLike<Element>;
    closest(selector: string): Element | null;
    appendChild(node: unknown): void;
    remove(): void;
  }
  export interface Document extends Pick<Element, "querySelector" | "querySelectorAll"> {
    readonly body: Element;
    createTextNode(text: string): unknown;
  }
  export function createDocument(html: string, force: true): Document;
}
