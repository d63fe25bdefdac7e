// The farm's page in Chromium, against a real server and worker.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { BatchDetail } from "../../server/web/page/api";
import {
  launch,
  overflowsSideways,
  silhouette,
  smallTargets,
  title,
  unitShown,
  visit,
} from "../support/web/browser";
import { Farm, Sandbox, eventually, stop } from "../support/web/farm";
import {
  DOOMED,
  TANK,
  TURRET,
  WALKER,
  writeRoster,
} from "../support/web/roster";

const MARKUP = "<img src=x onerror=alert(1)>";

test("the farm's page", (t) =>
  Sandbox.use(async (sandbox) => {
    const farm = await Farm.start(sandbox);
    const browser = await launch(sandbox);
    const { page, errors, requests } = await visit(browser, farm.url);
    const model = page.getByRole("img", { name: "Model" });
    let batch = 0;

    await t.test("follows a batch from submitted to done", async () => {
      await title(page, "Idle, with no workers");
      batch = await farm.submit(
        writeRoster(sandbox, TANK, TURRET),
        "--name",
        MARKUP,
        "--outputs",
        "eye,glb,report",
      );
      await title(page, "Work is waiting for a worker");
      await page.getByRole("link", { name: MARKUP }).press("Enter");
      await title(page, `${MARKUP} running`);
      assert.equal(await page.getByText("Not baked yet").count(), 2);

      farm.addWorker("--name", `desk ${MARKUP}`);
      await title(page, `${MARKUP} done`);
      const card = page.locator(".card canvas").nth(1);
      await eventually(
        "the card's picture",
        async () => (await silhouette(card)).pixels > 500,
      );
    });

    await t.test("opens a unit and turns it", async () => {
      await page.getByRole("heading", { name: "tank", exact: true }).click();
      await unitShown(page, "tank");
      const eye = page.getByRole("img", { name: "Eye level" });
      const before = await silhouette(eye);
      await page.getByLabel("Heading").fill("8");
      const side = await silhouette(eye);
      assert.ok(before.pixels > 2000 && side.hash !== before.hash);
      await page.getByLabel("Heading").fill("16");
      assert.ok(
        (await silhouette(eye)).width < side.width,
        "a tank is longer than wide",
      );
    });

    await t.test(
      "draws the model with its turret, and walks around it",
      async () => {
        const whole = await silhouette(model);
        assert.ok(whole.pixels > 5000);
        await page.getByRole("button", { name: "Turret" }).click();
        const hull = await silhouette(model);
        assert.ok(hull.top > whole.top + 10);
        await model.press("ArrowLeft");
        assert.notEqual((await silhouette(model)).hash, hull.hash);
        await model.press("Home");
        assert.deepEqual(await silhouette(model), hull);
        await model.press("ArrowUp");
        assert.ok((await silhouette(model)).pixels > hull.pixels);
      },
    );

    await t.test("downloads what fetch gives", async () => {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name: "unit.glb" }).click(),
      ]);
      await farm.client("fetch", String(batch), "-o", sandbox.path("out"));
      assert.deepEqual(
        readFileSync(await download.path()),
        readFileSync(sandbox.path("out/tank/unit.glb")),
      );
    });

    await t.test("shows a bake beside the one before", async () => {
      const roster = writeRoster(sandbox, { ...TANK, eye_tilt: 20 }, TURRET);
      const next = await farm.submit(roster, "--outputs", "eye,report");
      await page.goto(`${farm.url}/#/batch/${next}`);
      await page
        .getByRole("heading", { level: 1, name: MARKUP })
        .waitFor({ state: "detached" });
      await title(page, /done$/);
      await page.getByRole("heading", { name: "tank", exact: true }).click();
      await unitShown(page, "tank");
      const now = await silhouette(
        page.getByRole("img", { name: "Eye level" }),
      );
      const before = await silhouette(
        page.getByRole("img", { name: `Before, in #${batch}` }),
      );
      assert.ok(
        before.pixels > 2000 && now.pixels > before.pixels,
        "a higher eye sees more roof",
      );
    });

    await t.test("gives a failure's reason, as text", async () => {
      const failed = await farm.submit(
        writeRoster(sandbox, DOOMED),
        "--outputs",
        "eye",
      );
      assert.equal(await farm.ended(failed), "failed");
      const detail = await farm.json<BatchDetail>(`/api/batches/${failed}`);
      await page.goto(`${farm.url}/#/batch/${failed}`);
      await page
        .locator(".notice")
        .getByText(detail.failures[0]?.error.replaceAll("`", "") ?? "a failure")
        .waitFor();

      // No real job fails with markup, so the answer is changed on its way.
      const text = { label: MARKUP, error: MARKUP, log: `log ${MARKUP}` };
      const failures = [{ ...detail.failures[0], ...text }];
      await page.route(`**/api/batches/${failed}`, (route) =>
        route.fulfill({ json: { ...detail, failures, notices: [MARKUP] } }),
      );
      await page.getByText(`${MARKUP}: ${MARKUP}`).getByText("Its log").click();
      await page.getByText(`log ${MARKUP}`).waitFor();
      assert.equal(await page.locator("img").count(), 0);
    });

    await t.test(
      "shows the worker and the charts, on a phone too",
      async () => {
        await page.setViewportSize({ width: 360, height: 740 });
        await page.getByRole("link", { name: "Farm" }).click();
        await page.getByRole("heading", { name: `desk ${MARKUP}` }).waitFor();
        for (const chart of ["Queue", "Throughput", "Memory"]) {
          await page
            .getByLabel(chart)
            .locator("path.area")
            .waitFor({ state: "attached" });
        }
        assert.equal(await page.locator("img").count(), 0);
        assert.equal(await overflowsSideways(page), false);
        assert.deepEqual(await smallTargets(page), []);
      },
    );

    await t.test("keeps the focus through updates", async () => {
      await page.getByRole("link", { name: MARKUP }).focus();
      await farm.submit(
        writeRoster(sandbox, WALKER),
        "--name",
        "newcomer",
        "--outputs",
        "eye",
      );
      await page.getByRole("link", { name: "newcomer" }).waitFor();
      assert.equal(
        await page.locator(":focus").getAttribute("href"),
        `#/batch/${batch}`,
      );
    });

    await t.test("loads only the units in sight, of 500", async () => {
      const detail = await farm.json<BatchDetail>(`/api/batches/${batch}`);
      const units = Array.from({ length: 500 }, (_, index) => ({
        ...detail.units[1],
        name: `unit${index}`,
      }));
      const json = await farm.json(
        `/api/batches/${batch}/files/tank_turret/unit.json`,
      );
      const asked = new Set<string>();
      await page.route(`**/api/batches/${batch}`, (route) =>
        route.fulfill({ json: { ...detail, units } }),
      );
      await page.route("**/files/unit*/unit.json", (route) => {
        asked.add(route.request().url());
        return route.fulfill({ json });
      });
      await page.keyboard.press("Enter");
      const last = page.locator(".card").nth(499);
      await last.scrollIntoViewIfNeeded();
      await last.getByText("unseen").waitFor();
      assert.ok(asked.size < 20, `it asked for ${asked.size}`);
    });

    await t.test(
      "has had no error, and has loaded nothing from elsewhere",
      () => {
        assert.deepEqual(errors, []);
        assert.deepEqual(
          requests.filter((request) => new URL(request).origin !== farm.url),
          [],
        );
      },
    );

    await t.test("says so when the farm is gone", async () => {
      await page.getByRole("link", { name: "Farm" }).click();
      await page.getByRole("heading", { name: "Batches" }).waitFor();
      await stop(farm.server);
      await page.getByText("The farm is not answering").waitFor();
    });
  }));
