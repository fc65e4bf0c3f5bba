import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { MAX_FILE_BYTES, newEntry, partsOf } from "../../runtime/capabilities/memory/entry.ts";
import { splitFrontMatter } from "../../runtime/core/files/front-matter.ts";
import { fuzzing, textOf } from "./fuzzing.ts";

const SYNTAX = [..."\"'[]{}|>#&*!%@`,?\\-", ": ", " ", "  ", "a", "word", "*a", "&a ", "!!binary ", "!!set "];
const values = textOf(SYNTAX, 8);
const bodies = textOf([...SYNTAX, "\n", "\n---\n", "key: "]);

test("any text is split into plain fields and its own end", () => {
  const heads = textOf([...SYNTAX, "\n", "\n  ", "\nname: ", "\n__proto__: ", "\nkey：", "\n...\n"], 16);
  fc.assert(
    fc.property(heads, bodies, (head, rest) => {
      const text = `---\nname: ${head}\n---\n${rest}`;
      const { fields, body } = splitFrontMatter(text);
      expect(text.endsWith(body) && body.endsWith(rest)).toBe(true);
      for (const value of Object.values(fields)) expect(value).toBeTypeOf("string");
    }),
    fuzzing(2000),
  );
});

test("what a YAML library writes is read back", () => {
  const lines = textOf([...SYNTAX, "\n", "a long run of words that has to be folded "]);
  fc.assert(
    fc.property(values, lines, bodies, (name, description, body) => {
      expect(splitFrontMatter(`---\n${stringify({ name, description })}---\n${body}`)).toEqual({
        fields: { name: name.trim(), description: description.trim() },
        body,
      });
    }),
    fuzzing(1000),
  );
});

test("a memory keeps its text and its author's account, whatever they are called", () => {
  fc.assert(
    fc.property(values, bodies, (name, text) => {
      const origin = { name, account: "telegram:1002", chat: "telegram:-7", date: "2027-01-08" };
      const { account, body } = partsOf(String(newEntry(text, origin)));
      expect([account, body]).toEqual([origin.account, `${text.trim().toWellFormed()}\n`]);
    }),
    fuzzing(1000),
  );
});

test.each(["[", "{a: ", "- ", " ", "\n", "\n a", "\nkey: a"])(
  "a head full of %j is read, or else is only text",
  (piece) => {
    const fileOf = (length: number) => `---\nname: ${piece.repeat(length / piece.length)}\n---\nThe end`;
    expect(splitFrontMatter(fileOf(10_000)).body).toBe("The end");
    expect(splitFrontMatter(fileOf(MAX_FILE_BYTES)).fields).toEqual({});
  },
);
