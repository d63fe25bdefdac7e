// OUT, as a page on disk can know it. Such a page may show the pictures beside
// it and run the scripts, but read no file, so report_file.cc has put the rest
// into the document.

import { html } from "../dom";
import type { UnitFile } from "../files_panel";
import { findings } from "../findings";
import { type Bake, type Unit, fileUrl, loadPicture } from "../unit";

export interface Failure {
  unit: string;
  /** Its folder holds an earlier bake, or none. */
  stale: boolean;
  /** `job` is the first of `count` that gave the error, or "" if none did. */
  reasons: { job: string; error: string; count: number }[];
}

interface Refusal {
  /** Empty if the fault is no one unit's. */
  unit: string;
  error: string;
}

function textsOf(kind: string): string[] {
  return [...document.querySelectorAll(`script.${kind}`)].map(
    (script) => script.textContent ?? "",
  );
}

function parseUnit(text: string): Unit | undefined {
  try {
    const unit = JSON.parse(text) as Unit;
    // This throws at whatever lacks a unit's parts.
    findings(unit);
    return typeof unit.name === "string" ? unit : undefined;
  } catch {
    return undefined;
  }
}

/** Runs a script that script_copies.cc wrote, and gives the file in it. */
async function runCopy(src: string): Promise<Blob | undefined> {
  const script: HTMLScriptElement & { base64?: string[] } = html("script", {
    src,
  });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  const pieces = script.base64?.map((text) => {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
  });
  return pieces && new Blob(pieces);
}

export class OutFolder implements Bake {
  readonly units = new Map<string, Unit>();
  readonly unreadable: number;
  readonly failures = new Map<string, Failure>();
  /** Why a roster's last bake did not begin. */
  readonly refusals: string[] = [];
  private readonly files = new Map<string, UnitFile[]>();

  constructor() {
    const texts = textsOf("unit");
    for (const unit of texts.flatMap((text) => parseUnit(text) ?? []))
      this.units.set(unit.name, unit);
    this.unreadable = texts.length - this.units.size;
    for (const text of textsOf("files")) {
      const list = JSON.parse(text) as { unit: string; files: UnitFile[] };
      this.files.set(list.unit, list.files);
    }
    for (const text of textsOf("failures")) {
      const { units, refusals } = JSON.parse(text) as {
        units: Failure[];
        refusals: Refusal[];
      };
      for (const failure of units) this.failures.set(failure.unit, failure);
      for (const refusal of refusals) this.addRefusal(refusal);
    }
  }

  unit(name: string): Promise<Unit | undefined> {
    return Promise.resolve(this.units.get(name));
  }

  filesOf(unit: string): readonly UnitFile[] {
    return this.files.get(unit) ?? [];
  }

  href(unit: string, path: string): string {
    return `./${fileUrl(unit, path)}`;
  }

  picture(unit: string, path: string): Promise<HTMLImageElement> {
    return loadPicture(this.href(unit, path), `${unit}/${path}`);
  }

  async blob(unit: string, path: string): Promise<Blob> {
    const copy = `report/scripts/${path.replaceAll("/", "_")}.js`;
    const listed = this.filesOf(unit).some((file) => file.path === copy);
    const blob = listed ? await runCopy(this.href(unit, copy)) : undefined;
    if (blob) return blob;
    throw new Error(
      `${unit}/${copy} is missing or damaged. Bake the unit again with \`report\` in \`--outputs\`.`,
    );
  }

  private addRefusal({ unit, error }: Refusal): void {
    // A file that several units share is told of once, and marks them all.
    if (!this.refusals.includes(error)) this.refusals.push(error);
    if (unit === "") return;
    const known = this.failures.get(unit);
    const earlier = known?.reasons.filter(({ job }) => job === "") ?? [];
    const reasons = [...earlier, { job: "", error, count: 1 }];
    this.failures.set(unit, { unit, stale: true, reasons });
  }
}
