import { type ReactNode, useState } from "react";
import { type Output, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { SelectField, TextField } from "../../kit/fields.tsx";
import { Advanced } from "../../kit/folded.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { Loaded } from "../../kit/status.tsx";
import { OutsideLink } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { freeName } from "../channels/free-name.ts";
import { SecretField } from "../channels/secret-field.tsx";
import type { Setup } from "./step.tsx";

export type Model = Setup["models"][number];
type Choices = Output<"getSetupChoices">;
type Preset = Choices["presets"][number];

export interface ModelFormProps {
  readonly taken: readonly string[];
  /** The model that it changes. Without one it adds a model. */
  readonly saved?: Model;
  onSaved(): unknown;
}

export function ModelForm(props: ModelFormProps): ReactNode {
  const choices = useFoyerQuery("getSetupChoices", {}, { live: false });
  return <Loaded query={choices}>{(loaded) => <LoadedForm {...props} {...loaded} />}</Loaded>;
}

function LoadedForm({ taken, saved, onSaved, presets, apis }: ModelFormProps & Choices): ReactNode {
  const savedPreset = presets.find(({ base_url }) => base_url === saved?.base_url);
  const [preset, setPreset] = useState(saved ? savedPreset : presets[0]);
  const kept = preset === savedPreset ? saved : undefined;
  const name = saved?.id ?? freeName(taken.length === 0 ? "main" : (preset?.id ?? "other"), taken);
  const save = useFoyerMutation("saveModel");

  async function submit({ id = name, model = "", api, ...values }: Record<string, string>): Promise<void> {
    const chosen = { preset: preset?.id, api: apis.find((candidate) => candidate === api) };
    await save.mutateAsync({ ...values, ...chosen, id, model, replace: saved !== undefined });
    await onSaved();
  }

  return (
    <Form onSubmit={submit}>
      <SelectField
        name="preset"
        label={t`Model provider`}
        value={preset?.id ?? ""}
        onChange={({ target }) => setPreset(presets.find(({ id }) => id === target.value))}
      >
        {presets.map(({ id, title }) => (
          <option key={id} value={id}>
            {title}
          </option>
        ))}
        <option value="">{t`Another address`}</option>
      </SelectField>
      {/* By the key, one provider's API key is never sent to the next. */}
      <ProviderFields key={preset?.id} {...{ preset, apis, kept, name }} isNamed={saved !== undefined} />
      <Submit>{t`Check and save`}</Submit>
    </Form>
  );
}

interface ProviderProps extends Pick<Choices, "apis"> {
  readonly preset: Preset | undefined;
  /** What is saved for this provider. */
  readonly kept: Model | undefined;
  readonly name: string;
  readonly isNamed: boolean;
}

function ProviderFields({ preset, apis, kept, name, isNamed }: ProviderProps): ReactNode {
  const [address, setAddress] = useState(kept?.base_url ?? preset?.base_url ?? "");
  const isHosted = preset?.needs_key === true;
  const hasKey = kept?.has_key === true && address === kept.base_url;

  const addressField = (
    <TextField
      name="base_url"
      label={t`API address`}
      hint={isHosted ? undefined : t`As Foyer's server reaches it.`}
      placeholder="https://api.example.com/v1"
      value={address}
      onChange={({ target }) => setAddress(target.value)}
      inputMode="url"
      spellCheck={false}
      required
    />
  );
  const windowField = (
    <TextField
      name="context_tokens"
      label={t`Context window, in tokens`}
      hint={isHosted ? undefined : t`What the server is set to. Some drop the rest without a word.`}
      defaultValue={kept?.context_tokens ?? preset?.context_tokens ?? 128_000}
    />
  );
  const keyField = (
    <SecretField
      name="api_key"
      label={isHosted ? t`API key` : t`API key, if it needs one`}
      isSaved={hasKey}
      required={isHosted && !hasKey}
    />
  );

  return (
    <>
      {!isHosted && addressField}
      {!preset && (
        <SelectField
          name="api"
          label={t`The API that it speaks`}
          hint={t`Most speak \`openai\`, which is chat completions.`}
          defaultValue={kept?.api}
        >
          {apis.map((api) => (
            <option key={api}>{api}</option>
          ))}
        </SelectField>
      )}
      {preset?.signs_in ? (
        <SignIn title={preset.title} address={address}>
          {keyField}
        </SignIn>
      ) : (
        keyField
      )}
      <TextField
        name="model"
        label={t`Model name`}
        hint={t`As the provider spells it. The model has to be able to call tools.`}
        defaultValue={kept?.model}
        spellCheck={false}
        autoCapitalize="none"
        required
      />
      {!isHosted && windowField}
      <Advanced fields={isHosted ? ["id", "base_url", "context_tokens"] : ["id"]}>
        <TextField name="id" label={t`Name in Foyer`} defaultValue={name} disabled={isNamed} required />
        {isHosted && windowField}
        {isHosted && <div className="sm:col-span-2">{addressField}</div>}
      </Advanced>
    </>
  );
}

/** Offers a sign-in in place of the key's field, which is its child. */
function SignIn({
  title,
  address,
  children,
}: {
  title: string;
  address: string;
  children: ReactNode;
}): ReactNode {
  const start = useFoyerMutation("startModelSignIn");
  if (!start.data) {
    return (
      <>
        {children}
        <Button onClick={() => start.mutateAsync({ base_url: address })}>{t`Get a key by signing in`}</Button>
      </>
    );
  }
  return (
    <>
      <TextField
        name="sign_in_code"
        label={t`The code that ${title} shows`}
        hint={<OutsideLink href={start.data.url}>{t`Sign in at ${title} to get it`}</OutsideLink>}
        spellCheck={false}
        required
        autoFocus
      />
      <Button onClick={start.reset}>{t`Type a key instead`}</Button>
    </>
  );
}
