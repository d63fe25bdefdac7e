// Keeps a page up to date, and says in the top bar whether it is.

import { html } from "../../../viewer/dom";
import { Refusal } from "./api";

const POLL_MS = 1000;
/** A farm that sleeps or is cut off refuses nothing: it just never answers. */
const PATIENCE_MS = 15_000;

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export class Live {
  readonly indicator = html("span", { class: "live", role: "status" });

  constructor(private readonly onTokenWanted: (refusal: Refusal) => void) {}

  /**
   * Passes what `load` gives to `show`, once a second while the tab is in
   * sight. Resolves after the first time, or rejects if that was refused.
   */
  async follow<T>(
    load: (signal: AbortSignal) => Promise<T>,
    show: (value: T) => void,
    lifetime: AbortSignal,
  ): Promise<void> {
    const refresh = async () => {
      const value = await load(AbortSignal.timeout(PATIENCE_MS));
      if (lifetime.aborted) return;
      show(value);
      this.report("good", "Live");
    };
    lifetime.addEventListener("abort", () => this.report("plain", ""));
    try {
      await refresh();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      this.fail(error);
    }
    void this.repeat(refresh, lifetime);
  }

  private async repeat(
    refresh: () => Promise<void>,
    lifetime: AbortSignal,
  ): Promise<void> {
    for (;;) {
      await pause(POLL_MS);
      if (lifetime.aborted) return;
      if (document.hidden) continue;
      await refresh().catch((error: unknown) => {
        if (!lifetime.aborted) this.fail(error);
      });
    }
  }

  private fail(error: unknown): void {
    if (!(error instanceof Refusal))
      this.report("bad", "No answer from the farm; retrying");
    else if (error.wantsToken) this.onTokenWanted(error);
    else this.report("bad", error.message);
  }

  private report(tone: "good" | "bad" | "plain", text: string): void {
    if (this.indicator.textContent === text) return;
    this.indicator.className = `live ${tone}`;
    this.indicator.textContent = text;
  }
}
