// The farm's page.
//
//   #/                      the farm at a glance
//   #/before/ID             the same, with older batches
//   #/batch/ID              a batch and its gallery
//   #/batch/ID/unit/NAME    one unit of it

import { type Child, html } from "../../../viewer/dom";
import { Shell, routeHref } from "../../../viewer/shell";
import { button, heading, hint, link, notice } from "../../../viewer/widgets";
import { Refusal, token } from "./api";
import { batchPage } from "./batch_page";
import { farmPage } from "./farm_page";
import { Live } from "./live";
import { resultPage } from "./result_page";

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

/** The page for a farm that has tokens, until it is given one. */
function askForToken(refusal: Refusal): Child {
  signOut.hidden = true;
  document.title = "Sign in · eyebake";
  const input = html("input", {
    type: "password",
    "aria-label": "Token",
    placeholder: "Token",
    autocomplete: "current-password",
    autofocus: true,
    required: true,
    // Anything else cannot go in a header.
    pattern: "\\s*[!-~]+\\s*",
    title: "The token alone, with no spaces in it",
  });
  const form = html(
    "form",
    { class: "panel sign-in" },
    html("h1", {}, "This farm needs a token"),
    token.get() !== undefined &&
      notice("bad", `That token was refused: ${refusal.message}`),
    input,
    html("button", { class: "primary" }, "Sign in"),
    hint("Use your own, or have one made on the server that can only look:"),
    html("pre", {}, "eyebake-server token add NAME --role viewer --data DIR"),
  );
  token.set(undefined);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    token.set(input.value.trim());
    void shell.open();
  });
  return form;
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
