import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Input, type Output, useFoyerMutation } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { Choice, SelectField, TextField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { Code } from "../../kit/text.tsx";
import { CopyButton, saveAs } from "../../kit/transfer.tsx";
import { language, t } from "../../language/t.ts";
import { Advanced } from "./advanced.tsx";
import { Linked } from "./linked.tsx";
import { ScanView, useScan } from "./scan.tsx";

export type Channel = Output<"listChannels">[number];
export type Platform = Channel["platform"];

export interface ChannelFormProps {
  readonly platform: Platform;
  readonly name: string;
  /** The channel that it changes. Without one it adds a channel. */
  readonly saved?: Channel;
  onSaved(): unknown;
}

/** Drawn from the platform's own description, so it knows no platform. */
export function ChannelForm({ platform, name, saved, onSaved }: ChannelFormProps): ReactNode {
  const [way, setWay] = useState<"scan" | "type">(platform.scans ? "scan" : "type");
  const save = useFoyerMutation("saveChannel");
  const scan = useScan();

  async function submit(values: Record<string, string>): Promise<void> {
    const input: Input<"saveChannel"> = {
      id: values.id ?? name,
      replace: saved !== undefined,
      type: platform.type,
      credentials: Object.fromEntries(
        platform.credentials.map(({ key }) => [key, values[`credentials.${key}`] ?? ""]),
      ),
      api_url: values.api_url,
      language: values.language === "zh" ? "zh" : "en",
    };
    if (way === "scan" ? await scan.run(input) : await save.mutateAsync(input)) await onSaved();
  }

  return (
    <>
      {scan.state && <ScanView title={platform.title} state={scan.state} onCancel={scan.cancel} />}
      {/* Hidden rather than taken away, since it keeps what was typed and shows why a scan failed. */}
      <Form onSubmit={submit} className={scan.state && "hidden"}>
        {platform.scans && (
          <Choice
            label={t`How to connect`}
            value={way}
            onChange={setWay}
            options={[
              { value: "scan", title: t`By QR code` },
              { value: "type", title: t`By credentials` },
            ]}
          />
        )}
        {way === "scan" ? (
          <p className="text-muted">{t`Have ${platform.title} ready on your phone. Whoever scans the code becomes an owner of this Foyer.`}</p>
        ) : (
          <>
            {!saved && <Steps platform={platform} />}
            {platform.credentials.map((credential) => (
              <CredentialField key={credential.key} credential={credential} saved={saved} />
            ))}
          </>
        )}
        <SelectField
          name="language"
          label={t`Language of Foyer's notices there`}
          defaultValue={saved?.language ?? language}
        >
          <option value="en">English</option>
          <option value="zh">简体中文</option>
        </SelectField>
        <Advanced fields={["id", "api_url"]}>
          <TextField
            name="id"
            label={t`Name in Foyer`}
            hint={t`Its chats' addresses start with this.`}
            defaultValue={name}
            disabled={saved !== undefined}
            required
          />
          {platform.has_api_url && (
            <TextField
              name="api_url"
              label={t`API address`}
              hint={t`Leave it empty for the platform's own.`}
              defaultValue={saved?.api_url ?? ""}
              inputMode="url"
              spellCheck={false}
            />
          )}
        </Advanced>
        <Submit>{way === "scan" ? t`Show the QR code` : t`Check and save`}</Submit>
      </Form>
    </>
  );
}

function Steps({ platform: { steps, handout } }: { platform: Platform }): ReactNode {
  return (
    <div className="space-y-3 rounded-lg bg-sunken p-3">
      <ol className="list-decimal space-y-1.5 pl-5">
        {steps.map((step) => (
          <li key={step}>
            <Linked text={step} />
          </li>
        ))}
      </ol>
      {handout && (
        <div className="flex items-center gap-1 rounded-lg border bg-surface py-1 pr-1 pl-2">
          <span className="min-w-0 flex-1">
            <Code>{handout.file_name}</Code>
          </span>
          <CopyButton text={handout.content} />
          <Button
            look="quiet"
            icon={Download}
            label={t`Download ${handout.file_name}`}
            onClick={() => saveAs(handout.file_name, new Blob([handout.content]))}
          />
        </div>
      )}
    </div>
  );
}

function CredentialField({
  credential: { key, label, is_secret, choices },
  saved,
}: {
  credential: Platform["credentials"][number];
  saved: Channel | undefined;
}): ReactNode {
  const field = { name: `credentials.${key}`, label, defaultValue: saved?.credentials[key] };
  if (choices) {
    return (
      <SelectField {...field}>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </SelectField>
    );
  }
  if (!is_secret) return <TextField {...field} spellCheck={false} required />;
  return <SecretField {...field} isSaved={saved !== undefined} required={!saved} />;
}

export function SecretField({
  isSaved,
  ...field
}: {
  name: string;
  label: string;
  isSaved: boolean;
  required: boolean;
}): ReactNode {
  return (
    <TextField
      {...field}
      type="password"
      // Anything else has the browser fill in a password that it has saved for this address.
      autoComplete="new-password"
      hint={
        isSaved
          ? t`Leave it empty to keep the saved one.`
          : t`It is kept on the server, and never shown again.`
      }
    />
  );
}
