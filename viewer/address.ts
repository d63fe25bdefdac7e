// The address's hash: a route, and a query for how its page is set.
//
//   #/unit/tank?heading=90&pose=2

export type Query = Record<string, string | number | undefined>;

/** A browser refuses a page that rewrites its address at every step of a drag. */
const SETTLE_MS = 150;

/** By route: the hash with which the reader last left it. */
const lastHashes = new Map<string, string>();

function pathOf(hash: string): string {
  const [path = ""] = hash.split("?");
  return path.length > 1 ? path : "#/";
}

export function routeHref(...route: (string | number)[]): string {
  return `#/${route.map(encodeURIComponent).join("/")}`;
}

export function withQuery(href: string, query: Query): string {
  const text = new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) =>
      value === undefined || value === "" ? [] : [[key, String(value)]],
    ),
  ).toString();
  return text === "" ? href : `${href}?${text}`;
}

/** The way back to a list, with its search as the reader left it. */
export function returnHref(...route: (string | number)[]): string {
  const href = routeHref(...route);
  return lastHashes.get(href) ?? href;
}

export function rememberHash(hash: string): void {
  lastHashes.set(pathOf(hash), hash.length > 1 ? hash : "#/");
}

export function currentRoute(): string[] {
  const parts = pathOf(location.hash).slice(1).split("/").filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

function currentQuery(): URLSearchParams {
  return new URLSearchParams(/\?(.*)/.exec(location.hash)?.[1]);
}

export function queryText(key: string): string | undefined {
  return currentQuery().get(key) ?? undefined;
}

export function queryNumber(key: string): number | undefined {
  const value = parseFloat(queryText(key) ?? "");
  return Number.isFinite(value) ? value : undefined;
}

/** The present hash, with those keys changed. */
export function hashWith(change: Query): string {
  const query = { ...Object.fromEntries(currentQuery()), ...change };
  return withQuery(pathOf(location.hash), query);
}

/** Adds no step to the history, and leaves the page as it is. */
export function setQuery(change: Query): void {
  history.replaceState(null, "", hashWith(change));
}

/** A `setQuery` for values that change often, which waits until they rest. */
export function queryWriter(lifetime: AbortSignal): (change: Query) => void {
  let timer: number | undefined;
  let latest = "";
  return (change) => {
    if (JSON.stringify(change) === latest) return;
    latest = JSON.stringify(change);
    const { hash } = location;
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      if (!lifetime.aborted && pathOf(location.hash) === pathOf(hash))
        setQuery(change);
    }, SETTLE_MS);
  };
}
