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
const BUNDLE_TAG = 1000n;

const EVENT_LINES =
  '\t"new"\t\tlike\t\t\t"post"\tAnn\t\t\t\t{}\n\t\t\t\t\t1\t\t\tpump/pressure\t9\t\t{}\n';
const ALERTS = [
  {
    id: "disk",
    isFiring: true,
    labels: { a: "b" },
    event: "{}",
    to: { isTopic: false, name: "di" },
  },
];

/** What changes each class of actor. The target itself sends every operation that only reads. */
const MESSAGES: Record<string, Record<string, unknown>> = {
  account: {
    ingest: EVENT_LINES,
    cancel: { ids: ['"like-5"'], groups: [] },
    configure: {
      rules: [
        { name: "r", steps: [], absence: { type: "like", spanMs: 1 }, eventLine: EVENT_LINES },
      ],
      preferences: { mutedTypes: ["reading"], timeZone: "Europe/Paris" },
      destinations: [{ name: "room", label: "there", endpoint: { channel: "slack", gate: "g" } }],
    },
    silence: {
      id: "s",
      fromMs: 0,
      untilMs: 4e12,
      types: ["l*"],
      streams: [],
      kinds: [],
      listed: "{}",
    },
    endSilence: '"s"',
    flush: null,
    resend: 1,
    retry: 1,
  },
  topic: {
    subscribe: [{ account: "di", address: "di@example.com" }],
    publish: EVENT_LINES,
    leave: { account: "di" },
    dissolve: null,
  },
  address: {
    optOut: { account: "di", optedOut: true, notice: { subject: "s", id: "1", json: "{}" } },
    suppress: { suppression: { reason: "bounce" } },
  },
  pacer: { ask: { rank: 0 }, settle: { outcome: { kind: "limited" } } },
  index: { report: { account: "di", report: {} }, wakeRetrying: null },
  alerts: {
    report: ALERTS,
    acknowledge: { firings: [{ id: "disk" }] },
    silence: { id: "s", fromMs: 0, untilMs: 4e12, labels: { a: "*" }, alerts: [] },
    repeat: null,
    endSilence: '"s"',
  },
};

/** The varints and sized values of a record's fields, in order: see src/storage/archive.h. */
function fieldsOf(bytes: Buffer) {
  let place = 0;
  const varint = (): bigint => {
    const byte = BigInt(bytes.readUint8(place++));
    return byte < 128n ? byte : (byte & 127n) | (varint() << 7n);
  };
  const sized = (): Buffer => {
    const size = Number(varint());
    place += size;
    return bytes.subarray(place - size, place);
  };
  return { varint, sized, hasMore: () => place < bytes.length };
}

/** By key. A bundle is taken apart, since a mutation inside it would only fail a checksum. */
function recordsOf({ head, records }: SampleActor): [bigint, Buffer][] {
  const stored = Object.entries({ 0: head, ...records }).map(([key, base64]): [bigint, Buffer] => [
    BigInt(key),
    Buffer.from(base64, "base64"),
  ]);
  const bundle = fieldsOf(Buffer.from(head, "base64").subarray(1, -CHECKSUM_BYTES));
  if (Buffer.from(head, "base64")[0] === 1 || bundle.varint() >> 2n !== BUNDLE_TAG) return stored;
  const unbundled: [bigint, Buffer][] = [[0n, bundle.sized()]];
  if (!bundle.hasMore()) return unbundled;
  bundle.varint();
  for (const list = fieldsOf(bundle.sized()); list.hasMore(); ) {
    const record = fieldsOf(list.sized());
    const [, key] = [record.varint(), record.varint(), record.varint()];
    unbundled.push([key, record.sized()]);
  }
  return unbundled;
}

/** With and without its state, bundled and not, in the form that tests/fuzz/stored_state.cpp reads. */
function storedInputs(actor: SampleActor): Buffer[] {
  const { key } = actor;
  const kind = key.slice(0, key.indexOf(":"));
  const state = recordsOf(actor).map(([number, bytes]) =>
    Buffer.concat([
      Buffer.from("R"),
      Buffer.from(BigUint64Array.of(number).buffer),
      bytes.subarray(0, -CHECKSUM_BYTES),
    ]),
  );
  const messages = Object.entries(MESSAGES[kind] ?? {}).map(
    ([operation, args]) =>
      `M${operation} ${typeof args === "string" ? args : JSON.stringify(args)}`,
  );
  const step = { kind, operation: "status", deployment: 0, payloads: [1], head: 2, nowMs: 1 };
  return [
    [...state, ...messages],
    [...state, "B", ...messages, `F${JSON.stringify(step)}`],
    messages,
  ].map((parts) =>
    Buffer.concat([key, ...parts.flatMap((part) => ["~PART~", part])].map((p) => Buffer.from(p))),
  );
}

const sampleActors = globSync(join(ROOT, "tests/samples/format-*.json")).flatMap(
  (file): SampleActor[] => JSON.parse(readFileSync(file, "utf8")).actors,
);
const TARGETS = {
  stored_state: { runs: 5000, firstInputs: sampleActors.flatMap(storedInputs) },
  rules: { runs: 50_000, firstInputs: [] },
  wasi_input: {
    runs: 50_000,
    firstInputs: [
      "emailCost=5m maxWait=30m minWait=1s emailsPerHour=2 patience=1.5\n" +
        "time,account,type\n-1.5\n0,ann,like\n0.25,ann\r\ntick 60\n900,bo,comment\n700000,ann\n",
    ],
  },
};

// Traced comparisons bring in addresses, and reloading the corpus goes by the clock.
const REPEATABLE = ["-seed=1", "-use_cmp=0", "-reload=0"];

const [seconds] = process.argv.slice(2);
if (seconds !== undefined && !/^[1-9]\d*$/.test(seconds)) {
  console.error("Usage: npm run fuzz [-- SECONDS]");
  process.exit(1);
}
run("cmake", ["--preset", "sanitize", "--log-level=WARNING"]);
run("cmake", ["--build", "--preset", "fuzz"]);
for (const [name, { runs, firstInputs }] of Object.entries(TARGETS)) {
  const corpus = join(ROOT, "build/fuzz/corpus", name);
  // A long run goes on from the last; the short one must be the same each time.
  if (!seconds) rmSync(corpus, { recursive: true, force: true });
  mkdirSync(corpus, { recursive: true });
  // Named one by one, since a folder's order differs between file systems.
  const seeds = firstInputs.map((input, index) => {
    const file = `build/fuzz/${name}-${index}`;
    writeFileSync(join(ROOT, file), input);
    return file;
  });
  console.log(`Fuzzing ${name}`);
  run(`build/sanitize/tests/fuzz/fuzz_${name}`, [
    ...(seconds ? [`-max_total_time=${seconds}`] : [...REPEATABLE, `-runs=${runs}`]),
    ...(seeds.length > 0 ? [`-seed_inputs=${seeds.join(",")}`] : []),
    ...["-timeout=30", "-artifact_prefix=build/fuzz/"],
    ...["-verbosity=0", "-print_funcs=0", "-print_final_stats=1", corpus],
  ]);
}
