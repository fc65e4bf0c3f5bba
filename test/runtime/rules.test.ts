import fc from "fast-check";
import { expect, test } from "vitest";
import { standingIn } from "../../runtime/core/chats/chats.ts";
import { folderNeed, pathNeed } from "../../runtime/core/files/folders.ts";
import { exactly, matches } from "../../runtime/core/permissions/patterns.ts";
import { judge } from "../../runtime/core/permissions/rules.ts";

const group = {
  address: "chat:crew",
  formerAddress: "chat:old",
  account: null,
  personId: null,
  workspace: "default",
};
const max = { personId: 1, accounts: ["chat:max"], role: "member", chat: group, thread: "7" };
const post = { scope: "chat.post", resource: "chat:leads" };

function verdict(rules: object[], need = post, asker = {}) {
  const filled = rules.map(({ allow, deny, ...rest }) => ({
    id: "1",
    effect: allow ? "allow" : "deny",
    scope: allow ?? deny,
    resource: "*",
    ...rest,
  }));
  return judge(need, { ...max, ...asker }, filled, 1000).verdict;
}

test.each([
  [{ allow: "chat.*" }, "allow"],
  [{ allow: "chat.read" }, "ask"],
  [{ allow: "*", resource: "chat:lead" }, "ask"],
  [{ allow: "*", who: { role: "guest" } }, "allow"],
  [{ allow: "*", who: { role: "owner" } }, "ask"],
  [{ deny: "*", who: { role: "guest" } }, "ask"],
  [{ deny: "*", who: { role: "owner" } }, "deny"],
  [{ allow: "*", who: { account: "chat:max" } }, "allow"],
  [{ allow: "*", who: { account: "other:max" } }, "ask"],
  [{ allow: "*", where: { address: "chat:old" } }, "allow"],
  [{ allow: "*", where: { address: "workspace:default" } }, "allow"],
  [{ allow: "*", where: { address: "chat:crew", thread: "7" } }, "allow"],
  [{ allow: "*", where: { address: "chat:crew", thread: "8" } }, "ask"],
  [{ allow: "*", where: { address: "schedule:1" } }, "ask"],
  [{ allow: "*", until: 1001 }, "allow"],
  [{ allow: "*", until: 1000 }, "ask"],
])("for a member in a group's thread, %j gives %s", (rule, expected) => {
  expect(verdict([rule])).toBe(expected);
});

test("deny wins, in any order, also over what needs no rule", () => {
  const rules = [{ allow: "chat.post", resource: "chat:leads" }, { deny: "*" }];
  expect([verdict(rules), verdict(rules.toReversed()), verdict(rules, { ...post, free: true })]).toEqual([
    "deny",
    "deny",
    "deny",
  ]);
});

test("a host pattern does not match a look-alike", () => {
  const hosts = [
    "en.wikipedia.org",
    "wikipedia.org",
    "evilwikipedia.org",
    "en.wikipedia.org.example",
    "en.wikipediaxorg",
  ];
  expect(hosts.map((host) => matches("*.wikipedia.org", host))).toEqual([true, false, false, false, false]);
});

const own = { kind: "own", name: "" };
const shared = { kind: "shared", name: "shared" };
const folders = { reserved: ["shared"] };
const pieces = fc
  .array(fc.constantFrom("shared/", "./", "a", "b/", ".md", "*", "\\*"), { maxLength: 4 })
  .map((parts) => parts.join(""));
const paths = fc
  .array(fc.constantFrom("a", "b/", ".md", "*"), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join(""));

test("./* is the own folder and no other", () => {
  const rules = [{ allow: "files.write", resource: "./*" }];
  expect([own, shared].map((folder) => verdict(rules, pathNeed("files.write", folder, "a.md")))).toEqual([
    "allow",
    "ask",
  ]);
});

test("a whole folder is never open to the shell while a path in it is closed to the file tools", () => {
  const rule = fc
    .tuple(fc.constantFrom("allow", "deny"), pieces)
    .map(([effect, resource]) => ({ [effect]: "files.write", resource }));
  fc.assert(
    fc.property(
      fc.array(rule, { maxLength: 3 }),
      fc.constantFrom(own, shared),
      paths,
      (rules, folder, path) => {
        const whole = verdict(rules, folderNeed("files.write", folder, folders));
        const single = verdict(rules, pathNeed("files.write", folder, path));
        if (whole === "allow") expect(single).toBe("allow");
        if (single === "deny") expect(whole).toBe("deny");
      },
    ),
    { seed: 1, numRuns: 5000 },
  );
});

test("what a decision allows for one resource, it allows for no other", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "*", "\\", "\n"), maxLength: 5 });
  fc.assert(
    fc.property(
      text,
      text,
      (one, other) => matches(exactly(one), one) && matches(exactly(one), other) === (one === other),
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(["chat:crew", "chat:old"])(
  "a denial in %s holds for a schedule that works in its place",
  (address) => {
    const chat = standingIn({ id: 9, address: "schedule:1", title: "", unattended: {} }, group);
    expect(verdict([{ allow: "*" }, { deny: "*", where: { address } }], post, { chat })).toBe("deny");
  },
);
