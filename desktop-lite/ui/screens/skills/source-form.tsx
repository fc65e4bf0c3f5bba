import { type ReactNode, useState } from "react";
import { base64Of } from "../../kit/button.tsx";
import { Choice, TextField } from "../../kit/fields.tsx";
import { beside, Form, fieldProblem, Submit } from "../../kit/form.tsx";
import { formatBytes } from "../../language/format.ts";
import { t } from "../../language/t.ts";

export interface Source {
  readonly source?: string;
  readonly zip?: string;
  readonly ref?: string;
  readonly path?: string;
  readonly name?: string;
}

const MAX_ZIP_BYTES = 50 * 1024 * 1024;
const KINDS = [
  { value: "source", title: t`Git or a folder` },
  { value: "zip", title: t`A zip file` },
] as const;

/** Asks where a skill or a recipe comes from. `children` are further optional fields. */
export function SourceForm({
  onSource,
  children,
}: {
  onSource(source: Source): Promise<unknown>;
  children?: ReactNode;
}): ReactNode {
  const [kind, setKind] = useState<"source" | "zip">("source");
  const [file, setFile] = useState<File>();
  const isZip = kind === "zip";

  async function submit({ source, ref, path, name }: Record<string, string>): Promise<void> {
    if (isZip && file && file.size > MAX_ZIP_BYTES)
      throw fieldProblem("zip", t`It has ${formatBytes(file.size)}, and the limit is 50 MB.`);
    const from = isZip && file ? { zip: await base64Of(file) } : { source, ref: ref || undefined };
    await onSource({ ...from, path: path || undefined, name: name || undefined }).catch(beside(kind));
  }

  return (
    <Form onSubmit={submit}>
      <Choice label={t`Where it comes from`} options={KINDS} value={kind} onChange={setKind} />
      <fieldset hidden={isZip} disabled={isZip} className="min-w-0 space-y-4">
        <TextField
          name="source"
          label={t`Address`}
          hint={t`A git address, or the full path of a folder on the server.`}
          placeholder="https://git.example.com/team/skills.git"
          required
        />
        <TextField name="ref" label={t`Branch, tag or commit`} placeholder={t`The default branch`} />
      </fieldset>
      <fieldset hidden={!isZip} disabled={!isZip} className="min-w-0">
        <TextField
          name="zip"
          type="file"
          accept=".zip"
          label={t`Zip file`}
          className="file:mr-3 file:font-medium file:text-accent"
          onChange={(event) => setFile(event.target.files?.[0])}
          required
        />
      </fieldset>
      <TextField name="path" label={t`Folder inside it`} placeholder={t`Only if it holds several`} />
      {children}
      <Submit>{t`Look at it`}</Submit>
    </Form>
  );
}
