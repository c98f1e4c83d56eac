import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { layerViolations } from "../../js/scripts/layers.ts";
import { sandboxOf } from "../e2e/processes.ts";

const from = (...paths) => paths.map((path) => `import type { X } from "${path}";`).join("\n");

test.for([
  [
    "two ways to one file",
    {
      "js/core/a.ts": from("./b.ts", "./c.ts"),
      "js/core/b.ts": from("./c.ts"),
      "js/core/c.ts": "",
    },
    [],
  ],
  [
    "a circle of types",
    {
      "js/core/a.ts": from("./b.ts"),
      "js/core/b.ts": from("./c.ts"),
      "js/core/c.ts": from("./a.ts"),
    },
    ["js has a circle of imports: core/a.ts → core/b.ts → core/c.ts → core/a.ts"],
  ],
  [
    "a circle of headers",
    { "src/base/a.h": '#include "base/b.h"', "src/base/b.h": '#include "base/a.h"' },
    ["src has a circle of imports: base/a.h → base/b.h → base/a.h"],
  ],
  [
    "an import from a later layer",
    { "js/core/a.ts": from("../service/b.ts") },
    ["js/core/a.ts imports service/b.ts, of a later layer"],
  ],
])("the layer lint on %s", ([, files, violations], t) => {
  const root = sandboxOf(t).folder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  expect(layerViolations(root)).toEqual(violations);
});
