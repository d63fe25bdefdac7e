// What the farm's page says of batches: their counts, failures and earlier bakes.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { test } from "node:test";
import type { BatchDetail } from "../../server/web/page/api";
import {
  launch,
  loaded,
  shows,
  silhouette,
  tile,
  title,
  unitShown,
  visit,
} from "../support/web/browser";
import { Farm, Sandbox, eventually, run } from "../support/web/farm";
import {
  ASKEW,
  DOOMED,
  type UnitKeys,
  WALKER,
  writeRoster,
} from "../support/web/roster";

const ONE: UnitKeys = { ...WALKER, poses: [0], eye_directions: 4 };

test("batches on the farm's page", (t) =>
  Sandbox.use(async (sandbox) => {
    const farm = await Farm.start(sandbox);
    const { page, errors } = await visit(await launch(sandbox), farm.url);
    const open = (route: string) => page.goto(`${farm.url}/#/${route}`);
    const detail = (id: number) => farm.json<BatchDetail>(`/api/batches/${id}`);
    const bake = (units: UnitKeys[], ...args: string[]) =>
      farm.bake(writeRoster(sandbox, ...units), "--outputs", "eye", ...args);
    const first = await farm.submit(
      writeRoster(sandbox, ONE),
      "--outputs",
      "eye,report",
    );
    const total = String((await detail(first)).total);

    await t.test("count what is queued as the farm does", async () => {
      await shows(tile(page, "Queued"), total);
      await page
        .getByText(`Queued ${total}`)
        .and(page.locator(".key"))
        .waitFor();
      await open(`batch/${first}`);
      await title(page, "running");
      await shows(tile(page, "Queued"), total);
    });

    await t.test("count what is cancelled", async () => {
      await farm.client("cancel", String(first));
      await shows(tile(page, "Cancelled"), total);
      await open("");
      await page.getByText(`${total} cancelled`).waitFor();
    });

    await t.test("have a unit's page follow a retry and a bake", async () => {
      await open(`batch/${first}/unit/walker`);
      await page.getByText("Cancelled.").waitFor();
      await farm.client("retry", String(first));
      await page.getByText("Not baked yet.").waitFor();
      farm.addWorker();
      const eye = page.getByRole("img", { name: "Eye level" });
      await eventually(
        "the picture",
        async () => (await silhouette(eye)).pixels > 2000,
      );
      await page.getByText("baked without glb").waitFor();
    });

    await t.test(
      "name the key of a roster's fault, and offer no retry",
      async () => {
        const failed = await bake([{ ...DOOMED, poses: [0, 2] }]);
        await open(`batch/${failed}`);
        const failure = page.locator(".notice.bad");
        const check = async () => {
          await shows(failure.first().locator("code"), "depth_per_pixel");
          await page.getByText("submit the roster again").waitFor();
          assert.doesNotMatch(
            await page.locator("main").innerText(),
            /retry|`/,
          );
        };
        await check();
        assert.match(await failure.innerText(), /^doomed .* and 1 other job: /);
        await failure.getByRole("link").click();
        await title(page, "doomed");
        await check();

        // No real job crashes, so the answer is changed on its way.
        const real = await detail(failed);
        const failures = [{ ...real.failures[0], cause: "farm" }];
        await page.route(`**/api/batches/${failed}`, (route) =>
          route.fulfill({ json: { ...real, failures, retry_helps: true } }),
        );
        assert.equal(real.retry_helps, false);
        await open(`batch/${failed}`);
        await page.getByText(`eyebake retry ${failed}`).waitFor();
      },
    );

    await t.test("count a failure until its owner has mended it", async () => {
      const mended = { ...ONE, name: "doomed" };
      await open("");
      await page.locator(".tile.bad", { hasText: "Failed" }).waitFor();
      const theirs = await bake([mended], "--owner", "bo");
      await page.getByRole("link", { name: `Batch ${theirs} done` }).waitFor();
      assert.equal(await page.locator(".tile.bad").count(), 1);
      await bake([mended]);
      await shows(tile(page, "Failed"), "0");
      await bake([DOOMED], "--name", "nightly");
      await page.locator(".tile.bad").waitFor();
      await bake([ONE], "--name", "nightly");
      await shows(tile(page, "Failed"), "0");
    });

    await t.test("count their warnings, and filter by them", async () => {
      const warned = await bake([ONE, ASKEW], "--name", "warned");
      const { warnings } = await farm.json<{ warnings: string[] }>(
        `/api/batches/${warned}/files/askew/unit.json`,
      );
      assert.ok(warnings.length > 0);
      await page
        .getByRole("link", { name: `warned done ${warnings.length} warning` })
        .click();
      await shows(tile(page, "Warnings"), String(warnings.length));
      assert.equal(await page.locator("h1 .chip.good").count(), 0);
      const cards = () => page.locator(".card:visible h3").allTextContents();
      assert.deepEqual(await cards(), ["askew", "walker"]);
      await page.getByRole("link", { name: "in 1 unit" }).click();
      await eventually(
        "the filter",
        async () => (await cards()).join() === "askew",
      );
    });

    await t.test(
      "compare a unit with its owner's last bake that has pictures",
      async () => {
        const as = (owner: string, keys: Partial<UnitKeys>, outputs = "eye") =>
          farm.bake(
            writeRoster(sandbox, { ...ONE, ...keys, name: "scout" }),
            ...["--owner", owner, "--outputs", outputs],
          );
        const mine = await as("ana", { eye_tilt: 10 });
        const theirs = await as("bo", { eye_tilt: 30 });
        await as("ana", { eye_tilt: 11 }, "vox");
        await as("ana", DOOMED);
        await open(`batch/${await as("ana", { eye_tilt: 12 })}/unit/scout`);
        await page
          .getByText(RegExp(`^Before, in #${mine} by ana.*from 10°`))
          .waitFor();
        const menu = page.getByLabel("Compare with");
        assert.equal(await menu.locator("option").count(), 3);
        await menu.selectOption(String(theirs));
        await page
          .getByText(RegExp(`^Compared with #${theirs} by bo.*from 30°`))
          .waitFor();
        await open(`batch/${theirs}/unit/scout`);
        await page.getByText(/^Eye level.*from 30°/).waitFor();
        assert.equal(await page.getByText("Before").count(), 0);
        assert.deepEqual(errors, []);
      },
    );
  }));

test("a bake of the first release still shows, with its model", () =>
  Sandbox.use(async (sandbox) => {
    const old = "tests/farm/formats/v1";
    cpSync(`${old}/blobs`, sandbox.path("data/blobs"), { recursive: true });
    await run(
      "sqlite3",
      [sandbox.path("data/jobs.sqlite")],
      readFileSync(`${old}/jobs.sql`, "utf8"),
    );
    const farm = await Farm.start(sandbox);
    const { page, errors } = await visit(
      await launch(sandbox),
      `${farm.url}/#/batch/1/unit/ant?layer=depth`,
      { reducedMotion: "reduce" },
    );
    await unitShown(page, "ant");
    for (const name of ["Eye level", "Model"])
      assert.ok(
        (await silhouette(page.getByRole("img", { name }))).pixels > 5000,
        name,
      );
    await page
      .getByRole("link", { name: "See it on the parade ground" })
      .click();
    await page.getByText(/^ant 0\.[345] m tall/).waitFor();
    await loaded(page);
    assert.deepEqual(errors, []);
  }));
