import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import type { Input } from "../../../client/hooks.ts";
import { Dialog } from "../../kit/dialog.tsx";
import { Choice, TextArea, TextField } from "../../kit/fields.tsx";
import { Folded, Form, fieldProblem, Submit } from "../../kit/form.tsx";
import { Notice } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { pathOf, TokenField } from "./connection.tsx";
import { AppFields, PersonalBox, useAddServer } from "./service-form.tsx";

type Values = Record<string, string | undefined>;
type Reach = Omit<Input<"putIntegration">, "id">;

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const KINDS = [
  { value: "address", title: t`At an address` },
  { value: "program", title: t`A program` },
] as const;

export function OwnServerDialog({
  taken,
  onClose,
}: {
  taken: readonly string[];
  onClose(): void;
}): ReactNode {
  const add = useAddServer();
  const [, navigate] = useLocation();
  const [kind, setKind] = useState<"address" | "program">("address");

  async function submit(values: Values): Promise<void> {
    const id = values.id?.trim().toLowerCase() ?? "";
    // The gateway would put it in the other's place.
    if (taken.includes(id)) throw fieldProblem("id", t`There is an integration of that name already.`);
    const reach = kind === "address" ? addressIn(values) : programIn(values);
    await add({ id, description: values.description || undefined, ...reach });
    onClose();
    navigate(pathOf(id));
  }

  // Both kinds stay in the form, so that changing one's mind costs nothing that was typed.
  const only = (shown: typeof kind) => ({
    hidden: kind !== shown,
    disabled: kind !== shown,
    className: "min-w-0 space-y-4",
  });
  return (
    <Dialog title={t`Add an MCP server`} onClose={onClose}>
      <Form onSubmit={submit}>
        <Choice label={t`Kind of server`} options={KINDS} value={kind} onChange={setKind} />
        <TextField name="id" label={t`Name`} placeholder="crm" maxLength={40} required />
        <fieldset {...only("address")}>
          <TextField
            name="url"
            label={t`Address`}
            placeholder="https://crm.example.com/mcp"
            inputMode="url"
            required
          />
          <PersonalBox />
          <Folded
            title={t`It takes a token, headers or your own OAuth app`}
            fields={["token", "headers", "client_id", "client_secret"]}
          >
            <TokenField />
            <TextArea
              name="headers"
              label={t`Headers`}
              hint={t`One to a line, as \`Name: value\`.`}
              rows={2}
            />
            <AppFields />
          </Folded>
        </fieldset>
        <fieldset {...only("program")}>
          <Notice tone="warn">{t`A program runs on the server, outside the sandbox, with all of Foyer's rights.`}</Notice>
          <TextField
            name="command"
            label={t`Command`}
            hint={t`No shell reads it. Put an argument with spaces in quotes.`}
            placeholder="node notes-server.js"
            className="font-mono"
            required
          />
          <TextArea name="env" label={t`Variables`} hint={t`One to a line, as \`NAME=value\`.`} rows={2} />
        </fieldset>
        <TextField
          name="description"
          label={t`What it is for`}
          hint={t`Optional. The agent finds it by this until it is connected.`}
        />
        <Submit>{t`Add the server`}</Submit>
      </Form>
    </Dialog>
  );
}

function addressIn({ url, personal, token, headers, client_id, client_secret }: Values): Reach {
  return {
    url,
    personal: personal === "on" || undefined,
    token: token || undefined,
    headers: pairsIn("headers", headers, ":"),
    client_id: client_id || undefined,
    client_secret: client_secret || undefined,
  };
}

function programIn({ command = "", env }: Values): Reach {
  if (command.replace(WORD, "").trim()) throw fieldProblem("command", t`A quote is not closed.`);
  const words = command.match(WORD)?.map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
  return { command: words, env: pairsIn("env", env, "=") };
}

function pairsIn(field: string, text: string | undefined, mark: string): Record<string, string> {
  const pairs = (text ?? "").split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const [name = "", ...rest] = line.split(mark);
    const value = rest.join(mark).trim();
    if (!name.trim() || !value)
      throw fieldProblem(field, t`Line ${index + 1} needs a name, \`${mark}\` and a value.`);
    return [[name.trim(), value]];
  });
  return Object.fromEntries(pairs);
}
