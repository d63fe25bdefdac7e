// Who may see the farm's page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import type { Page, Route } from "playwright-core";
import {
  launch,
  silhouette,
  title,
  unitShown,
  visit,
} from "../support/web/browser";
import { Farm, Sandbox, bearer, run } from "../support/web/farm";
import { WALKER, writeRoster } from "../support/web/roster";

async function bakeWalker(
  sandbox: Sandbox,
  farm: Farm,
  outputs: string,
): Promise<number> {
  farm.addWorker();
  const batch = await farm.submit(
    writeRoster(sandbox, { ...WALKER, poses: [0] }),
    "--outputs",
    outputs,
  );
  assert.equal(await farm.ended(batch), "done");
  return batch;
}

async function signIn(page: Page, token = ""): Promise<void> {
  await page.getByLabel("Token").fill(token);
  await page.getByLabel("Token").press("Enter");
}

/** Serves an empty page of another origin, and gives its address. */
async function anotherSite(sandbox: Sandbox): Promise<string> {
  const site = createServer((_, response) =>
    response.setHeader("Content-Type", "text/html").end("<p>Hello"),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  sandbox.atEnd(() => site.close());
  return `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
}

/** One address for each route that tells anything about the farm. */
function routesOf(batch: number): string[] {
  return [
    "/metrics",
    "/api/overview",
    "/api/batches",
    `/api/batches/${batch}`,
    `/api/batches/${batch}/units/walker`,
    `/api/batches/${batch}/files/walker/eye/color.png`,
  ];
}

test("a farm with tokens", (t) =>
  Sandbox.use(async (sandbox) => {
    const farm = await Farm.start(sandbox, true);
    const batch = await bakeWalker(sandbox, farm, "eye,glb,report");
    const tokens = async (...args: string[]) =>
      (
        await run("eyebake-server", [
          "token",
          ...args,
          "--data",
          sandbox.path("data"),
        ])
      ).trim();

    await t.test(
      "refuses every route to no token, a revoked one and a worker's",
      async () => {
        const person = await tokens("add", "stays");
        const revoked = await tokens("add", "leaves");
        await tokens("revoke", "leaves");
        const answers = [
          [person, 200],
          [farm.token("admin"), 200],
          [farm.token("viewer"), 200],
          [undefined, 401],
          ["nonsense", 401],
          [revoked, 401],
          [farm.token("worker"), 403],
        ] as const;
        for (const route of routesOf(batch)) {
          for (const [token, expected] of answers) {
            const { status, body } = await farm.request(route, {
              headers: bearer(token),
            });
            assert.equal(status, expected, route);
            if (status !== 200)
              assert.deepEqual(Object.keys(JSON.parse(body) as object), [
                "error",
              ]);
          }
        }
        assert.equal(
          (await farm.request("/healthz", { headers: {} })).status,
          200,
        );
      },
    );

    await t.test("signs all tabs in and out together", async () => {
      const address = `${farm.url}/#/batch/${batch}/unit/walker`;
      const { page } = await visit(await launch(sandbox), address, {
        ignoreHTTPSErrors: true,
      });
      const other = await page.context().newPage();
      await other.goto(address);
      const both = (text: string) =>
        Promise.all([page, other].map((tab) => title(tab, text)));
      const [first, second] = [
        await tokens("add", "one"),
        await tokens("add", "two"),
      ];
      await both("This farm needs a token");
      await signIn(page, first);
      await both("walker");
      await page.getByRole("button", { name: "Sign out" }).click();
      await both("This farm needs a token");
      assert.equal(
        await other.getByRole("button", { name: "unit.glb" }).count(),
        0,
      );

      // The other tab hears that its token is refused only after a new sign-in.
      await signIn(page, first);
      await both("walker");
      const held = await new Promise<Route>((resolve) => {
        void other.route("**/api/**", resolve, { times: 1 });
      });
      await tokens("revoke", "one");
      await signIn(page, second);
      await title(page, "walker");
      await held.continue().catch(() => undefined);
      await both("walker");
      await other.reload();
      await both("walker");
    });

    await t.test(
      "has its page ask for one, and again once it is revoked",
      async () => {
        const address = `${farm.url}/#/batch/${batch}/unit/walker`;
        // The farm has signed its own certificate.
        const { page, requests } = await visit(await launch(sandbox), address, {
          ignoreHTTPSErrors: true,
        });

        await signIn(page, "nonsense");
        await page
          .getByText("That token was refused: the token is unknown")
          .waitFor();
        await signIn(page, farm.token("worker"));
        await page.getByText("has the role worker").waitFor();

        const token = farm.token("viewer") ?? "";
        await signIn(page, ` ${token} `);
        await unitShown(page, "walker");
        for (const name of ["Art", "Eye level", "Model"]) {
          const picture = page.getByRole("img", { name: RegExp(`^${name}`) });
          const { pixels } = await silhouette(picture);
          assert.ok(pixels > 1000, name);
        }
        assert.ok(!requests.some((request) => request.includes(token)));

        await page.goto(farm.url);
        const batches = page.getByRole("heading", { name: "Batches" });
        await batches.waitFor();
        await tokens("revoke", "compose-viewer");
        await page.getByText("That token was refused").waitFor();
        assert.equal(await batches.count(), 0);
      },
    );
  }));

test("another site's page can neither read nor change a loopback farm", () =>
  Sandbox.use(async (sandbox) => {
    const farm = await Farm.start(sandbox);
    const batch = await bakeWalker(sandbox, farm, "eye");
    const site = await anotherSite(sandbox);
    const { page } = await visit(await launch(sandbox), site);
    const batchRoute = `/api/batches/${batch}`;
    const picture = `${batchRoute}/files/walker/eye/color.png`;
    const reads = (url: string) =>
      page.evaluate(
        (target) =>
          fetch(target).then(
            () => true,
            () => false,
          ),
        url,
      );

    assert.equal(await reads(site), true);
    for (const route of routesOf(batch)) {
      assert.equal((await farm.request(route)).status, 200, route);
      assert.equal(await reads(farm.url + route), false, route);
      // This is what a site sends once it has made its own name mean 127.0.0.1.
      const rebound = await farm.request(route, {
        headers: { Host: "other.example" },
      });
      assert.equal(rebound.status, 403, route);
    }

    const shows = (src: string) =>
      page.evaluate(
        (target) =>
          Object.assign(new Image(), { src: target })
            .decode()
            .then(
              () => true,
              () => false,
            ),
        src,
      );
    assert.equal(await shows(farm.url + picture), false);

    await page.setContent(`<iframe src="${farm.url}/"></iframe>`);
    assert.equal(
      await page
        .frameLocator("iframe")
        .getByRole("link", { name: "eyebake" })
        .count(),
      0,
    );

    const before = await farm.json(batchRoute);
    for (const method of ["POST", "PUT", "DELETE"]) {
      const { status } = await farm.request(batchRoute, {
        method,
        headers: { Origin: site, "Content-Length": 0 },
      });
      assert.ok(status >= 400, method);
    }
    assert.deepEqual(await farm.json(batchRoute), before);

    // On a connection that stayed open, a refused request's body would be read
    // as a request of its own, under any Host.
    const { headers } = await farm.request(batchRoute, {
      method: "POST",
      headers: { Connection: "keep-alive", "Content-Length": 0 },
    });
    assert.equal(headers.connection, "close");
  }));
