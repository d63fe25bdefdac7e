// OUT/index.html.
//
//   #/             what to fix, and the gallery
//   #/unit/NAME    one unit
//   #/parade       the parade ground

import { returnHref, routeHref } from "../address";
import { type Child, html } from "../dom";
import { filesPanel } from "../files_panel";
import { modelPanel } from "../model/model_panel";
import { paradePage } from "../parade/parade_page";
import { Shell, setTitle } from "../shell";
import { unitPage } from "../unit_page";
import { heading, link, notice, prose } from "../widgets";
import { failureTexts, frontPage, unitHref, verdicts } from "./front_page";
import { OutFolder } from "./out_folder";

const folder = new OutFolder();

function resultPage(
  name: string,
  back: Child,
  lifetime: AbortSignal,
): Child | Promise<Child> {
  const all = verdicts(folder);
  const verdict = all.find((each) => each.name === name);
  if (!verdict)
    return heading(
      "No such unit",
      `This report has no unit named “${name}”.`,
      back,
    );
  const offer = (path: string, label: Child) =>
    html("a", { class: "button", href: folder.href(name, path) }, label);
  return unitPage(
    {
      bake: folder,
      name,
      back,
      names: all.map((each) => each.name),
      href: unitHref,
      notices: failureTexts(folder, name).map((text) =>
        notice("bad", prose(text)),
      ),
      error: verdict.error,
      model: (unit, player) =>
        modelPanel(folder, unit, player, routeHref("parade"), lifetime),
      files: filesPanel(folder.filesOf(name), offer),
    },
    lifetime,
  );
}

function route(
  [page, name = ""]: readonly string[],
  lifetime: AbortSignal,
): Child | Promise<Child> {
  const back = link(returnHref(), "All units");
  if (page === "unit") {
    setTitle(`${name} · Bake report`);
    return resultPage(name, back, lifetime);
  }
  if (page === "parade") {
    setTitle("Parade ground");
    const names = [...folder.units.keys()];
    return paradePage({ bake: folder, names, back, href: unitHref }, lifetime);
  }
  setTitle("Bake report");
  return frontPage(folder, lifetime);
}

void new Shell(route).open();
