// Requests to the farm, which wait for as long as it does not answer.

import { html } from "../../../viewer/dom";
import { Setting } from "../../../viewer/setting";
import { setTitleAlert } from "../../../viewer/shell";

const RETRY_MS = 1000;
/** A farm that sleeps or is cut off refuses nothing: it just never answers. */
const SILENCE_MS = 4000;
const PATIENCE_MS = 20_000;
/** What a proxy answers for a server that is away. */
const GATEWAY_ERRORS = [502, 503, 504];

/** The server answered, and the answer was no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  get wantsToken(): boolean {
    return this.status === 401 || this.status === 403;
  }
}

/** All tabs share it. Only signing out erases it. */
export const token = new Setting("eyebake.token");

/** Empty while the farm answers. */
export const outage = html("p", { class: "outage", role: "alert" });

let answers = 0;

function setAnswering(answering: boolean): void {
  if (answering) answers++;
  if (answering === (outage.textContent === "")) return;
  outage.textContent = answering
    ? ""
    : "The farm is not answering. This page will carry on when it does.";
  setTitleAlert(answering ? undefined : "Not answering · eyebake");
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Undefined if no whole answer came. */
async function attempt(
  url: string,
  secret: string | undefined,
  lifetime: AbortSignal,
): Promise<Blob | Refusal | undefined> {
  const answersBefore = answers;
  const request = new AbortController();
  const abort = () => request.abort();
  const timers = [
    setTimeout(() => {
      // It may only be waiting its turn behind others.
      if (answers === answersBefore) setAnswering(false);
    }, SILENCE_MS),
    setTimeout(abort, PATIENCE_MS),
  ];
  lifetime.addEventListener("abort", abort);
  try {
    const response = await fetch(url, {
      headers:
        secret === undefined ? {} : { Authorization: `Bearer ${secret}` },
      signal: request.signal,
    }).finally(() => timers.forEach(clearTimeout));
    if (response.ok) return await response.blob();
    const { error } = (await response.json().catch(() => ({}))) as {
      error?: string;
    };
    if (error === undefined && GATEWAY_ERRORS.includes(response.status))
      return undefined;
    return new Refusal(
      response.status,
      error ?? `The server answered ${response.status}.`,
    );
  } catch {
    return undefined;
  } finally {
    lifetime.removeEventListener("abort", abort);
  }
}

/**
 * `url` is relative, so that a proxy may serve us under a prefix. Rejects with
 * a Refusal, or when `lifetime` ends. `candidate` is a token to try.
 */
export async function get(
  url: string,
  lifetime: AbortSignal,
  candidate?: string,
): Promise<Blob> {
  for (;;) {
    lifetime.throwIfAborted();
    const secret = candidate ?? token.get();
    const answer = await attempt(url, secret, lifetime);
    lifetime.throwIfAborted();
    setAnswering(answer !== undefined);
    if (answer === undefined) await pause(RETRY_MS);
    else if (answer instanceof Blob) return answer;
    // Another tab may have signed in meanwhile.
    else if (secret === (candidate ?? token.get())) throw answer;
  }
}

/** `path` is from /api/. */
export async function getJson<T>(
  path: string,
  lifetime: AbortSignal,
): Promise<T> {
  return JSON.parse(await (await get(`api/${path}`, lifetime)).text()) as T;
}
