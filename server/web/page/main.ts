// The farm's page.
//
//   #/                      the farm at a glance
//   #/before/ID             the same, with older batches
//   #/batch/ID              a batch and its gallery
//   #/batch/ID/unit/NAME    one unit of it
//   #/batch/ID/parade       its parade ground

import { routeHref } from "../../../viewer/address";
import type { Child } from "../../../viewer/dom";
import { Shell, setTitle } from "../../../viewer/shell";
import { button, heading, link, notice, prose } from "../../../viewer/widgets";
import { batchPage, batchParadePage } from "./batch_page";
import { Refusal, get, outage, token } from "./connection";
import { farmPage } from "./farm_page";
import { Live } from "./live";
import { resultPage } from "./result_page";
import { signInPage } from "./sign_in";

const signOut = button(
  "Sign out",
  () => {
    token.set(undefined);
    startAgain();
  },
  { class: "quiet", hidden: true },
);
const live = new Live(() => shell.refresh());
const shell: Shell = new Shell(route, [live.indicator, signOut], outage);

/** Nothing that the last token showed may stay, even if the farm is away. */
function startAgain(): void {
  signOut.hidden = true;
  shell.clear();
  void shell.open();
}

function pageAt(
  [page, number, part, name]: readonly string[],
  lifetime: AbortSignal,
): Promise<Child> {
  if (page === undefined) return farmPage(0, live, lifetime);
  const id = Number(number);
  if (Number.isSafeInteger(id) && id > 0) {
    if (page === "before") return farmPage(id, live, lifetime);
    if (page === "batch" && part === "unit" && name !== undefined)
      return resultPage(id, name, live, lifetime);
    if (page === "batch" && part === "parade")
      return batchParadePage(id, live, lifetime);
    if (page === "batch") return batchPage(id, live, lifetime);
  }
  throw new Refusal(404, "There is no page at this address.");
}

function refusalPage(refusal: Refusal, lifetime: AbortSignal): Child {
  // Such a page too must tell when the farm goes away.
  live
    .watch(
      () => get("healthz", lifetime),
      () => true,
      lifetime,
    )
    .catch(() => undefined);
  if (refusal.wantsToken) {
    setTitle("Sign in · eyebake");
    return signInPage(refusal, startAgain, lifetime);
  }
  setTitle("eyebake");
  return refusal.status === 404
    ? heading("Not found", prose(refusal.message), link(routeHref(), "Farm"))
    : notice("bad", prose(refusal.message));
}

async function route(
  parts: readonly string[],
  lifetime: AbortSignal,
): Promise<Child> {
  try {
    const page = await pageAt(parts, lifetime);
    signOut.hidden = token.get() === undefined;
    return page;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    signOut.hidden = error.wantsToken || token.get() === undefined;
    return refusalPage(error, lifetime);
  }
}

token.onChange(startAgain);
void shell.open();
