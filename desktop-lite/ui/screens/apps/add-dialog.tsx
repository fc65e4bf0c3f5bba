import type { ReactNode } from "react";
import { useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { SelectField, TextField } from "../../kit/fields.tsx";
import { Form, fieldProblem, Submit } from "../../kit/form.tsx";
import { t } from "../../language/t.ts";

export function AddDialog({ onClose }: { onClose(): void }): ReactNode {
  const add = useFoyerMutation("addApp");
  const { data: integrations = [] } = useFoyerQuery("listIntegrations", {});

  async function submit({ name = "", title, url, mcp }: Record<string, string>): Promise<void> {
    if (!url?.trim() && !mcp) throw fieldProblem("url", t`Give an address, a server, or both.`);
    await add.mutateAsync({ name: name.trim(), title, url: url?.trim(), mcp });
    onClose();
  }

  return (
    <Dialog title={t`Add your own app`} onClose={onClose}>
      <Form onSubmit={submit}>
        <TextField
          name="name"
          label={t`Name`}
          hint={t`For its address and for rules, such as \`grafana\`.`}
          required
        />
        <TextField name="title" label={t`Title in the list`} />
        <TextField name="url" type="url" label={t`Web address`} placeholder="https://" />
        <SelectField
          name="mcp"
          label={t`Its MCP server`}
          hint={t`The agent drives the app through it. Add one under Integrations; one that brings a surface is listed here by itself.`}
        >
          <option value="">{t`No server`}</option>
          {integrations.map(({ id }) => (
            <option key={id}>{id}</option>
          ))}
        </SelectField>
        <Submit beside={<Button onClick={onClose}>{t`Cancel`}</Button>}>{t`Add the app`}</Submit>
      </Form>
    </Dialog>
  );
}
