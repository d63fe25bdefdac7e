// The farm's page.
//
//   #/                      the farm at a glance
//   #/before/ID             the same, with older batches
//   #/batch/ID              a batch and its gallery
//   #/batch/ID/unit/NAME    one unit of it

import type { Child } from "../../../viewer/dom";
import { Shell, routeHref } from "../../../viewer/shell";
import { button, heading, link } from "../../../viewer/widgets";
import { Refusal, token } from "./api";
import { batchPage } from "./batch_page";
import { farmPage } from "./farm_page";
import { Live } from "./live";
import { resultPage } from "./result_page";
import { signInPage } from "./sign_in";

const signOut = button("Sign out", forgetToken, {
  class: "quiet",
  hidden: true,
});
const live = new Live((refusal) => void shell.open(() => askForToken(refusal)));
const shell: Shell = new Shell(route, [live.indicator, signOut]);

function forgetToken(): void {
  token.set(undefined);
  void shell.open();
}

function askForToken(refusal: Refusal): Child {
  signOut.hidden = true;
  return signInPage(refusal, () => void shell.open());
}

function notFound(reason: string): Child {
  return heading("Not found", reason, link(routeHref(), "Farm"));
}

function pageAt(
  [page, number, part, name]: readonly string[],
  lifetime: AbortSignal,
): Child | Promise<Child> {
  if (page === undefined) return farmPage(0, live, lifetime);
  const id = Number(number);
  if (Number.isSafeInteger(id) && id > 0) {
    if (page === "before") return farmPage(id, live, lifetime);
    if (page === "batch") {
      return part === "unit" && name !== undefined
        ? resultPage(id, name, lifetime)
        : batchPage(id, live, lifetime);
    }
  }
  return notFound("There is no page at this address.");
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
    if (error.wantsToken) return askForToken(error);
    if (error.status === 404) return notFound(error.message);
    throw error;
  }
}

void shell.open();
