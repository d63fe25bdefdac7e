// Keeps a page up to date, and says in the top bar whether it is.

import { html } from "../../../viewer/dom";
import { messageOf } from "../../../viewer/format";
import { Refusal, pause } from "./connection";

const POLL_MS = 1000;
/** A tab that is out of sight has only its title to keep true. */
const POLLS_PER_HIDDEN_ONE = 5;

export class Live {
  readonly indicator = html("span", { class: "live", role: "status" });

  /** `rebuild` makes the page anew, which may then be the one for signing in. */
  constructor(readonly rebuild: () => void) {}

  /**
   * Passes what `load` gives to `show`, once a second. Resolves to the first
   * value, or rejects if that was refused.
   */
  async follow<T>(
    load: () => Promise<T>,
    show: (value: T) => void,
    lifetime: AbortSignal,
  ): Promise<T> {
    const refresh = async () => {
      const value = await load();
      lifetime.throwIfAborted();
      show(value);
      this.report("good", "Live");
      return value;
    };
    lifetime.addEventListener("abort", () => this.report("plain", ""));
    const first = await refresh();
    void this.repeat(refresh, lifetime);
    return first;
  }

  /** Gives what `load` does, and rebuilds the page once its `stamp` changes. */
  watch<T>(
    load: () => Promise<T>,
    stamp: (value: T) => unknown,
    lifetime: AbortSignal,
  ): Promise<T> {
    let first: string | undefined;
    const compare = (value: T) => {
      const now = JSON.stringify([stamp(value)]);
      first ??= now;
      if (now !== first) this.rebuild();
    };
    return this.follow(load, compare, lifetime);
  }

  private async repeat(
    refresh: () => Promise<unknown>,
    lifetime: AbortSignal,
  ): Promise<void> {
    for (let poll = 1; ; poll++) {
      await pause(POLL_MS);
      if (lifetime.aborted) return;
      if (document.hidden && poll % POLLS_PER_HIDDEN_ONE !== 0) continue;
      await refresh().catch((error: unknown) => {
        if (lifetime.aborted) return;
        if (error instanceof Refusal && error.wantsToken) this.rebuild();
        else this.report("bad", messageOf(error));
      });
    }
  }

  private report(tone: "good" | "bad" | "plain", text: string): void {
    if (this.indicator.textContent === text) return;
    this.indicator.className = `live ${tone}`;
    this.indicator.textContent = text;
  }
}
