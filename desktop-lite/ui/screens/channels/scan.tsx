import { type ReactNode, useEffect, useRef, useState } from "react";
import { type Input, useClient } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { TextField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { QrCode } from "../../kit/qr-code.tsx";
import { OutsideLink } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";

interface ScanState {
  readonly url: string;
  readonly news?: string;
  readonly question?: { readonly id: string; readonly text: string };
}

interface Scan {
  /** Set while a code is shown. */
  readonly state: ScanState | undefined;
  /** True once the channel is saved, and false when it was cancelled. */
  run(input: Input<"scanChannel">): Promise<boolean>;
  cancel(): void;
}

/** A scan lasts as long as its request, so leaving the form ends it. */
export function useScan(): Scan {
  const client = useClient();
  const [state, setState] = useState<ScanState>();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  async function follow(input: Input<"scanChannel">, signal: AbortSignal): Promise<boolean> {
    for await (const event of client.stream("scanChannel", input, signal)) {
      if (event.type === "result") return true;
      if (event.type === "error") throw new Error(event.error);
      if (event.type === "code") setState((last) => ({ url: event.url, news: last?.news }));
      if (event.type === "news") setState((last) => last && { url: last.url, news: event.text });
      if (event.type === "question") setState((last) => last && { ...last, question: event });
    }
    throw new Error(t`The scan was cut off. Ask for a new QR code.`);
  }

  function run(input: Input<"scanChannel">): Promise<boolean> {
    running.current = new AbortController();
    const { signal } = running.current;
    return follow(input, signal)
      .catch((error: unknown) => (signal.aborted ? false : Promise.reject(error)))
      .finally(() => setState(undefined));
  }
  return { state, run, cancel: () => running.current?.abort() };
}

export function ScanView({
  title,
  state: { url, news, question },
  onCancel,
}: {
  title: string;
  state: ScanState;
  onCancel(): void;
}): ReactNode {
  const client = useClient();
  return (
    <div className="flex flex-col items-center gap-3 text-center">
      <QrCode text={url} label={t`The QR code to scan with ${title}`} />
      <p role="status" className="font-medium">
        {news ?? t`Scan this with ${title}, and confirm on the phone.`}
      </p>
      {question && (
        <Form
          key={question.id}
          className="w-full max-w-xs text-left"
          onSubmit={({ answer = "" }) => client.call("answerScan", { id: question.id, answer })}
        >
          <TextField name="answer" label={question.text} required autoFocus />
          <Submit className="w-full">{t`Send the answer`}</Submit>
        </Form>
      )}
      <p className="text-[13px] text-muted">
        <OutsideLink href={url}>{t`Open it as a link`}</OutsideLink>
      </p>
      <Button onClick={onCancel}>{t`Cancel`}</Button>
    </div>
  );
}
