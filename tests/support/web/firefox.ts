// Debian's Firefox, driven by its Marionette protocol. Playwright drives only a
// Firefox of its own making.

import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { type Socket, connect } from "node:net";
import { PATIENCE_MS, type Sandbox, awaitOutput, eventually } from "./farm";

const PREFERENCES = {
  "marionette.port": 0,
  // Firefox would refuse to draw in software.
  "webgl.force-enabled": true,
  // It needs nothing but files and loopback.
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

type Reply = [
  1,
  number,
  { message: string } | null,
  { value?: unknown } | null,
];

export class Firefox {
  private readonly replies = new Map<number, Reply>();
  private commands = 0;

  private constructor(private readonly socket: Socket) {
    let pending = Buffer.alloc(0);
    // Each message is its length, a colon, and JSON.
    socket.on("data", (chunk: Buffer) => {
      pending = Buffer.concat([pending, chunk]);
      for (let colon; (colon = pending.indexOf(":")) > 0;) {
        const end = colon + 1 + parseInt(pending.toString("utf8", 0, colon));
        if (pending.length < end) return;
        const reply = JSON.parse(
          pending.toString("utf8", colon + 1, end),
        ) as Reply;
        pending = pending.subarray(end);
        this.replies.set(reply[1], reply);
      }
    });
    socket.on("error", () => undefined);
  }

  static async launch(sandbox: Sandbox): Promise<Firefox> {
    const profile = sandbox.path("firefox");
    mkdirSync(profile);
    writeFileSync(
      `${profile}/user.js`,
      Object.entries(PREFERENCES)
        .map(([name, value]) => `user_pref("${name}", ${String(value)});\n`)
        .join(""),
    );
    // Headless, it has no WebGL.
    const screen = sandbox.start("Xvfb", [
      ...["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"],
    ]);
    const display = await awaitOutput(screen.stdout, /(\d+)\n/);
    const { stdout, stderr } = sandbox.start(
      "env",
      [
        `DISPLAY=:${display}`,
        "firefox-esr",
        "--marionette",
        "--no-remote",
        "--profile",
        profile,
      ],
      true,
    );
    stdout.resume();
    stderr.resume();
    const port = await eventually("Firefox to listen", () =>
      readFile(`${profile}/MarionetteActivePort`, "utf8").then(
        (text) => Number(text) || undefined,
        () => undefined,
      ),
    );
    const socket = connect(port, "127.0.0.1");
    const firefox = new Firefox(socket);
    await once(socket, "data");
    sandbox.atEnd(() => socket.destroy());
    await firefox.send("NewSession", {
      timeouts: { implicit: PATIENCE_MS, script: PATIENCE_MS },
    });
    await firefox.send("SetWindowRect", { width: 1280, height: 900 });
    return firefox;
  }

  async goto(url: string): Promise<void> {
    await this.send("Navigate", { url });
  }

  async back(): Promise<void> {
    await this.send("Back", {});
  }

  /** Waits for the element at an XPath, and gives its id. */
  async find(path: string): Promise<string> {
    const found = await this.send("FindElement", {
      using: "xpath",
      value: path,
    });
    return (found as Record<string, string>)[ELEMENT] ?? "";
  }

  async click(path: string): Promise<void> {
    await this.send("ElementClick", { id: await this.find(path) });
  }

  async type(path: string, text: string): Promise<void> {
    await this.send("ElementSendKeys", { id: await this.find(path), text });
  }

  /** What `script` gives when the page runs it. It must use nothing of ours. */
  evaluate<T>(script: () => T): Promise<T> {
    return this.send("ExecuteScript", {
      script: `return (${script.toString()})()`,
      args: [],
    }) as Promise<T>;
  }

  /** A PNG of the element, which works where a script may not read its pixels. */
  async shoot(path: string): Promise<Buffer> {
    const id = await this.find(path);
    return Buffer.from(
      (await this.send("TakeScreenshot", { id })) as string,
      "base64",
    );
  }

  private async send(name: string, parameters: object): Promise<unknown> {
    const id = ++this.commands;
    const text = JSON.stringify([0, id, `WebDriver:${name}`, parameters]);
    this.socket.write(`${Buffer.byteLength(text)}:${text}`);
    const [, , error, result] = await eventually(
      `Firefox to answer ${text}`,
      () => Promise.resolve(this.replies.get(id)),
      2 * PATIENCE_MS,
    );
    if (error) throw new Error(`${name}: ${error.message}`);
    return result?.value;
  }
}
