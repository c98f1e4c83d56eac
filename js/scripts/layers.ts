// In each tree, a folder imports only from those listed before it, and no imports form a circle.
import { globSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { ROOT } from "./run.ts";

const TREES = [
  {
    root: "src",
    layers: "base storage kinds policy ledger recap delivery capacity actors replay".split(" "),
    imports: /#include "([^"]+)"/g,
    resolve: (_file: string, path: string) => path,
  },
  {
    root: "js",
    layers: "core runtime channels planning service apps scripts".split(" "),
    imports: /(?:from |import[ (]\s*)"(\.[^"]+)"/g,
    resolve: (file: string, path: string) => relative(".", join(dirname(file), path)),
  },
];

type Imports = Map<string, string[]>;

/** A line for each import that runs the wrong way, each circle, and each file outside the layers. */
export function layerViolations(project = ROOT): string[] {
  return TREES.flatMap(({ root, layers, imports, resolve }) => {
    const cwd = join(project, root);
    const layerOf = (path: string): number => layers.indexOf(path.split(sep)[0] as string);
    const targetsOf = (file: string): string[] =>
      Array.from(readFileSync(join(cwd, file), "utf8").matchAll(imports), ([, path = ""]) =>
        resolve(file, path),
      );
    const files = globSync("**/*.{h,cpp,js,ts,tsx}", { cwd }).sort();
    const graph: Imports = new Map(files.map((file) => [file, targetsOf(file)]));
    const misplaced = [...graph].flatMap(([file, targets]) => {
      if (layerOf(file) < 0) return `${root}/${file} is in none of the layers`;
      return targets
        .filter((target) => layerOf(target) > layerOf(file))
        .map((target) => `${root}/${file} imports ${target}, of a later layer`);
    });
    const circles = circlesIn(graph).map((circle) => circle.join(" → "));
    return [...misplaced, ...circles.map((circle) => `${root} has a circle of imports: ${circle}`)];
  });
}

/** Imports of types count too: they tie the files together for a reader just the same. */
function circlesIn(graph: Imports): string[][] {
  const circles: string[][] = [];
  const visited = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of new Set(graph.get(file))) visit(target, [...path, file]);
  }
  for (const file of graph.keys()) visit(file, []);
  return circles;
}
