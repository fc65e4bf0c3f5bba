import { type ReactNode, useState } from "react";
import { useFoyerMutation } from "../../../client/hooks.ts";
import { Checkbox } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { Code } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { Warnings } from "../channels/channel-list.tsx";
import { Step, type StepProps } from "./step.tsx";

export function RulesStep({ setup: { starter_rules: rules }, next }: StepProps): ReactNode {
  const add = useFoyerMutation("addStarterRules");
  const [warnings, setWarnings] = useState<string[]>([]);
  const missing = rules.filter(({ is_written }) => !is_written);

  async function submit(ticked: Record<string, string>): Promise<void> {
    const scopes = missing.map(({ scope }) => scope).filter((scope) => scope in ticked);
    const saved = await add.mutateAsync({ scopes });
    setWarnings(saved.warnings);
    if (saved.warnings.length === 0) await next();
  }

  return (
    <Step
      title={t`What may members do unasked?`}
      about={t`An owner is asked before the agent does anything that no rule allows. These rules spare you the most common questions.`}
    >
      <Form onSubmit={submit}>
        {rules.map(({ scope, resource, label, is_written }) => (
          <Checkbox
            key={`${scope} ${is_written}`}
            name={scope}
            label={is_written ? t`${label} (already allowed)` : label}
            hint={<Code>{resource === "*" ? scope : `${scope} ${resource}`}</Code>}
            defaultChecked
            disabled={is_written}
          />
        ))}
        <p className="text-[13px] text-muted">{t`They are written into foyer.yaml, and can be revoked under Permissions.`}</p>
        <Warnings warnings={warnings} />
        {missing.length > 0 && <Submit>{t`Allow what is ticked`}</Submit>}
      </Form>
    </Step>
  );
}
