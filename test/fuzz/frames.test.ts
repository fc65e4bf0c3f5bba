// Each adapter listens to its fake, whose frames are damaged on their way out.
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { PLATFORMS } from "../../channels/registry.ts";
import { parseExactly } from "../../channels/wechat/updates.ts";
import { connect, direct, memoryNotes } from "../channels/wecom/harness.ts";
import { KINDS } from "../fakes/kinds.ts";
import { toWire } from "../fakes/wechat/rules.ts";
import { gate, png } from "../support/team.ts";
import { damaged, damages } from "./damage.ts";
import { fuzzing, textOf } from "./fuzzing.ts";

/** The method through which each fake's frames leave, and which of its arguments is the frame. */
const OUTLETS = {
  telegram: (fake) => [fake.world.updates, "force", 0],
  slack: (fake) => [fake.sockets, "push", 0],
  discord: (fake) => [fake.world, "dispatch", 1],
  feishu: (fake) => [fake.sockets, "emit", 1],
  dingtalk: (fake) => [fake.stream, "sendRaw", 0],
  wechat: (fake) => [fake.feed, "add", 0],
  wecom: (fake) => [fake.sockets, "deliver", 0],
};

const chat = z.object({ id: z.string(), kind: z.enum(["direct", "group"]), title: z.string().optional() });
const sender = z.object({ id: z.string(), name: z.string(), kind: z.enum(["person", "bot", "self"]) });
const where = { id: z.string(), chat, sender, thread: z.string().optional() };

/** What the port promises the gateway. */
const inbound = z.discriminatedUnion("kind", [
  z.object({
    ...{ kind: z.literal("message"), ...where, sentAt: z.number(), text: z.string(), addressed: z.boolean() },
    attachments: z.array(
      z.object({ ref: z.string(), name: z.string(), mediaType: z.string(), bytes: z.number().optional() }),
    ),
    quote: z.union([z.object({ text: z.string() }), z.object({ id: z.string() })]).optional(),
  }),
  z.object({ kind: z.literal("press"), ...where, value: z.string() }),
  z.object({ kind: z.literal("joined"), chat }),
  z.object({
    kind: z.literal("revision"),
    chatId: z.string(),
    messageId: z.string(),
    text: z.string().nullable(),
  }),
]);

test.each(KINDS)(
  "a damaged frame from $name costs neither the connection nor the next message",
  async (kind) => {
    const fake = await kind.start();
    onTestFinished(() => fake.close());
    const platform = PLATFORMS.get(fake.type);
    const channel = await platform.open(platform.settings.parse(fake.settings), direct, memoryNotes());
    const from = fake.user("Ada");
    const inGroup = { from, chat: fake.group("Crew", [from]), mention: true };
    const { inbox, ended } = await connect(channel);
    await expect.poll(() => fake.connected).toBe(true);

    /** Resolves once all that was sent before has been dealt with. */
    async function passes(text: string) {
      const heard = gate();
      inbox.accept = async (events) => {
        inbox.events.push(...events);
        if (events.some((event) => event.text === text)) heard.open();
      };
      const posted = fake.say({ from, text });
      expect(await Promise.race([heard.opened.then(() => "heard"), ended])).toBe("heard");
      return posted;
    }

    const quote = await passes("first");
    const document = { name: "notes.txt", mediaType: "text/plain", content: Buffer.from("notes") };
    const actions = {
      text: () => fake.say({ from, text: "hello" }),
      mention: () => fake.say({ ...inGroup, text: "see https://example.com" }),
      quote: () => fake.say({ from, text: "this", quote }),
      picture: () => fake.say({ from, text: "look", files: [png()] }),
      document: () => fake.say({ from, files: [document] }),
      invitation: () => fake.invite("Guests", from),
      ...(fake.edit && { edit: () => fake.edit(quote, "changed") }),
      ...(kind.buttons && { press: await pressOn(channel, fake, from) }),
    };

    const [outlet, method, position] = OUTLETS[fake.type](fake);
    const emit = outlet[method];
    let serial = 0;
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...Object.keys(actions)), damages, async (action, damage) => {
        outlet[method] = (...args) => emit.apply(outlet, args.with(position, like(args[position], damage)));
        actions[action]();
        outlet[method] = emit;
        await passes(`next ${++serial}`);
        for (const event of inbox.events.splice(0))
          expect(inbound.safeParse(event).error, JSON.stringify(event)).toBeUndefined();
      }),
      // After a failure the connection may be gone, so no smaller case could be tried.
      { ...fuzzing(150), endOnFailure: true },
    );
  },
);

test("WeChat's JSON keeps every digit of an id, and changes nothing else", () => {
  const others = fc.oneof(fc.jsonValue(), textOf(['"', "\\", "1234567890123456789", ":", " "]));
  fc.assert(
    fc.property(others, fc.bigInt(10n ** 15n, 2n ** 64n), (other, id) => {
      const json = JSON.stringify(other);
      fc.pre(!/(?<![\d."])\d{16,}/.test(json) || typeof other === "string");
      expect(parseExactly(toWire([other, id, other]))).toEqual([
        JSON.parse(json),
        String(id),
        JSON.parse(json),
      ]);
    }),
    fuzzing(500),
  );
});

/** A frame that is text stays text, and the fakes take no frame that is not there at all. */
function like(frame, damage) {
  const result = damaged(frame, damage) ?? 0;
  if (typeof frame === "string") return typeof result === "string" ? result : JSON.stringify(result);
  return typeof result === "object" ? result : {};
}

async function pressOn(channel, fake, from) {
  const [part] = channel.format("Choose");
  const chat = fake.direct(from);
  await channel.send({ chat }, { key: "card", part, buttons: [{ label: "Yes", value: "/approve A" }] });
  const [card] = fake.messages(chat);
  return () => fake.press(from, card, "Yes");
}
