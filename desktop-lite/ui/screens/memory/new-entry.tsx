import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useClient } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { SelectField, TextField } from "../../kit/fields.tsx";
import { Form, fieldProblem, Submit } from "../../kit/form.tsx";
import { t } from "../../language/t.ts";
import { addressOf, type Place, placeOf, rootOf, titleOf, useSpot } from "../files/places.ts";

/** It only chooses the name. The file is made by the first save. */
export function NewEntry({ places, onClose }: { places: readonly Place[]; onClose(): void }): ReactNode {
  const client = useClient();
  const workspace_id = useWorkspace();
  const [, navigate] = useLocation();
  const current = placeOf(useSpot(), places);

  async function open({ name = "", place }: Record<string, string>): Promise<void> {
    const chosen = places[Number(place)];
    if (!chosen) return;
    const names = name.split("/").map((part) => part.trim());
    if (names.some((part) => part === "" || part.startsWith(".")))
      throw fieldProblem("name", t`No part of a name can be empty or start with a dot.`);
    if (chosen.kind !== "shared" && names.length > 1 && names[0] === "shared")
      throw fieldProblem(
        "name",
        t`The folder \`shared\` is the team's. Choose it below, or use another name.`,
      );

    const { group, path: root } = rootOf(chosen);
    const path = root + names.join("/") + (/\.(md|markdown|txt)$/i.test(name.trim()) ? "" : ".md");
    const { version } = await client.call("openMemoryFile", { workspace_id, group, name: path });
    if (version !== null) throw fieldProblem("name", t`An entry has that name already.`);
    onClose();
    navigate(addressOf("/memory", { group, path }));
  }

  return (
    <Dialog title={t`New entry`} onClose={onClose}>
      <Form onSubmit={open}>
        <TextField
          required
          name="name"
          maxLength={200}
          label={t`Entry name`}
          hint={t`Such as \`holidays\`, or \`clients/acme\` for one in a folder.`}
        />
        <SelectField name="place" label={t`Whose memory`} defaultValue={current && places.indexOf(current)}>
          {places.map((place, index) => (
            <option key={addressOf("/memory", rootOf(place))} value={index}>
              {titleOf(place)}
            </option>
          ))}
        </SelectField>
        <Submit>{t`Start writing`}</Submit>
      </Form>
    </Dialog>
  );
}
