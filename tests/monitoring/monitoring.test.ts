// The alert rules and the Grafana dashboard in monitoring/, by Prometheus's own tool.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { ROOT } from "../../js/scripts/run.ts";
import dashboard from "../../monitoring/grafana.json" with { type: "json" };
import { SETTINGS } from "../behaviour/world.ts";
import { sandboxOf } from "../e2e/processes.ts";

const RULES = join(ROOT, "monitoring/alerts.yaml");
const QUERIES = dashboard.panels.flatMap(({ targets }) => targets.map(({ expr }) => expr));
const isMissing = spawnSync("promtool", ["--version"]).error !== undefined;
if (isMissing && process.env.SUMBUCKET_REQUIRE_PROMTOOL)
  throw new Error("promtool is not installed");

function promtool(args, input = "") {
  const { status, stdout, stderr } = spawnSync("promtool", args, { input, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

async function scrape() {
  const sumbucket = await createSumbucket({ ...SETTINGS, data: ":memory:", send() {} });
  await sumbucket.fetch(new Request(`${SETTINGS.url}/healthz`));
  return sumbucket.metrics().finally(sumbucket.close);
}

test("every metric that they name is served", async () => {
  const served = await scrape();
  const names = new Set((readFileSync(RULES, "utf8") + QUERIES.join()).match(/sumbucket_\w+/g));
  expect(names.size).toBeGreaterThan(10);
  for (const name of names) expect(served).toContain(`# TYPE ${name.replace(/_bucket$/, "")} `);
});

test("each rate has the scrape interval on its query, where $__rate_interval reads it", () => {
  const targets = dashboard.panels.flatMap((panel) => panel.targets);
  const rates = targets.filter(({ expr }) => expr.includes("$__rate_interval"));
  expect(new Set(rates.map(({ interval }) => interval))).toEqual(new Set(["1m"]));
});

describe.skipIf(isMissing)("promtool", () => {
  test("takes the rules and the metrics", async () => {
    promtool(["check", "rules", RULES]);
    promtool(["check", "metrics"], await scrape());
  });

  test("takes the dashboard's queries", (t) => {
    const file = join(sandboxOf(t).folder(), "queries.json");
    const rules = QUERIES.map((query, index) => ({
      record: `query_${index}`,
      expr: query.replaceAll("$__rate_interval", "5m"),
    }));
    writeFileSync(file, JSON.stringify({ groups: [{ name: "dashboard", rules }] }));
    promtool(["check", "rules", file]);
  });

  test.for([
    [null, "sumbucket_hold_seconds", "0x70"],
    ["SumbucketDown", "sumbucket_storage_up", "1x10 stale"],
    ["SumbucketStorageDown", "sumbucket_storage_up", "1x60 0x10"],
    ["SumbucketMailFailing", "sumbucket_mailer_trouble_seconds", "0+60x70"],
    ["SumbucketRefusingRequests", 'sumbucket_http_requests_total{code="503"}', "0+1x70"],
    ["SumbucketQueueLong", "sumbucket_mailer_queue_seconds", "1000x70"],
    ["SumbucketDeliveriesFailed", "sumbucket_failed_events", "3x30 8x40"],
    [null, "sumbucket_failed_events", "8x70"],
    ["SumbucketAccountsUnreachable", "sumbucket_unreachable_accounts", "2x70"],
    ["SumbucketHoldForgotten", "sumbucket_hold_seconds", "0+60x70"],
  ])("finds %s alone firing on %s at %s", ([alert, series, values], t) => {
    const file = join(sandboxOf(t).folder(), "test.json");
    const well =
      series === "sumbucket_storage_up" ? [] : [{ series: "sumbucket_storage_up", values: "1x70" }];
    const firing = {
      expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
      eval_time: "70m",
      exp_samples: alert ? [{ labels: `{alertname="${alert}"}`, value: 1 }] : [],
    };
    const timeline = {
      interval: "1m",
      input_series: [{ series, values }, ...well],
      promql_expr_test: [firing],
    };
    writeFileSync(file, JSON.stringify({ rule_files: [RULES], tests: [timeline] }));
    promtool(["test", "rules", file]);
  });
});
