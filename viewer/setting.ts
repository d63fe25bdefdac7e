/** A setting that outlives the page, where the browser allows that. */
export class Setting {
  private value: string | undefined;

  constructor(private readonly key: string) {
    try {
      this.value = localStorage.getItem(key) ?? undefined;
    } catch {
      // Storage is blocked, so there is nothing to recall.
    }
  }

  get(): string | undefined {
    return this.value;
  }

  set(value: string | undefined): void {
    this.value = value;
    try {
      if (value === undefined) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, value);
    } catch {
      // Storage is blocked, so the setting lasts as long as the page.
    }
  }
}
