/** What a person does in a browser that they have taken over. None of it is kept anywhere. */
import type { Page } from "playwright-core";
import { z } from "zod";

export const VIEWPORT = { width: 1280, height: 800 };
export const MAX_TEXT_LENGTH = 100_000;

const pixels = z.number().min(-100_000).max(100_000);
const point = { x: pixels, y: pixels };

export const inputEvent = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("move"), ...point }),
  z.strictObject({
    type: z.enum(["down", "up"]),
    ...point,
    button: z.enum(["left", "middle", "right"]).default("left"),
    clicks: z.int().min(1).max(3).default(1).describe("2 for the second click of a double click"),
  }),
  z.strictObject({ type: z.literal("wheel"), ...point, dx: pixels, dy: pixels }),
  z.strictObject({
    type: z.literal("key"),
    key: z.string().min(1).max(30).describe("As `KeyboardEvent.key` has it. It is pressed and released"),
    modifiers: z
      .array(z.enum(["Alt", "Control", "Meta", "Shift"]))
      .max(4)
      .default([]),
  }),
  z.strictObject({
    type: z.literal("text"),
    text: z.string().max(MAX_TEXT_LENGTH).describe("Pasted, or composed with an input method"),
  }),
]);

export type InputEvent = z.output<typeof inputEvent>;

export async function dispatch({ mouse, keyboard }: Page, event: InputEvent): Promise<void> {
  if ("x" in event) await mouse.move(event.x, event.y);
  switch (event.type) {
    case "down":
    case "up":
      return mouse[event.type]({ button: event.button, clickCount: event.clicks });
    case "wheel":
      return mouse.wheel(event.dx, event.dy);
    case "text":
      return keyboard.insertText(event.text);
    case "key": {
      // Playwright knows the keys of a US keyboard. Any other character goes in as text.
      if (/^\P{ASCII}$/u.test(event.key)) return keyboard.insertText(event.key);
      const modifiers = event.modifiers.map((name) => (name === "Meta" ? "ControlOrMeta" : name));
      for (const name of modifiers) await keyboard.down(name);
      // A key that it does not know, such as a dead key, does nothing.
      await keyboard.press(event.key).catch(() => {});
      for (const name of modifiers) await keyboard.up(name);
    }
  }
}
