import { useHashLocation } from "wouter/use-hash-location";

/**
 * The names in the page's address after the screen's own. They are read from the hash itself,
 * since the router's location is half decoded, which would garble a name with a % in it.
 */
export function useAddressNames(): string[] {
  const [location] = useHashLocation();
  return location.split("/").slice(2).map(decoded);
}

function decoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
