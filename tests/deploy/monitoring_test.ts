// A real Prometheus, with the configuration in deploy/, scrapes a farm that is
// baking, with TLS and tokens as compose sets them up.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "yaml";
import type { Overview } from "../../server/web/page/api";
import {
  Farm,
  Sandbox,
  awaitOutput,
  eventually,
  run,
  stop,
} from "../support/web/farm";
import { DOOMED, WALKER, writeRoster } from "../support/web/roster";

class Prometheus {
  private constructor(
    readonly config: string,
    private readonly url: string,
  ) {}

  static async scrape(sandbox: Sandbox, farm: Farm): Promise<Prometheus> {
    const config = sandbox.path("prometheus/prometheus.yml");
    cpSync("deploy/prometheus", sandbox.path("prometheus"), {
      recursive: true,
    });
    cpSync(
      sandbox.path("credentials/viewer"),
      sandbox.path("prometheus/eyebake"),
      { recursive: true },
    );
    const target = new URL(farm.url).host;
    writeFileSync(
      config,
      readFileSync(config, "utf8")
        .replace("server:7421", target)
        .replace("scrape_interval: 5s", "scrape_interval: 1s"),
    );
    const { stderr } = sandbox.start(
      "prometheus",
      [
        `--config.file=${config}`,
        `--storage.tsdb.path=${sandbox.path("prometheus/data")}`,
        "--web.listen-address=127.0.0.1:0",
      ],
      true,
    );
    const address = await awaitOutput(stderr, /Listening on" address=(\S+)\s/);
    const prometheus = new Prometheus(config, `http://${address}`);
    await eventually(
      "Prometheus",
      async () => (await fetch(`${prometheus.url}/-/ready`)).ok,
    );
    return prometheus;
  }

  /** The values of `query` now, but for those that are not numbers. */
  async values(query: string): Promise<number[]> {
    const response = await fetch(
      `${this.url}/api/v1/query?query=${encodeURIComponent(query)}`,
    );
    if (!response.ok) throw new Error(`${query}: ${await response.text()}`);
    const { data } = (await response.json()) as {
      data: { result: { value: [number, string] }[] };
    };
    return data.result
      .map(({ value }) => Number(value[1]))
      .filter(Number.isFinite);
  }

  async value(query: string): Promise<number | undefined> {
    return (await this.values(query))[0];
  }

  /** Waits until what the farm says now has been stored. */
  async catchUp(): Promise<void> {
    const now = Date.now() / 1000;
    await eventually(
      "a scrape",
      async () =>
        (await this.values(`timestamp(up) > ${now} and up == 1`)).length > 0,
    );
  }
}

async function fromJobTable(sandbox: Sandbox, query: string): Promise<number> {
  return Number(
    await run("sqlite3", [
      "-readonly",
      "-cmd",
      ".timeout 60000",
      sandbox.path("data/jobs.sqlite"),
      query,
    ]),
  );
}

/** Stops workers at work until one of them has had a job to hand back. */
async function forceRetry(sandbox: Sandbox, farm: Farm): Promise<void> {
  await eventually("a job to be handed back", async () => {
    const worker = farm.addWorker("--jobs", "1");
    await eventually(
      "a job to start",
      async () => (await farm.json<Overview>("/api/overview")).jobs.running > 0,
    );
    await stop(worker);
    return (
      (await fromJobTable(
        sandbox,
        "SELECT count(*) FROM jobs WHERE state = 'queued' AND attempts > 0",
      )) > 0
    );
  });
}

function dashboardQueries(): string[] {
  const { panels } = JSON.parse(
    readFileSync("deploy/grafana/dashboard.json", "utf8"),
  ) as { panels: { targets: { expr: string }[] }[] };
  return panels.flatMap(({ targets }) =>
    targets.map(({ expr }) => expr.replaceAll("$__rate_interval", "15m")),
  );
}

function scalerQuery(): string {
  const scaler = parse(
    readFileSync("deploy/kubernetes/autoscaling/scaler.yaml", "utf8"),
  ) as { spec: { triggers: [{ metadata: { query: string } }] } };
  return scaler.spec.triggers[0].metadata.query;
}

test("monitoring", (t) =>
  Sandbox.use(async (sandbox) => {
    const farm = await Farm.start(sandbox, true);
    const prometheus = await Prometheus.scrape(sandbox, farm);
    const roster = writeRoster(
      sandbox,
      { ...WALKER, poses: [0, 1, 2, 3] },
      DOOMED,
    );
    const batch = await farm.submit(roster, "--outputs", "eye");
    await prometheus.catchUp();

    await t.test(
      "a queue with no workers asks Kubernetes for some",
      async () => {
        const queued = await fromJobTable(sandbox, "SELECT count(*) FROM jobs");
        assert.ok(queued > 0);
        assert.equal(await prometheus.value(scalerQuery()), queued);
      },
    );

    await forceRetry(sandbox, farm);
    farm.addWorker();
    assert.equal(await farm.ended(batch), "failed");
    const again = await farm.submit(
      roster,
      "--outputs",
      "eye",
      "--only",
      "walker",
    );
    assert.equal(await farm.ended(again), "done");
    await prometheus.catchUp();

    await t.test(
      "promtool passes the configuration, its rules and the metrics",
      async () => {
        assert.match(
          await run("promtool", ["check", "config", prometheus.config]),
          /6 rules found/,
        );
        await run(
          "promtool",
          ["check", "metrics"],
          (await farm.request("/metrics")).body,
        );
      },
    );

    await t.test("the counters agree with the job table", async () => {
      const pairs = [
        [
          'eyebake_jobs{state="done"}',
          "count(*) FROM jobs WHERE state = 'done'",
        ],
        [
          'eyebake_jobs{state="failed"}',
          "count(*) FROM jobs WHERE state = 'failed'",
        ],
        [
          'eyebake_jobs_finished_total{outcome="done"}',
          "count(*) FROM jobs WHERE state = 'done'",
        ],
        [
          'eyebake_jobs_finished_total{outcome="failed"}',
          "count(*) FROM jobs WHERE state = 'failed'",
        ],
        [
          "eyebake_job_duration_seconds_count",
          "count(*) FROM jobs WHERE state = 'done'",
        ],
        ["eyebake_job_queue_wait_seconds_count", "sum(attempts) FROM jobs"],
        ["eyebake_job_retries_total", "sum(attempts - 1) FROM jobs"],
        [
          "eyebake_cache_hits_total",
          "count(*) FROM nodes WHERE state = 'cached'",
        ],
        ["eyebake_store_bytes", "sum(size) FROM blobs"],
      ] as const;
      for (const [metric, rows] of pairs) {
        const expected = await fromJobTable(sandbox, `SELECT ${rows}`);
        assert.ok(expected > 0, rows);
        assert.equal(
          await prometheus.value(`sum(${metric})`),
          expected,
          metric,
        );
      }
      assert.equal(await prometheus.value(scalerQuery()), 0);
    });

    await t.test("every query of the dashboard returns data", async () => {
      // A rate needs two samples of a series.
      await prometheus.catchUp();
      assert.ok(dashboardQueries().length > 20);
      for (const query of dashboardQueries()) {
        assert.notDeepEqual(await prometheus.values(query), [], query);
      }
    });

    await t.test("every metric that an alert names exists", async () => {
      const names = readFileSync("deploy/prometheus/alerts.yml", "utf8").match(
        /eyebake_\w+/g,
      );
      assert.ok(names);
      for (const name of new Set(names))
        assert.notDeepEqual(await prometheus.values(name), [], name);
    });
  }));
