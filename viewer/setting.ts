/** A setting that outlives the page, where the browser allows that. */
export class Setting {
  /** Stands in where storage is blocked. */
  private unstored: string | undefined;

  /** Tabs share `localStorage`, and each has its own `sessionStorage`. */
  constructor(
    private readonly key: string,
    private readonly storage:
      "localStorage" | "sessionStorage" = "localStorage",
  ) {}

  get(): string | undefined {
    try {
      return window[this.storage].getItem(this.key) ?? this.unstored;
    } catch {
      return this.unstored;
    }
  }

  set(value: string | undefined): void {
    try {
      this.unstored = undefined;
      if (value === undefined) window[this.storage].removeItem(this.key);
      else window[this.storage].setItem(this.key, value);
    } catch {
      this.unstored = value;
    }
  }

  /** Calls `action` when another tab changes it. */
  onChange(action: () => void): void {
    window.addEventListener("storage", ({ key }) => {
      if (key === this.key || key === null) action();
    });
  }
}
