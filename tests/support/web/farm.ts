// A farm of real processes on loopback, for tests and screenshots.

import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  execFile,
  spawn,
} from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

/** For anything that is sure to happen, however busy the machine is. */
export const PATIENCE_MS = 120_000;

const programs = path.resolve(process.env.EYEBAKE_BIN ?? "build/bin");

// Our own programs come first, and no setting may point them at another farm.
const environment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !name.startsWith("EYEBAKE_"),
    ),
  ),
  PATH: `${programs}${path.delimiter}${process.env.PATH ?? ""}`,
};

/** Runs a program to its end and gives its stdout. Rejects if it fails. */
export async function run(
  program: string,
  args: readonly string[],
  input = "",
): Promise<string> {
  const running = promisify(execFile)(program, args, {
    env: environment,
    maxBuffer: Infinity,
  });
  running.child.stdin?.end(input || undefined);
  return (await running).stdout;
}

/** The first value of `probe` that is not undefined or false. */
export async function eventually<T>(
  what: string,
  probe: () => Promise<T | undefined | false>,
  patienceMs = PATIENCE_MS,
): Promise<T> {
  const deadline = Date.now() + patienceMs;
  while (Date.now() < deadline) {
    const value = await probe();
    if (value !== undefined && value !== false) return value;
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** The first group of `pattern`, once a program has printed it. */
export function awaitOutput(
  stream: Readable,
  pattern: RegExp,
): Promise<string> {
  let seen = "";
  return new Promise((resolve, reject) => {
    stream.on("data", (chunk: Buffer) => {
      seen += chunk.toString();
      const match = pattern.exec(seen)?.[1];
      if (match !== undefined) resolve(match);
    });
    stream.on("end", () =>
      reject(new Error(`The program ended, having printed: ${seen}`)),
    );
  });
}

export async function stop(
  child: ChildProcess,
  signal: NodeJS.Signals = "SIGTERM",
): Promise<void> {
  if (child.kill(signal)) await once(child, "exit");
}

/** A scratch folder, and the things that must end before it is removed. */
export class Sandbox {
  readonly folder = mkdtempSync(path.join(tmpdir(), "eyebake-"));
  private readonly endings: (() => unknown)[] = [];

  static async use(body: (sandbox: Sandbox) => Promise<void>): Promise<void> {
    const sandbox = new Sandbox();
    try {
      await body(sandbox);
    } finally {
      for (const end of sandbox.endings.reverse()) await end();
      rmSync(sandbox.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  path(...parts: string[]): string {
    return path.join(this.folder, ...parts);
  }

  atEnd(end: () => unknown): void {
    this.endings.push(end);
  }

  /** Starts a program. Its stderr is ours unless `readStderr`. */
  start(
    program: string,
    args: readonly string[],
    readStderr = false,
  ): ChildProcessWithoutNullStreams {
    const child = spawn(program, args, {
      env: { ...environment, TMPDIR: this.folder, HOME: this.folder },
      stdio: "pipe",
    });
    if (!readStderr) child.stderr.pipe(process.stderr, { end: false });
    this.atEnd(() => stop(child));
    return child;
  }
}

export interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: string;
}

export function bearer(token: string | undefined): http.OutgoingHttpHeaders {
  return token === undefined ? {} : { Authorization: `Bearer ${token}` };
}

/** Paths of what a farm with TLS and tokens asks for. */
export interface Credentials {
  certificate: string;
  tokenFile: (role: "admin" | "viewer" | "worker") => string;
}

const ANY_PORT = "127.0.0.1:0";

async function serve(sandbox: Sandbox, listen: string, page: string) {
  const server = sandbox.start("eyebake-server", [
    ...["--data", sandbox.path("data"), "--listen", listen, "--http", page],
  ]);
  const ready = JSON.parse(await awaitOutput(server.stdout, /(.*)\n/)) as {
    listen: string;
    http: string;
  };
  return { server, ...ready };
}

export class Farm {
  private constructor(
    private readonly sandbox: Sandbox,
    public server: ChildProcess,
    readonly address: string,
    readonly url: string,
    readonly credentials: Credentials | undefined,
  ) {}

  /** With `secure`, it is set up as compose does that: with TLS and tokens. */
  static async start(sandbox: Sandbox, secure = false): Promise<Farm> {
    const data = sandbox.path("data");
    let credentials: Credentials | undefined;
    if (secure) {
      const folder = sandbox.path("credentials");
      await run("deploy/compose/setup.sh", [
        data,
        folder,
        "localhost",
        "127.0.0.1",
      ]);
      credentials = {
        certificate: path.join(folder, "viewer", "cert.pem"),
        tokenFile: (role) => path.join(folder, role, "token"),
      };
    }
    const { server, listen, http } = await serve(sandbox, ANY_PORT, ANY_PORT);
    return new Farm(sandbox, server, listen, http, credentials);
  }

  /** Starts the server again where it was, once it has been stopped. */
  async restart(): Promise<void> {
    const page = new URL(this.url).host;
    this.server = (await serve(this.sandbox, this.address, page)).server;
  }

  token(role: "admin" | "viewer" | "worker"): string | undefined {
    return (
      this.credentials &&
      readFileSync(this.credentials.tokenFile(role), "utf8").trim()
    );
  }

  addWorker(...args: string[]): ChildProcess {
    return this.sandbox.start("eyebake-worker", [
      ...this.flags("worker"),
      ...args,
    ]);
  }

  /** Runs a command of the client against this farm. */
  client(...args: string[]): Promise<string> {
    return run("eyebake", [...args, ...this.flags("admin")]);
  }

  /** Gives the batch's id, from the address that `submit` prints. */
  async submit(roster: string, ...args: string[]): Promise<number> {
    const cache = this.sandbox.path("cache");
    const printed = await this.client(
      "submit",
      roster,
      "--data",
      cache,
      "--json",
      ...args,
    );
    const { url } = JSON.parse(printed) as { url: string };
    const [, id] = url.split(`${this.url}/#/batch/`);
    if (id === undefined) throw new Error(`No address in: ${printed}`);
    return parseInt(id);
  }

  /** Submits a roster, and gives the batch's id once it has ended. */
  async bake(roster: string, ...args: string[]): Promise<number> {
    const batch = await this.submit(roster, ...args);
    await this.ended(batch);
    return batch;
  }

  /** Waits for a batch to end, and gives its state. */
  ended(batch: number, patienceMs?: number): Promise<string> {
    return eventually(
      `batch ${batch} to end`,
      async () => {
        const { state } = await this.json<{ state: string }>(
          `/api/batches/${batch}`,
        );
        return state !== "running" && state;
      },
      patienceMs,
    );
  }

  async request(
    route: string,
    options: https.RequestOptions = {},
  ): Promise<Reply> {
    const request = (this.credentials ? https : http).request(
      this.url + route,
      {
        ca: this.credentials && readFileSync(this.credentials.certificate),
        headers: bearer(this.token("viewer")),
        agent: false,
        ...options,
      },
    );
    const [response] = (await once(request.end(), "response")) as [
      http.IncomingMessage,
    ];
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      body: await text(response),
    };
  }

  async json<T>(route: string): Promise<T> {
    const { status, body } = await this.request(route);
    if (status !== 200) throw new Error(`${route} gave ${status}: ${body}`);
    return JSON.parse(body) as T;
  }

  private flags(role: "admin" | "worker"): string[] {
    const { credentials } = this;
    const secrets = credentials
      ? [
          "--ca",
          credentials.certificate,
          "--token-file",
          credentials.tokenFile(role),
        ]
      : [];
    return ["--server", this.address, ...secrets];
  }
}
