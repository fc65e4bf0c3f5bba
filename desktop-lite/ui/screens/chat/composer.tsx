import { ArrowUp, Paperclip, Square } from "lucide-react";
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
} from "react";
import { Button } from "../../kit/button.tsx";
import { classes } from "../../kit/classes.ts";
import { Notice } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { ChosenFile } from "./files.tsx";
import type { Sender } from "./sending.ts";

/** Safari ends a composition before it tells of the Enter that ended it, and gives that key this code. */
const COMPOSITION_KEY = 229;

interface Props {
  readonly sender: Sender;
  readonly canStop: boolean;
  readonly takesFocus: boolean;
  onSend(): void;
}

export function Composer({ sender, canStop, takesFocus, onSend }: Props): ReactNode {
  const { unsent, writing, choices, attach, stop } = sender;
  const { text, files, model, agent, problem, sending } = writing;
  const box = useRef<HTMLTextAreaElement>(null);
  const filePicker = useRef<HTMLInputElement>(null);
  const problemId = useId();
  const isEmpty = !text.trim() && files.length === 0;

  useEffect(() => {
    if (takesFocus && !isTouch()) box.current?.focus();
  }, [takesFocus]);

  // Not every browser has `field-sizing`. The frame keeps its height meanwhile, or the page above would jump.
  useLayoutEffect(() => {
    const [area, frame] = [box.current, box.current?.parentElement];
    if (!area || !frame) return;
    frame.style.minHeight = `${frame.offsetHeight}px`;
    area.style.height = "";
    if (text) area.style.height = `${area.scrollHeight}px`;
    frame.style.minHeight = "";
  }, [text]);

  function onKeyDown(event: KeyboardEvent): void {
    const isComposing = event.nativeEvent.isComposing || event.keyCode === COMPOSITION_KEY;
    // A phone's keyboard has no other way to a new line.
    if (event.key !== "Enter" || event.shiftKey || isComposing || isTouch()) return;
    event.preventDefault();
    onSend();
  }

  /** Office programs copy a picture of the selection along with its text. */
  function onPaste(event: ClipboardEvent): void {
    const { files: pasted, types } = event.clipboardData;
    if (pasted.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    attach(pasted);
  }

  function keepingFocus(action: () => unknown): () => unknown {
    return () => {
      if (!isTouch()) box.current?.focus();
      return action();
    };
  }

  return (
    <div className="space-y-2">
      <div id={problemId} className="empty:hidden">
        {problem && <Notice tone="bad">{problem}</Notice>}
      </div>
      <div
        className={classes(
          "rounded-2xl border bg-surface shadow-xs -outline-offset-1 outline-accent has-[textarea:focus]:outline-1",
          problem ? "border-bad" : "border-edge",
        )}
      >
        {files.length > 0 && (
          <div className="flex max-h-28 flex-wrap gap-2 overflow-y-auto px-2 pt-2">
            {files.map((file, index) => (
              <ChosenFile
                // biome-ignore lint/suspicious/noArrayIndexKey: files have no ids, and pasted ones share a name
                key={index}
                file={file}
                onRemove={keepingFocus(() =>
                  unsent.change({ files: files.toSpliced(index, 1), problem: undefined }),
                )}
              />
            ))}
          </div>
        )}
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={t`Message Foyer`}
          aria-invalid={problem !== undefined}
          aria-describedby={problemId}
          placeholder={t`Message Foyer`}
          value={text}
          onChange={(event) => unsent.change({ text: event.target.value })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          className="block max-h-[35cqh] w-full resize-none px-4 pt-3 pb-1 text-[15px] leading-6 outline-none placeholder:text-muted pointer-coarse:text-base"
        />
        <div className="flex items-center gap-1 p-2">
          <input
            ref={filePicker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              attach(target.files ?? []);
              target.value = "";
            }}
          />
          <Button
            look="quiet"
            icon={Paperclip}
            label={t`Attach files`}
            onClick={keepingFocus(() => filePicker.current?.click())}
          />
          {choices && choices.agents.length > 1 && (
            <Picker
              label={t`Agent that answers`}
              options={choices.agents}
              picked={agent}
              onPick={(id) => unsent.change({ agent: id, model: undefined })}
            />
          )}
          {choices && choices.models.length > 0 && (
            <Picker
              label={t`Model that answers`}
              options={choices.models}
              picked={model}
              onPick={(id) => unsent.change({ model: id })}
            />
          )}
          <div className="ml-auto flex gap-1.5">
            {canStop && (
              <Button
                icon={Square}
                label={t`Stop answering`}
                className="[&>.lucide-square]:fill-current"
                onClick={keepingFocus(stop)}
              />
            )}
            <Button
              look="primary"
              icon={ArrowUp}
              label={t`Send message`}
              disabled={isEmpty || sending !== undefined}
              onClick={keepingFocus(onSend)}
            />
          </div>
        </div>
      </div>
    </div>
  );
}

interface PickerProps {
  readonly label: string;
  readonly options: readonly { id: string; is_default: boolean }[];
  readonly picked: string | undefined;
  /** Undefined for the default, which may change. */
  onPick(id: string | undefined): void;
}

function Picker({ label, options, picked, onPick }: PickerProps): ReactNode {
  const usual = options.find(({ is_default }) => is_default)?.id;
  return (
    <select
      aria-label={label}
      title={label}
      value={options.some(({ id }) => id === picked) ? picked : usual}
      onChange={({ target }) => onPick(target.value === usual ? undefined : target.value)}
      className="field-sizing-content min-h-9 max-w-48 min-w-0 cursor-pointer truncate rounded-lg bg-surface px-1.5 font-medium text-muted hover:bg-sunken hover:text-ink"
    >
      {options.map(({ id }) => (
        <option key={id}>{id}</option>
      ))}
    </select>
  );
}

function isTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}
