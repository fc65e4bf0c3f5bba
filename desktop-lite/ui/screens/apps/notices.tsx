/** What an app wants of the person. Foyer draws it outside the frame, where the app can neither press nor hide it. */
import { type ReactNode, useState } from "react";
import { useFoyerMutation } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { useCell } from "../../kit/cell.ts";
import { Card } from "../../kit/layout.tsx";
import { Notice } from "../../kit/status.tsx";
import { CodeBlock } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { Wait } from "../chat/steps.tsx";
import type { Named } from "./app.ts";
import type { Host, Offer } from "./host.ts";

export function Unaccepted({ named, permissions }: { named: Named; permissions: string[] }): ReactNode {
  const { is_owner } = useMe();
  const allow = useFoyerMutation("allowApp");
  const [isDismissed, setDismissed] = useState(false);

  async function accept(): Promise<void> {
    const { result } = await allow.mutateAsync({ ...named, permissions });
    if (result?.isError) throw new Error(t`A rule denies some of this. See Permissions.`);
  }

  if (isDismissed) return null;
  if (allow.data?.approval)
    return <Notice>{t`The owners have been asked. The app reloads once they accept.`}</Notice>;
  return (
    <Card className="space-y-2">
      <p className="font-medium">{t`This app asks to do more. It runs without that until an owner accepts.`}</p>
      <ul className="list-disc pl-5 text-muted wrap-anywhere">
        {permissions.map((permission) => (
          <li key={permission}>{inWords(permission)}</li>
        ))}
      </ul>
      <div className="flex gap-2">
        <Button look="primary" onClick={accept}>
          {is_owner ? t`Accept` : t`Ask the owners`}
        </Button>
        <Button onClick={() => setDismissed(true)}>{t`Not now`}</Button>
      </div>
    </Card>
  );
}

function inWords(permission: string): string {
  const [, kind = permission, what = ""] = /^(\w+):(.+)$/.exec(permission) ?? [];
  const phrases: Record<string, string> = {
    connect: t`Exchange data with ${what}`,
    load: t`Load scripts and pictures from ${what}, and so send data there`,
    frame: t`Show pages of ${what}, and so send data there`,
    use: t`Do so with what it reads from ${what}`,
    camera: t`Use the camera`,
    microphone: t`Use the microphone`,
    geolocation: t`Know where you are`,
    clipboard: t`Write to the clipboard`,
  };
  return phrases[kind] ?? permission;
}

export function Asks({ host, title }: { host: Host; title: string }): ReactNode {
  const [waits, offer] = [useCell(host.calls.waits), useCell(host.offer)];
  const dismiss = (): void => host.offer.set(undefined);
  async function take({ kind, text }: Offer): Promise<void> {
    if (kind === "link") window.open(text, "_blank", "noopener,noreferrer");
    else await host.send(text);
    dismiss();
  }
  // One card connects an integration for all the calls that wait for it.
  const cards = waits.filter(
    ({ id, connect }, index) =>
      waits.findIndex((other) => other.id === id || (connect && other.connect === connect)) === index,
  );
  return (
    <>
      {cards.map((approval) => (
        <Wait key={approval.id} approval={approval} />
      ))}
      {offer && (
        <Card role="status" className="space-y-2">
          <p className="font-medium">
            {offer.kind === "link"
              ? t`${title} offers a link.`
              : t`${title} offers a message for the conversation.`}
          </p>
          <CodeBlock text={offer.text} />
          <div className="flex gap-2">
            <Button look="primary" onClick={() => take(offer)}>
              {offer.kind === "link" ? t`Open the link` : t`Send it`}
            </Button>
            <Button onClick={dismiss}>{t`Not now`}</Button>
          </div>
        </Card>
      )}
    </>
  );
}
