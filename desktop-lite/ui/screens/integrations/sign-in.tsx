import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { useFoyerMutation } from "../../../client/hooks.ts";
import { Button, buttonClasses } from "../../kit/button.tsx";
import { TextField } from "../../kit/fields.tsx";
import { Folded } from "../../kit/folded.tsx";
import { beside, Form, Submit } from "../../kit/form.tsx";
import { OutsideLink } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";

export interface SignInProps {
  readonly link: string;
  readonly needsPaste: boolean;
  /** The account at the start. The sign-in is over once there is another. */
  readonly accountId: number | null;
  onCancel(): void;
}

/** The link is the person's to press: they see where it leads, and no browser takes it for a pop-up. */
export function SignIn({ link, needsPaste, accountId, onCancel }: SignInProps): ReactNode {
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap gap-2">
        <OutsideLink href={link} className={`${buttonClasses("primary")} max-w-full`}>
          <span className="truncate">{t`Sign in at ${new URL(link).host}`}</span>
          <ExternalLink aria-hidden className="size-4 shrink-0" />
        </OutsideLink>
        <Button onClick={onCancel}>{t`Cancel`}</Button>
      </div>
      <p role="status" className="text-muted">
        {needsPaste
          ? t`Afterwards your browser lands on a page that does not load. Copy its whole address and paste it here.`
          : t`Waiting for you to sign in. This page notices by itself.`}
      </p>
      {accountId !== null && (
        <p className="text-muted">{t`The present account serves until then. If the service offers no other, sign out there first.`}</p>
      )}
      {needsPaste ? (
        <Paste />
      ) : (
        <Folded title={t`Did it end on a page that does not load?`}>
          <Paste />
        </Folded>
      )}
    </div>
  );
}

function Paste(): ReactNode {
  const finish = useFoyerMutation("finishSignIn");
  return (
    <Form onSubmit={({ address = "" }) => finish.mutateAsync({ address }).catch(beside("address"))}>
      <TextField
        name="address"
        label={t`The address of that page`}
        placeholder="http://localhost:…"
        required
      />
      <Submit look="plain">{t`Finish the sign-in`}</Submit>
    </Form>
  );
}
