import { Tokenizer } from "htmlparser2";

export type Attributes = ReadonlyMap<string, string>;

export interface TagListener {
  open(name: string, attributes: Attributes, selfClosing: boolean): void;
  close(name: string): void;
  text(text: string): void;
  /** Inside SVG and MathML, `<title>` and `<style>` are tags like any other. */
  isInForeignContent(): boolean;
}

/**
 * Reports tags and text as they are written, with entities decoded. This is htmlparser2's tokenizer without
 * its parser, whose time grows with the square of the nesting.
 */
export function readTags(html: string, listener: TagListener): void {
  let tag = "";
  let attributes = new Map<string, string>();
  let attribute = "";
  let value = "";
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const ignore = (): void => {};

  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end): void {
        tag = nameAt(start, end);
        attributes = new Map();
      },
      onattribname(start, end): void {
        attribute = nameAt(start, end);
        value = "";
      },
      onattribdata(start, end): void {
        value += html.slice(start, end);
      },
      onattribentity(codePoint): void {
        value += String.fromCodePoint(codePoint);
      },
      onattribend(): void {
        if (!attributes.has(attribute)) attributes.set(attribute, value);
      },
      onopentagend: () => listener.open(tag, attributes, false),
      onselfclosingtag: () => listener.open(tag, attributes, true),
      onclosetag: (start, end) => listener.close(nameAt(start, end)),
      ontext: (start, end) => listener.text(html.slice(start, end)),
      ontextentity: (codePoint) => listener.text(String.fromCodePoint(codePoint)),
      isInForeignContext: () => listener.isInForeignContent(),
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
}
