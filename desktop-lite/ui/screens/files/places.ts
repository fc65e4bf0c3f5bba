/** Whose memory or files are shown, and how that is spelled in an address. */
import { FolderSymlink, Globe, type LucideIcon, User, Users } from "lucide-react";
import { useHashLocation } from "wouter/use-hash-location";
import type { Output } from "../../../client/hooks.ts";
import { t } from "../../language/t.ts";

export type Place = Output<"listPlaces">[number];

/** A path as one chat spells it: the person's own, or a group's. A folder's is empty or ends in a slash. */
export interface Spot {
  readonly group: number | undefined;
  readonly path: string;
}

export const PLACE_ICONS: Record<Place["kind"], LucideIcon> = {
  own: User,
  shared: Globe,
  attached: FolderSymlink,
  group: Users,
};

export function titleOf({ kind, title }: Place): string {
  return kind === "own" ? t`Only mine` : kind === "shared" ? t`Shared with the team` : title;
}

export function rootOf({ group, path }: Place): Spot {
  return { group: group ?? undefined, path };
}

/** The own folder's root is empty, so the last place that fits is the right one. */
export function placeOf(spot: Spot, places: readonly Place[]): Place | undefined {
  return places.findLast((place) => isWithin(spot, rootOf(place)));
}

export function isWithin(spot: Spot, folder: Spot): boolean {
  return spot.group === folder.group && spot.path.startsWith(folder.path);
}

export function lastNameOf(path: string): string {
  return path.replace(/\/$/, "").split("/").at(-1) ?? "";
}

export function addressOf(screen: "/files" | "/memory", { group, path }: Spot): string {
  return `${screen}/${group ?? "me"}/${path.split("/").map(encodeURIComponent).join("/")}`;
}

/** From the hash itself: the router's location is half decoded, which would garble a name with a % in it. */
export function useSpot(): Spot {
  const [location] = useHashLocation();
  const [, , whose = "", ...names] = location.split("/");
  return { group: Number(whose) || undefined, path: names.map(decoded).join("/") };
}

function decoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
