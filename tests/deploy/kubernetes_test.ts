// No cluster is at hand, so the manifests are checked against their schemas.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ScaledObject } from "@kubernetes-models/keda/keda.sh/v1alpha1/ScaledObject";
import { ServiceMonitor } from "@kubernetes-models/prometheus-operator/monitoring.coreos.com/v1/ServiceMonitor";
import { Deployment } from "kubernetes-models/apps/v1/Deployment";
import { StatefulSet } from "kubernetes-models/apps/v1/StatefulSet";
import { Namespace } from "kubernetes-models/v1/Namespace";
import { Service } from "kubernetes-models/v1/Service";
import { parse, parseAllDocuments } from "yaml";
import { run } from "../support/web/farm";

const MODELS = [
  Deployment,
  Namespace,
  ScaledObject,
  Service,
  ServiceMonitor,
  StatefulSet,
];

interface Manifest {
  apiVersion: string;
  kind: string;
}

/** All that a kustomization names, and the kustomizations that it builds on. */
function manifestsIn(folder: string): Manifest[] {
  const { resources } = parse(
    readFileSync(path.join(folder, "kustomization.yaml"), "utf8"),
  ) as { resources: string[] };
  return resources.flatMap((name) => {
    const file = path.join(folder, name);
    if (!name.endsWith(".yaml")) return manifestsIn(file);
    return parseAllDocuments(readFileSync(file, "utf8")).map(
      (document) => document.toJS() as Manifest,
    );
  });
}

const manifests = manifestsIn("deploy/kubernetes/autoscaling");

test("each manifest fits its schema", () => {
  assert.equal(manifests.length, MODELS.length);
  for (const Model of MODELS) {
    const manifest = manifests.find(({ kind }) => kind === Model.kind);
    assert.equal(manifest?.apiVersion, Model.apiVersion);
    new Model(manifest as never).validate();
  }
});

test("the programs know each flag that the pods give them", async () => {
  const pods = manifests.flatMap((manifest) =>
    Deployment.is(manifest) || StatefulSet.is(manifest)
      ? (manifest.spec?.template.spec ?? [])
      : [],
  );
  const containers = pods.flatMap((pod) => pod.containers);
  assert.equal(containers.length, 2);
  for (const { command: [program = ""] = [], args = [] } of containers) {
    const known: string[] =
      (await run(program, ["--help"])).match(/--[a-z-]+/g) ?? [];
    for (const [flag = ""] of args.map((arg) => arg.split("="))) {
      assert.ok(known.includes(flag), `${program} has no ${flag}`);
    }
  }
});
