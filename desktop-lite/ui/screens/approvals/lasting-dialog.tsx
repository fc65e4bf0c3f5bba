import { type ReactNode, useState } from "react";
import type { Input } from "../../../client/hooks.ts";
import type { Approval } from "../../app/live.ts";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { SelectField, TextField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { t } from "../../language/t.ts";

type Duration = Approval["durations"][number];

export const DURATION_TITLES: Readonly<Record<Duration, string>> = {
  once: t`Once`,
  hour: t`For an hour`,
  day: t`For a day`,
  week: t`For a week`,
  chat: t`Always in this chat`,
  members: t`Always for members`,
};

interface Props {
  readonly approval: Approval;
  onAllow(choice: Omit<Input<"approve">, "id">): Promise<void>;
  onClose(): void;
}

/** Makes a rule of an approval: for how long, and for what. */
export function LastingDialog({ approval, onAllow, onClose }: Props): ReactNode {
  const { needs, durations } = approval;
  const [duration, setDuration] = useState<Duration>("hour");
  // The gateway names them all as one.
  const nameOf = (index: number): string => (index === 0 ? "patterns" : `patterns.${index}`);
  const submit = (values: Record<string, string>): Promise<void> =>
    onAllow({ duration, patterns: needs.map(({ pattern }, index) => values[nameOf(index)] ?? pattern) });

  return (
    <Dialog title={t`Allow for longer`} onClose={onClose}>
      <Form onSubmit={submit}>
        <SelectField
          name="duration"
          label={t`For how long`}
          hint={reachOf(duration, approval)}
          value={duration}
          onChange={(event) => setDuration(event.target.value as Duration)}
        >
          {durations
            .filter((option) => option !== "once")
            .map((option) => (
              <option key={option} value={option}>
                {DURATION_TITLES[option]}
              </option>
            ))}
        </SelectField>
        {needs.map(({ scope, resource, pattern }, index) => (
          <TextField
            key={`${scope} ${resource}`}
            name={nameOf(index)}
            label={t`What ${scope} may reach`}
            hint={
              pattern.includes("*")
                ? t`You can narrow this. \`*\` stands for any text.`
                : t`This is as narrow as it can be.`
            }
            defaultValue={pattern}
            placeholder={t`This scope has no parts`}
            readOnly={!pattern.includes("*")}
            spellCheck={false}
            className="font-mono read-only:bg-sunken"
          />
        ))}
        <Submit beside={<Button onClick={onClose}>{t`Cancel`}</Button>}>{t`Allow`}</Submit>
      </Form>
    </Dialog>
  );
}

function reachOf(duration: Duration, { asker }: Approval): string {
  if (duration === "members")
    return t`For every member, in every chat, until it is revoked under Permissions.`;
  if (duration === "chat") return t`For anyone in this chat, until it is revoked under Permissions.`;
  return t`Only for ${asker.name || asker.address}, and only in this chat.`;
}
