// Rebuilds the committed Embind module from the C++ sources.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  coreFingerprint,
  FINGERPRINT_FILE,
  GENERATED_DIR,
  GENERATED_FILES,
} from "./core-fingerprint.ts";
import { ROOT, run } from "./run.ts";

// conda-forge pairs Emscripten with a Binaryen that is too old for it to optimise with.
const env = { EM_BINARYEN_ROOT: join(ROOT, "node_modules", "binaryen") };

run("emcmake", ["cmake", "--preset", "embind", "--log-level=WARNING"], env);
run("cmake", ["--build", "build/embind"], env);
for (const name of GENERATED_FILES) {
  copyFileSync(join(ROOT, "build/embind/bindings/embind", name), join(ROOT, GENERATED_DIR, name));
}
writeFileSync(FINGERPRINT_FILE, coreFingerprint());
