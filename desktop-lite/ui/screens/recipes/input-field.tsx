import type { ReactNode } from "react";
import { SelectField, TextField } from "../../kit/fields.tsx";
import { t } from "../../language/t.ts";
import { ChatsField, titleOf } from "../skills/chats-field.tsx";
import type { Preview } from "./pieces.ts";

export function InputField(input: Preview["inputs"][number]): ReactNode {
  const { type, description, required, choices } = input;
  const usual = input.default ?? "";
  const words = input.name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  const field = {
    name: `inputs.${input.name}`,
    label: required || usual ? words : t`${words} (optional)`,
    hint: description,
  };

  if (choices.length === 0)
    return (
      <TextField
        {...field}
        type={type === "secret" ? "password" : "text"}
        defaultValue={usual}
        required={required}
      />
    );
  if (type === "chats")
    return <ChatsField {...field} choices={choices} initial={usual ? usual.split(",") : []} />;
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
