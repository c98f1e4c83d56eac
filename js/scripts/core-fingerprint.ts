import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./run.ts";

export const GENERATED_DIR = "js/core/generated";
export const GENERATED_FILES = ["core", "analysis"].flatMap((name) =>
  ["mjs", "wasm", "d.mts"].map((extension) => `${name}.${extension}`),
);
export const TYPES_FILE = `${GENERATED_DIR}/messages.ts`;
export const FINGERPRINT_FILE = join(ROOT, GENERATED_DIR, "fingerprint.txt");

const SOURCES = [
  "CMakeLists.txt",
  "src/**/*.{h,cpp}",
  "bindings/embind/*",
  "tools/write_types.cpp",
];

/** One hash over the committed modules and all they are built from: a change to any shows. */
export function coreFingerprint(): string {
  const generated = GENERATED_FILES.map((name) => `${GENERATED_DIR}/${name}`);
  const hash = createHash("sha256");
  for (const path of [...globSync(SOURCES, { cwd: ROOT }).sort(), ...generated, TYPES_FILE]) {
    hash.update(`${path}\0`).update(readFileSync(join(ROOT, path)));
  }
  return `${hash.digest("hex")}\n`;
}
