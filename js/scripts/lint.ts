// `npm run lint`: formatters and linters on all code, and the type checker on the source.
import { execFileSync } from "node:child_process";
import { globSync } from "node:fs";
import { layerViolations } from "./layers.ts";
import { ROOT, run } from "./run.ts";

const violations = layerViolations();
if (violations.length > 0) {
  console.error(violations.join("\n"));
  process.exit(1);
}
run("biome", ["ci", "--error-on-warnings"]);
for (const project of [".", "js/apps/worker", "js/scripts", "js/apps/dashboard", "examples"])
  run("tsc", ["--noEmit", "--project", project]);

const cppFiles = globSync("{src,bindings,tools,tests}/**/*.{h,cpp}", { cwd: ROOT });
run("clang-format", ["--dry-run", "--Werror", ...cppFiles]);

// Its own build folder: clang cannot read the header that g++ precompiles for the tests.
run("cmake", [
  "--preset",
  "native",
  "-B",
  "build/tidy",
  "--log-level=WARNING",
  "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON",
]);
// The tests and tools are over half of the units, so they wait for the release check.
const units =
  process.env.SUMBUCKET_RELEASE_CHECK === "1" ? [] : ["/(sumbucket_core.dir|bindings)/"];
run("run-clang-tidy", ["-quiet", "-p", "build/tidy", ...units]);

const emscriptenFlags = execFileSync("em++", ["--cflags"], { encoding: "utf8" })
  .trim()
  .split(/\s+/);
const embindFiles = globSync("bindings/embind/*.cpp", { cwd: ROOT });
run("clang-tidy", ["--quiet", ...embindFiles, "--", "-std=c++20", "-Isrc", ...emscriptenFlags]);
