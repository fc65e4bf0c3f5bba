import { LogOut } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerMutation } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { leaveDevice } from "../../app/session.ts";
import { applyTheme, chosenTheme, type Theme } from "../../app/theme.ts";
import { Button } from "../../kit/button.tsx";
import { Choice } from "../../kit/fields.tsx";
import { List, Page, Row, Section } from "../../kit/layout.tsx";
import { language, switchLanguage, t } from "../../language/t.ts";
import { Devices } from "./devices.tsx";

const THEMES = [
  { value: "system", title: t`Automatic` },
  { value: "light", title: t`Light` },
  { value: "dark", title: t`Dark` },
] as const;

const LANGUAGES = [
  { value: "en", title: "English" },
  { value: "zh", title: "中文" },
] as const;

export default function Settings(): ReactNode {
  const { name, address, device_id, version } = useMe();
  const revoke = useFoyerMutation("revokeDevice");
  const [theme, setTheme] = useState(chosenTheme);

  function choose(chosen: Theme): void {
    applyTheme(chosen);
    setTheme(chosen);
  }

  async function signOut(): Promise<void> {
    if (device_id !== null) await revoke.mutateAsync({ id: device_id });
    leaveDevice();
  }

  return (
    <Page title={t`Settings`} about={`Foyer ${version}`}>
      <Section title={t`This device`}>
        <List>
          <Row
            title={t`Appearance`}
            actions={<Choice label={t`Appearance`} options={THEMES} value={theme} onChange={choose} />}
          />
          <Row
            title={t`Language`}
            actions={
              <Choice label={t`Language`} options={LANGUAGES} value={language} onChange={switchLanguage} />
            }
          />
          <Row
            title={t`Signed in as ${name || address}`}
            detail={address}
            actions={<Button icon={LogOut} onClick={signOut}>{t`Sign out`}</Button>}
          />
        </List>
      </Section>
      <Devices />
    </Page>
  );
}
