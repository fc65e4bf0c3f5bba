import { type ReactNode, useState } from "react";
import { FoyerError } from "../../../client/client.ts";
import { type Input, type Output, useClient, useFoyerMutation } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { SelectField, TextField } from "../../kit/fields.tsx";
import { Folded, Form, Submit } from "../../kit/form.tsx";
import { Badge, Notice } from "../../kit/status.tsx";
import { CodeBlock, Sentence } from "../../kit/text.tsx";
import { TicksField, titleOf } from "../../kit/ticks.tsx";
import { t } from "../../language/t.ts";
import { Files, Origin, revealed, Warnings } from "../skills/files.tsx";
import { type Source, SourceForm } from "../skills/source-form.tsx";

/** What was asked for, and what the gateway showed for it. */
export interface Offer {
  readonly order: Input<"previewRecipe">;
  readonly recipe: Preview;
}

export interface InstallProps {
  /** Without it, the dialog first asks where the recipe comes from. */
  readonly offer?: Offer;
  onInstalled(name: string): Promise<void>;
  onClose(): void;
}

export function InstallDialog({ offer: given, onInstalled, onClose }: InstallProps): ReactNode {
  const client = useClient();
  const workspace_id = useWorkspace();
  const [offer, setOffer] = useState(given);

  async function look(source: Source): Promise<void> {
    const order = { ...source, workspace_id };
    setOffer({ order, recipe: await client.call("previewRecipe", order) });
  }

  return (
    <Dialog
      title={offer ? t`Install ${offer.recipe.name}?` : t`Install a recipe`}
      isWide={offer !== undefined}
      onClose={onClose}
    >
      {offer ? <Steps offer={offer} onInstalled={onInstalled} /> : <SourceForm onSource={look} />}
    </Dialog>
  );
}

/** The inputs stay in the page behind the plan, so that going back finds them as they were typed. */
function Steps({ offer, onInstalled }: { offer: Offer } & Pick<InstallProps, "onInstalled">): ReactNode {
  const client = useClient();
  const install = useFoyerMutation("installRecipe");
  const { inputs, description } = offer.recipe;
  const [planned, setPlanned] = useState(inputs.length === 0 ? offer : undefined);

  async function plan(values: Record<string, string>): Promise<void> {
    const typed = inputs.map(({ name }) => [name, values[`inputs.${name}`] ?? ""]);
    const order = { ...offer.order, inputs: Object.fromEntries(typed) };
    const recipe = await client.call("previewRecipe", order);
    const problems = recipe.inputs.flatMap(({ name, problem }) =>
      problem ? [[`inputs.${name}`, problem]] : [],
    );
    if (problems.length > 0) throw new FoyerError(400, problems.join(" "), Object.fromEntries(problems));
    setPlanned({ order, recipe });
  }

  async function confirm({ order, recipe }: Offer): Promise<void> {
    const { name } = await install.mutateAsync({ ...order, sha256: recipe.sha256 ?? "" });
    await onInstalled(name);
  }

  return (
    <>
      <div className="space-y-1">
        <p className="wrap-anywhere">{revealed(description)}</p>
        <p className="text-[13px] text-muted">
          <Origin {...offer.recipe} />
        </p>
      </div>
      <div hidden={planned !== undefined} className="mb-0">
        <Form onSubmit={plan}>
          {inputs.map((input) => (
            <InputField key={input.name} {...input} />
          ))}
          <Submit>{t`Show what it adds`}</Submit>
        </Form>
      </div>
      {planned && (
        <Form onSubmit={() => confirm(planned)}>
          <Plan {...planned.recipe} />
          <Submit
            beside={<Button onClick={() => setPlanned(undefined)}>{t`Back`}</Button>}
          >{t`Install`}</Submit>
        </Form>
      )}
    </>
  );
}

function InputField(input: Preview["inputs"][number]): ReactNode {
  const { type, description, required, choices } = input;
  const usual = input.default ?? "";
  const isChat = type === "chat" || type === "chats";
  const words = input.label ?? input.name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  const field = {
    name: `inputs.${input.name}`,
    label: required || usual ? words : t`${words} (optional)`,
    hint:
      isChat && choices.length === 0
        ? t`No chat fits yet. Approve a group under Groups, and let Foyer listen there.`
        : description === words
          ? undefined
          : description,
  };

  if (choices.length === 0 && !isChat)
    return (
      <TextField
        {...field}
        type={type === "secret" ? "password" : "text"}
        defaultValue={usual}
        required={required}
      />
    );
  if (type === "chats")
    return <TicksField {...field} choices={choices} initial={usual ? usual.split(",") : []} />;
  return (
    <SelectField {...field} required={required}>
      <option value="">{usual || t`Choose…`}</option>
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {titleOf(choice)}
        </option>
      ))}
    </SelectField>
  );
}

/** All that an installation adds. It is not paged, since the owner agrees to the whole of it. */
function Plan({ adds, warnings, text }: Preview): ReactNode {
  return (
    <>
      <Notice>{t`Exactly this is added, or nothing. Read any command: it runs on the server with all of Foyer's rights.`}</Notice>
      <Warnings warnings={warnings} />
      <ul className="space-y-4">
        {adds.map(({ kind, name, summary, detail, files }) => (
          <li key={`${kind} ${name}`} className="space-y-1.5">
            <p className="font-medium wrap-anywhere">
              <Badge tone="accent">{KINDS[kind]}</Badge> {revealed(name)}
            </p>
            {summary && (
              <p className="text-muted">
                <Sentence text={revealed(summary)} />
              </p>
            )}
            {files.length > 0 ? (
              <Files files={files} />
            ) : (
              detail && <CodeBlock text={revealed(detail.trimEnd())} />
            )}
          </li>
        ))}
      </ul>
      <Folded title={t`The recipe as it is written`}>
        <CodeBlock text={revealed(text.trimEnd())} />
      </Folded>
    </>
  );
}

export type Installed = Output<"installRecipe">;
type Preview = Output<"previewRecipe">;

export const KINDS: Readonly<Record<Installed["pieces"][number]["kind"], string>> = {
  instructions: t`Instructions`,
  skill: t`Skill`,
  integration: t`Integration`,
  api: "API",
  app: t`App`,
  action: t`Action`,
  trigger: t`Trigger`,
  rule: t`Rule`,
  schedule: t`Schedule`,
  secret: t`Secret`,
};
