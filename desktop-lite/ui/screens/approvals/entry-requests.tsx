import { UserRoundPlus, UsersRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Output, useFoyerMutation } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { Checkbox, SelectField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { List, Row, Section } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { t } from "../../language/t.ts";

type EntryRequest = Output<"getStatus">["requests"][number];

export function EntryRequests({ requests }: { requests: readonly EntryRequest[] }): ReactNode {
  return (
    <Section title={t`Asking to be let in`}>
      <Paged items={requests}>
        {(shown) => (
          <List>
            {shown.map((request) =>
              request.kind === "person" ? (
                <Person key={request.code} {...request} />
              ) : (
                <Group key={request.code} {...request} />
              ),
            )}
          </List>
        )}
      </Paged>
    </Section>
  );
}

function Person({ code, name, address }: EntryRequest): ReactNode {
  const admit = useFoyerMutation("admitPerson");
  const decline = useFoyerMutation("removePerson");
  return (
    <Row
      icon={UserRoundPlus}
      title={name || address}
      detail={t`${address} was given the pairing code ${code}.`}
      actions={
        <>
          <Button onClick={() => admit.mutateAsync({ who: code })}>{t`Let in as a member`}</Button>
          <Button look="danger" onClick={() => decline.mutateAsync({ who: code })}>{t`Decline`}</Button>
        </>
      }
    />
  );
}

function Group({ code, name, address }: EntryRequest): ReactNode {
  const approve = useFoyerMutation("approveGroup");
  const decline = useFoyerMutation("withdrawGroup");
  const [isChoosing, setChoosing] = useState(false);
  const close = (): void => setChoosing(false);
  // Left unticked, what the platform has reported of outsiders stands.
  const submit = ({ mode, external }: Record<string, string>): Promise<void> =>
    approve
      .mutateAsync({
        address: code,
        mode: mode === "listen" ? "listen" : "mention",
        external: external ? true : undefined,
      })
      .then(close);

  return (
    <Row
      icon={UsersRound}
      title={name || address}
      detail={t`The group ${address} is unread until you approve it.`}
      actions={
        <>
          <Button onClick={() => setChoosing(true)}>{t`Approve…`}</Button>
          <Button look="danger" onClick={() => decline.mutateAsync({ address: code })}>{t`Decline`}</Button>
          {isChoosing && (
            <Dialog title={t`Approve ${name || address}`} onClose={close}>
              <Form onSubmit={submit}>
                <SelectField
                  name="mode"
                  label={t`What Foyer reads`}
                  hint={t`Either way, it answers only when it is addressed.`}
                >
                  <option value="mention">{t`Only what is addressed to it`}</option>
                  <option value="listen">{t`Everything, for context, search and digests`}</option>
                </SelectField>
                <Checkbox
                  name="external"
                  label={t`Outsiders are in this group`}
                  hint={t`It then sees nothing that the team shares.`}
                />
                <Submit beside={<Button onClick={close}>{t`Cancel`}</Button>}>{t`Approve`}</Submit>
              </Form>
            </Dialog>
          )}
        </>
      }
    />
  );
}
