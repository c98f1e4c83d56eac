// `npm run fuzz [-- SECONDS]`: each libFuzzer target for a fixed number of inputs from a fixed seed,
// or for that long from a random one. An input that fails is saved in build/fuzz.
import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./run.ts";

interface SampleActor {
  key: string;
  head: string;
  records: Record<string, string>;
}

const CHECKSUM_BYTES = 8;

/** In the form that tests/fuzz/stored_state.cpp reads. */
function storedInput({ key, head, records }: SampleActor): Buffer {
  const parts = Object.entries({ 0: head, ...records }).flatMap(([number, base64]) => [
    Buffer.from("~REC~"),
    Buffer.from(BigUint64Array.of(BigInt(number)).buffer),
    Buffer.from(base64, "base64").subarray(0, -CHECKSUM_BYTES),
  ]);
  return Buffer.concat([Buffer.from(key.slice(0, key.indexOf(":"))), ...parts]);
}

const sampleActors = globSync(join(ROOT, "tests/samples/format-*.json")).flatMap(
  (file): SampleActor[] => JSON.parse(readFileSync(file, "utf8")).actors,
);
const TARGETS = {
  stored_state: { runs: 5000, firstInputs: sampleActors.map(storedInput) },
  rules: { runs: 50_000, firstInputs: [] },
  wasi_input: {
    runs: 50_000,
    firstInputs: [
      "emailCost=5m maxWait=30m minWait=1s emailsPerHour=2 patience=1.5\n" +
        "time,account,type\n-1.5\n0,ann,like\n0.25,ann\r\ntick 60\n900,bo,comment\n700000,ann\n",
    ],
  },
};

const [seconds] = process.argv.slice(2);
if (seconds !== undefined && !/^[1-9]\d*$/.test(seconds)) {
  console.error("Usage: npm run fuzz [-- SECONDS]");
  process.exit(1);
}
run("cmake", ["--preset", "fuzz", "--log-level=WARNING"]);
run("cmake", ["--build", "--preset", "fuzz"]);
for (const [name, { runs, firstInputs }] of Object.entries(TARGETS)) {
  const corpus = join(ROOT, "build/fuzz/corpus", name);
  // A long run goes on from the last; the short one must be the same each time.
  if (!seconds) rmSync(corpus, { recursive: true, force: true });
  mkdirSync(corpus, { recursive: true });
  for (const [index, input] of firstInputs.entries())
    writeFileSync(join(corpus, `first-${index}`), input);
  console.log(`Fuzzing ${name}`);
  const excused = name === "stored_state" ? ":suppressions=tests/fuzz/stored_state.supp" : "";
  run(
    `build/fuzz/tests/fuzz/fuzz_${name}`,
    [
      ...(seconds ? [`-max_total_time=${seconds}`] : ["-seed=1", `-runs=${runs}`]),
      ...["-timeout=30", "-artifact_prefix=build/fuzz/"],
      ...["-verbosity=0", "-print_funcs=0", "-print_final_stats=1", corpus],
    ],
    { UBSAN_OPTIONS: `halt_on_error=1${excused}` },
  );
}
