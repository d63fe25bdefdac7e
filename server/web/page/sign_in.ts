// Asks for a token, on a farm that has them.

import { html } from "../../../viewer/dom";
import { hint, notice } from "../../../viewer/widgets";
import { type Refusal, token } from "./api";

export function signInPage(refusal: Refusal, retry: () => void): HTMLElement {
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
    retry();
  });
  return form;
}
