import { ArrowLeft, Bot, Globe, Hand, RotateCw } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useClient, useFoyerQuery } from "../../../client/hooks.ts";
import { useMe, useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { TextField } from "../../kit/fields.tsx";
import { Form, Submit, useProblems } from "../../kit/form.tsx";
import { Empty, Notice, Spinner } from "../../kit/status.tsx";
import { toastProblem } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import { RemoteControls } from "./controls.tsx";
import { type BrowserState, useBrowser, type Whose } from "./watch.ts";

/** The agent's browser, live: the person's own, or for an owner a group's. */
export function BrowserPane(): ReactNode {
  const workspace_id = useWorkspace();
  const [group, setGroup] = useState("");
  const groups = useFoyerQuery("listGroups", {}, { enabled: useMe().is_owner, live: false }).data ?? [];
  const approved = groups.filter(({ mode }) => mode !== null);

  return (
    <div className="flex h-full flex-col gap-3 overflow-y-auto p-3">
      {approved.length > 0 && (
        <select
          aria-label={t`Whose browser`}
          className="control w-auto self-start"
          value={group}
          onChange={({ target }) => setGroup(target.value)}
        >
          <option value="">{t`Your own browser`}</option>
          {approved.map(({ address, title }) => (
            <option key={address} value={address}>
              {title || address}
            </option>
          ))}
        </select>
      )}
      {group && (
        <Notice tone="warn">{t`A sign-in here is the whole group's: anyone in it can have the agent use it.`}</Notice>
      )}
      <LiveBrowser key={group} whose={{ workspace_id, group: group || undefined }} />
    </div>
  );
}

function LiveBrowser({ whose }: { whose: Whose }): ReactNode {
  const client = useClient();
  const { state, frame, problem } = useBrowser(whose);
  if (problem) return <Notice tone="bad">{problem}</Notice>;
  if (!state) return <Spinner />;

  const takeOver = (
    <Button
      look="primary"
      icon={Hand}
      onClick={() => client.call("takeOverBrowser", whose)}
    >{t`Take over`}</Button>
  );
  if (!state.open)
    return (
      <Empty
        icon={Globe}
        title={t`The browser is closed`}
        next={t`Ask the agent to open a site. Or take over, to sign in somewhere for it.`}
        action={takeOver}
      />
    );

  const isYours = state.driver === "you";
  const driving = {
    you: t`You have the browser. What you type there reaches no model and no log.`,
    agent: t`The agent has the browser.`,
    other: t`${state.driver_name ?? ""} has taken over.`,
  };
  return (
    <>
      <div className="flex items-start gap-2">
        <AddressBar key={state.driver} whose={whose} state={state} />
        {isYours ? (
          <Button icon={Bot} onClick={() => client.call("handBackBrowser", whose)}>{t`Hand back`}</Button>
        ) : (
          takeOver
        )}
      </div>
      <div
        className="relative shrink-0 rounded-lg bg-sunken ring-1 ring-line"
        style={{ aspectRatio: state.width / state.height }}
      >
        {frame && <img src={frame} alt={t`What the browser shows`} className="size-full rounded-lg" />}
        {isYours && <RemoteControls whose={whose} state={state} />}
      </div>
      <p role="status" className="text-xs text-muted">
        {driving[state.driver]}
      </p>
      {isYours && state.dialog && <PageQuestion whose={whose} {...state.dialog} />}
    </>
  );
}

/** An alert, a confirmation or a prompt, which the picture does not show. */
function PageQuestion({ whose, kind, message }: { whose: Whose; kind: string; message: string }): ReactNode {
  const client = useClient();
  const answer = (accept: boolean, text?: string): Promise<unknown> =>
    client.call("answerBrowserDialog", { ...whose, accept, text });
  return (
    <Dialog title={t`The page asks`} onClose={() => void answer(false).catch(toastProblem)}>
      <Form onSubmit={({ text }) => answer(true, text)}>
        <p className="whitespace-pre-line wrap-anywhere">{message}</p>
        {kind === "prompt" && <TextField name="text" label={t`Your answer to the page`} />}
        <Submit
          beside={kind !== "alert" && <Button onClick={() => answer(false)}>{t`Cancel`}</Button>}
        >{t`OK`}</Submit>
      </Form>
    </Dialog>
  );
}

function AddressBar({ whose, state }: { whose: Whose; state: BrowserState }): ReactNode {
  const client = useClient();
  // It stands until it is sent, even if the page moves on meanwhile.
  const [typed, setTyped] = useState<string>();
  const isLocked = state.driver !== "you";

  async function go(to = ""): Promise<void> {
    await client.call("navigateBrowser", { ...whose, to });
    setTyped(undefined);
  }

  return (
    <>
      <Button
        look="quiet"
        icon={ArrowLeft}
        label={t`The page before`}
        disabled={isLocked}
        onClick={() => go("back")}
      />
      <Button
        look="quiet"
        icon={RotateCw}
        label={t`Reload`}
        disabled={isLocked}
        onClick={() => go("reload")}
      />
      <Form className="min-w-0 flex-1" onSubmit={({ to }) => go(to)}>
        <AddressField
          value={typed ?? state.url ?? ""}
          onChange={({ target }) => setTyped(target.value)}
          readOnly={isLocked}
        />
      </Form>
    </>
  );
}

function AddressField(field: ComponentProps<"input">): ReactNode {
  const [problem] = Object.values(useProblems());
  return (
    <div className="space-y-1.5">
      <input
        name="to"
        aria-label={t`The page's address`}
        aria-invalid={Boolean(problem)}
        className="control"
        placeholder="example.com"
        autoCapitalize="off"
        spellCheck={false}
        required
        {...field}
      />
      {problem && <Notice tone="bad">{problem}</Notice>}
    </div>
  );
}
