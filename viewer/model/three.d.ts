// Debian's three.js has no package.json, so its main file is imported by path.
// The types come from the npm package of the same release.
declare module "three/build/three.module.js" {
  export * from "three";
}
