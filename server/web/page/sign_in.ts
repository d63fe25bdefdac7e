// The page for a farm that has tokens, until it is given one.

import { type Child, html, patch } from "../../../viewer/dom";
import { messageOf } from "../../../viewer/format";
import { hint, notice } from "../../../viewer/widgets";
import { type Refusal, get, token } from "./connection";

export function signInPage(
  refusal: Refusal,
  signedIn: () => void,
  lifetime: AbortSignal,
): Child {
  const trouble = html("div", { role: "alert" });
  const refused = (error: unknown) =>
    patch(
      trouble,
      notice("bad", `That token was refused: ${messageOf(error)}`),
    );
  if (token.get() !== undefined) refused(refusal);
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
    trouble,
    input,
    html("button", { class: "primary" }, "Sign in"),
    hint("Use your own, or have one made on the server that can only look:"),
    html("pre", {}, "eyebake-server token add NAME --role viewer --data DIR"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // The other tabs get it only once the farm has accepted it.
    const candidate = input.value.trim();
    get("api/batches?limit=1", lifetime, candidate).then(() => {
      token.set(candidate);
      signedIn();
    }, refused);
  });
  return form;
}
