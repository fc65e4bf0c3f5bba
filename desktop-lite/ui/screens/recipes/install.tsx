import { type ReactNode, useState } from "react";
import { FoyerError } from "../../../client/client.ts";
import { type Input, useClient, useFoyerMutation } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { t } from "../../language/t.ts";
import { Origin, revealed } from "../skills/files.tsx";
import { type Source, SourceForm } from "../skills/source-form.tsx";
import { InputField } from "./input-field.tsx";
import type { Preview } from "./pieces.ts";
import { Plan } from "./plan.tsx";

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
