import fc from "fast-check";
import { expect, test } from "vitest";
import { Commands } from "../../gateway/ingress/commands.ts";
import { openOffice } from "../support/schedules.ts";
import { fuzzing, textOf } from "./fuzzing.ts";

const commands = new Commands();
commands.add({ name: "run", run: () => "" }, { name: "remember", takesText: true, run: () => "" });
const marks = fc.constantFrom("/", "!", "／", "！");

test("only what begins as a command is one, and no word of it is lost", () => {
  const texts = textOf(["/", "!", "！", "/run ", "!Remember", "run", " ", " ", "a", "b", "`", "*", ":"], 8);
  const bare = (text: string) => text.replace(/[\s`*:]/g, "").toLowerCase();
  fc.assert(
    fc.property(texts, (text) => {
      const call = commands.parse(text);
      if (!call) return;
      expect(text).toMatch(/^\s*[`*]*[/!！]/);
      expect(bare(call.name + call.words.join(""))).toBe(bare(text).slice(1));
    }),
    fuzzing(5000),
  );
});

test("a command is found however it is typed or copied", () => {
  const words = fc.array(fc.stringMatching(/^[\w=./-]{1,9}$/), { maxLength: 5 });
  const [names, gaps, wraps] = [
    ["run", "Run", "RUN"],
    [" ", "  ", "\t", "\u00a0", "\u3000"],
    ["", "`", "**"],
  ].map((each) => fc.constantFrom(...each));
  fc.assert(
    fc.property(marks, names, words, gaps, wraps, (mark, name, words, gap, wrap) => {
      const call = commands.parse(`${gap}${wrap}${mark}${[name, ...words].join(gap)}${wrap}\n`);
      expect(call).toMatchObject({ name: "run", words });
    }),
    fuzzing(500),
  );
});

test("a text reaches its command as it was written", () => {
  fc.assert(
    fc.property(marks, textOf(["a", " ", "\n", "*", "`", "/run", ":"]), (mark, text) => {
      expect(commands.parse(`${mark}remember ${text}`).words.join()).toBe(text.trim());
    }),
    fuzzing(500),
  );
});

test("whatever follows a command's name, it is answered and trips nothing up", async () => {
  const actions = { greet: { description: "Greet", run: ["/bin/echo", "{n}"], params: { n: "integer" } } };
  const team = await openOffice({ actions, limits: { messagesPerMinute: 100_000 } });
  const names =
    "help status new stop model agent usage run undo approve deny remember memory forget remind schedules digest link skills claim";
  const words = [
    ..."add edit show pause resume delete take to text: prompt: digest: action: shared: default greet n= me Crew".split(
      " ",
    ),
    ...[
      "in 2 hours",
      "every day",
      "1",
      "0",
      "-1",
      "99999999999999999999",
      "3d",
      "#",
      "*",
      "%",
      '"',
      "\\",
      "..",
      "a/b",
    ],
    ...["constructor", "__proto__", "toString", "字", "😀"],
  ];
  const typed = fc.tuple(
    fc.constantFrom(...names.split(" ")),
    fc.array(fc.constantFrom(...words), { maxLength: 5 }),
  );
  await fc.assert(
    fc.asyncProperty(typed, async ([name, words]) => {
      const before = team.direct(team.owner).length;
      await team.tell({ from: team.owner, text: `!${[name, ...words].join(" ")}` });
      await team.settled();
      expect(team.log.filter((line) => line.includes('"level":"error"'))).toEqual([]);
      expect(team.direct(team.owner).length).toBeGreaterThan(before);
    }),
    { ...fuzzing(80), endOnFailure: true },
  );
});
