import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from "react";
import { type Input, useClient } from "../../../client/hooks.ts";
import { toastProblem } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import type { BrowserState, Whose } from "./watch.ts";

type RemoteEvent = Input<"sendBrowserInput">["events"][number];

const MAX_AT_ONCE = 500;

/** Sends one request at a time, which keeps the order. Of moves that wait, only the last is sent. */
function inputQueue(
  send: (events: RemoteEvent[]) => Promise<unknown>,
  fail: (error: unknown) => void,
): (event: RemoteEvent) => void {
  const waiting: RemoteEvent[] = [];
  let isSending = false;

  async function drain(): Promise<void> {
    isSending = true;
    try {
      while (waiting.length > 0) await send(waiting.splice(0, MAX_AT_ONCE));
    } catch (error) {
      // What follows a lost click would be typed into the wrong place.
      waiting.length = 0;
      fail(error);
    }
    isSending = false;
  }

  return (event) => {
    if (event.type === "move" && waiting.at(-1)?.type === "move") waiting.pop();
    waiting.push(event);
    if (!isSending) void drain();
  };
}

const MODIFIERS = ["Alt", "Control", "Meta", "Shift"] as const;
const BUTTONS = ["left", "middle", "right"] as const;
/** These reach the page as the text that comes of them. */
const COMPOSING_KEYS = ["Dead", "Process", "Unidentified", "AltGraph", ...MODIFIERS];

/**
 * Lies over the picture, and passes the mouse and the keyboard on. It is a text field, so that pasting, input
 * methods and a phone's keyboard work.
 */
export function RemoteControls({ whose, state }: { whose: Whose; state: BrowserState }): ReactNode {
  const client = useClient();
  const [send] = useState(() =>
    inputQueue((events) => client.call("sendBrowserInput", { ...whose, events }), toastProblem),
  );

  function pointOf({ clientX, clientY, currentTarget }: MouseEvent): { x: number; y: number } {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const scale = state.width / width;
    return { x: (clientX - left) * scale, y: (clientY - top) * scale };
  }

  function press(type: "down" | "up", event: MouseEvent): void {
    const button = BUTTONS[event.button];
    if (button) send({ type, ...pointOf(event), button, clicks: Math.min(event.detail || 1, 3) });
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const { key, ctrlKey, metaKey, nativeEvent } = event;
    // Tab goes to the page, so there has to be another way out.
    if (key === "Escape") {
      event.currentTarget.blur();
      return;
    }
    const isPaste = (ctrlKey || metaKey) && key.toLowerCase() === "v";
    const isLayoutCharacter =
      key.length === 1 && (event.getModifierState("AltGraph") || (event.altKey && !ctrlKey));
    if (nativeEvent.isComposing || COMPOSING_KEYS.includes(key) || isPaste || isLayoutCharacter) return;
    event.preventDefault();
    send({ type: "key", key, modifiers: MODIFIERS.filter((name) => event.getModifierState(name)) });
  }

  function sendText(field: HTMLTextAreaElement): void {
    if (field.value) send({ type: "text", text: field.value });
    field.value = "";
  }

  return (
    <textarea
      aria-label={t`The page. Escape leaves it.`}
      autoCapitalize="off"
      autoComplete="off"
      spellCheck={false}
      className="absolute inset-0 size-full cursor-default touch-pinch-zoom resize-none rounded-lg text-base text-transparent caret-transparent"
      onMouseMove={(event) => send({ type: "move", ...pointOf(event) })}
      onMouseDown={(event) => press("down", event)}
      onMouseUp={(event) => press("up", event)}
      onPointerMove={(event) => {
        if (event.pointerType === "touch")
          send({ type: "wheel", ...pointOf(event), dx: -event.movementX * 3, dy: -event.movementY * 3 });
      }}
      onWheel={(event) => send({ type: "wheel", ...pointOf(event), dx: event.deltaX, dy: event.deltaY })}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={onKeyDown}
      onInput={({ nativeEvent, currentTarget }) => !nativeEvent.isComposing && sendText(currentTarget)}
      onCompositionEnd={({ currentTarget }) => sendText(currentTarget)}
    />
  );
}
