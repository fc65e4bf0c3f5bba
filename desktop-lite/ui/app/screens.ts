import {
  Blocks,
  BookOpenText,
  CalendarClock,
  ChartColumn,
  Folder,
  Globe,
  GraduationCap,
  Inbox,
  KeyRound,
  LayoutGrid,
  type LucideIcon,
  MessageCircle,
  Plug,
  RadioTower,
  Rocket,
  ScrollText,
  Settings,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import { t } from "../language/t.ts";
import Approvals from "../screens/approvals/screen.tsx";

export interface Screen {
  /** It also gets every address under this one, and reads the rest by itself. */
  readonly path: string;
  readonly title: string;
  readonly icon: LucideIcon;
  readonly view: ComponentType;
  /** The heading that the menu lists it under. Without one it is not listed. */
  readonly group?: "top" | "knowledge" | "automation" | "installation";
  readonly isForOwners?: boolean;
}

/** Only the first is in the first download. */
const SCREENS: readonly Screen[] = [
  { path: "/approvals", title: t`Approvals`, icon: Inbox, group: "top", view: Approvals },
  {
    path: "/chat",
    title: t`Chat`,
    icon: MessageCircle,
    group: "top",
    view: lazy(() => import("../screens/chat/screen.tsx")),
  },
  {
    path: "/apps",
    title: t`Apps`,
    icon: LayoutGrid,
    group: "top",
    view: lazy(() => import("../screens/apps/screen.tsx")),
  },
  {
    path: "/browser",
    title: t`Browser`,
    icon: Globe,
    group: "top",
    view: lazy(() => import("../screens/browser/screen.tsx")),
  },
  {
    path: "/permissions",
    title: t`Permissions`,
    icon: KeyRound,
    group: "top",
    view: lazy(() => import("../screens/permissions/screen.tsx")),
  },
  {
    path: "/memory",
    title: t`Memory`,
    icon: BookOpenText,
    group: "knowledge",
    view: lazy(() => import("../screens/memory/screen.tsx")),
  },
  {
    path: "/files",
    title: t`Files`,
    icon: Folder,
    group: "knowledge",
    view: lazy(() => import("../screens/files/screen.tsx")),
  },
  {
    path: "/skills",
    title: t`Skills`,
    icon: GraduationCap,
    group: "knowledge",
    isForOwners: true,
    view: lazy(() => import("../screens/skills/screen.tsx")),
  },
  {
    path: "/schedules",
    title: t`Schedules`,
    icon: CalendarClock,
    group: "automation",
    view: lazy(() => import("../screens/schedules/screen.tsx")),
  },
  {
    path: "/integrations",
    title: t`Integrations`,
    icon: Plug,
    group: "automation",
    view: lazy(() => import("../screens/integrations/screen.tsx")),
  },
  {
    path: "/recipes",
    title: t`Recipes`,
    icon: Blocks,
    group: "automation",
    isForOwners: true,
    view: lazy(() => import("../screens/recipes/screen.tsx")),
  },
  {
    path: "/channels",
    title: t`Channels`,
    icon: RadioTower,
    group: "installation",
    isForOwners: true,
    view: lazy(() => import("../screens/channels/screen.tsx")),
  },
  {
    path: "/usage",
    title: t`Usage`,
    icon: ChartColumn,
    group: "installation",
    view: lazy(() => import("../screens/usage/screen.tsx")),
  },
  {
    path: "/audit",
    title: t`Audit`,
    icon: ScrollText,
    group: "installation",
    view: lazy(() => import("../screens/audit/screen.tsx")),
  },
  {
    path: "/settings",
    title: t`Settings`,
    icon: Settings,
    group: "installation",
    view: lazy(() => import("../screens/settings/screen.tsx")),
  },
  {
    path: "/setup",
    title: t`Set up`,
    icon: Rocket,
    isForOwners: true,
    view: lazy(() => import("../screens/setup/screen.tsx")),
  },
];

export function screensFor(isOwner: boolean): Screen[] {
  return SCREENS.filter(({ isForOwners }) => isOwner || !isForOwners);
}

export function isAt({ path }: Screen, location: string): boolean {
  return location === path || location.startsWith(`${path}/`);
}
