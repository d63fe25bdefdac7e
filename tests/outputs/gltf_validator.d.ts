// The package has no types; these are the parts that the tests use.

declare module "gltf-validator" {
  interface Report {
    /** Severity 0 is an error, and 1 a warning. */
    issues: { messages: { severity: number; message: string }[] };
    info: { totalTriangleCount: number; drawCallCount: number };
  }

  export function validateBytes(bytes: Uint8Array): Promise<Report>;
}
