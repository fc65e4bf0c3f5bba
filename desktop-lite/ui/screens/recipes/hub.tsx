import { Blocks } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useClient, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { TextField } from "../../kit/fields.tsx";
import { beside, Form, Submit } from "../../kit/form.tsx";
import { List, Row, Section } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { Badge, Empty, Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import type { Offer } from "./install.tsx";

export function Hub({
  installed,
  onOffer,
}: {
  installed: readonly string[];
  onOffer(offer: Offer): void;
}): ReactNode {
  const client = useClient();
  const workspace_id = useWorkspace();
  const usual = useFoyerQuery("browseRecipes", {}, { live: false });
  const other = useFoyerMutation("browseRecipes");
  const [isChoosing, setChoosing] = useState(false);
  const hub = other.isSuccess ? other.variables.hub : undefined;
  const close = (): void => setChoosing(false);

  async function look(source: string): Promise<void> {
    const order = { source, hub, workspace_id };
    onOffer({ order, recipe: await client.call("previewRecipe", order) });
  }

  return (
    <Section
      title={other.data?.source ?? t`From the hub`}
      actions={
        other.isSuccess ? (
          <Button look="quiet" onClick={other.reset}>{t`The usual hub`}</Button>
        ) : (
          <Button look="quiet" onClick={() => setChoosing(true)}>{t`Another hub…`}</Button>
        )
      }
    >
      <Loaded query={other.isSuccess ? { ...usual, data: other.data } : usual}>
        {({ recipes }) =>
          recipes.length === 0 ? (
            <Empty
              icon={Blocks}
              title={t`This hub lists no recipes`}
              next={t`Try another, or install one from git or a file.`}
            />
          ) : (
            <Paged items={recipes}>
              {(shown) => (
                <List>
                  {shown.map(({ name, description }) => (
                    <Row
                      key={name}
                      icon={Blocks}
                      title={name}
                      detail={description}
                      actions={
                        installed.includes(name) ? (
                          <Badge tone="good">{t`Installed`}</Badge>
                        ) : (
                          <Button onClick={() => look(name)}>{t`Install…`}</Button>
                        )
                      }
                    />
                  ))}
                </List>
              )}
            </Paged>
          )
        }
      </Loaded>
      {isChoosing && (
        <Dialog title={t`Another hub`} onClose={close}>
          <Form onSubmit={(values) => other.mutateAsync({ hub: values.hub }).then(close, beside("hub"))}>
            <TextField
              name="hub"
              label={t`Address`}
              hint={t`A git address, or the full path of a folder on the server.`}
              required
            />
            <Submit>{t`Look at it`}</Submit>
          </Form>
        </Dialog>
      )}
    </Section>
  );
}
