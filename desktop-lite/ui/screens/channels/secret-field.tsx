import type { ReactNode } from "react";
import { TextField } from "../../kit/fields.tsx";
import { t } from "../../language/t.ts";

export function SecretField({
  isSaved,
  ...field
}: {
  name: string;
  label: string;
  isSaved: boolean;
  required: boolean;
}): ReactNode {
  return (
    <TextField
      {...field}
      type="password"
      hint={
        isSaved
          ? t`Leave it empty to keep the saved one.`
          : t`It is kept on the server, and never shown again.`
      }
    />
  );
}
