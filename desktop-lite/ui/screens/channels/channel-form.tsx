import { type ReactNode, useState } from "react";
import { type Input, type Output, useFoyerMutation } from "../../../client/hooks.ts";
import { Choice, SelectField, TextField } from "../../kit/fields.tsx";
import { Advanced } from "../../kit/folded.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { language, t } from "../../language/t.ts";
import { ScanView, useScan } from "./scan.tsx";
import { SecretField } from "./secret-field.tsx";
import { type Platform, Steps } from "./steps.tsx";

export type Channel = Output<"listChannels">[number];

export interface ChannelFormProps {
  readonly platform: Platform;
  readonly name: string;
  /** The channel that it changes. Without one it adds a channel. */
  readonly saved?: Channel;
  onSaved(): unknown;
}

/** Drawn from the platform's own description, so it knows no platform. */
export function ChannelForm({ platform, name, saved, onSaved }: ChannelFormProps): ReactNode {
  // Where a saved credential names the bot, a scan would make another bot.
  const namesBot = Object.keys(saved?.credentials ?? {}).length > 0;
  const [way, setWay] = useState<"scan" | "type">(platform.scans && !namesBot ? "scan" : "type");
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
