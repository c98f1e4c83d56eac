// Alertmanager, and Grafana, which sends the same form. Each alert of a group is one event.
import { invalid } from "../../../core/errors.ts";
import { isLevel } from "../../../core/schemas/events.ts";
import { plural } from "../../../core/text.ts";
import { parseJsonBody } from "../../http/body.ts";
import { digestOf, type Item, type Reader } from "../delivery.ts";
import { textOf, textsOf, valueAt } from "../paths.ts";
import { capitalized, joined, linked } from "../wording.ts";

export const readAlerts: Reader = ({ body }) => {
  const root = parseJsonBody(body);
  const alerts = valueAt(root, "alerts");
  if (!Array.isArray(alerts)) throw invalid("alerts", "must be an array");
  const group = textsOf(root);
  const leftOut = Number(group("truncatedAlerts"));
  const notice = { status: group("status"), labels: valueAt(root, "commonLabels") };
  const describeNotice = (): Item => ({
    payload: notice,
    draft: {
      id: digestOf(JSON.stringify([group("groupKey"), group("alerts.0.startsAt"), leftOut])),
      type: "alerts.truncated",
      title: `The sender's max_alerts left out ${plural(leftOut, "more alert")}`,
      url: group("externalURL"),
    },
  });
  return {
    root,
    payloads: leftOut > 0 ? [...alerts, notice] : alerts,
    describe: (alert) =>
      alert === notice ? describeNotice() : describe(alert, group("externalURL")),
  };
};

function describe(alert: unknown, externalUrl: string): Item {
  const at = textsOf(alert);
  const status = at("status");
  if (status !== "firing" && status !== "resolved") {
    throw invalid("status", "must be firing or resolved in each alert");
  }
  const isFiring = status === "firing";
  const pairs = Object.entries(valueAt(alert, "labels") ?? {}).map(
    ([label, value]) => [label, textOf(value)] as const,
  );
  const labels = pairs.map((pair) => pair.join("=")).sort();
  const identity = at("fingerprint") || digestOf(labels.join("\n"));
  const key = `${identity}/${at("startsAt")}`;
  const alertName = at("labels.alertname") || "Alert";
  // Grafana gives all its rules that lack data, or fail, one alert name.
  const name = at("labels.rulename") ? `${at("labels.rulename")} (${alertName})` : alertName;
  const runbook = at("annotations.runbook_url");
  const severity = at("labels.severity").toLowerCase();
  const instance = at("labels.instance", "labels.pod", "labels.host", "labels.service");
  const summary = at("annotations.summary", "annotations.title") || name;
  const subject = summary.includes(instance) ? summary : linked(summary, "on", instance);
  const state = isFiring && severity !== "none" ? severity || status : status;
  return {
    payload: alert,
    alert: {
      ...{ key, identity, isFiring, name, runbook, state: capitalized(state) },
      labels: Object.fromEntries(pairs),
      startedAtMs: instantOf(at("startsAt")),
      endedAtMs: isFiring ? undefined : instantOf(at("endsAt")),
    },
    draft: {
      id: `${key}/${status}`,
      type: `${alertName}.${status}`,
      title: `${capitalized(state)}: ${subject}`,
      body: joined(
        "\n",
        at("annotations.description", "annotations.message"),
        runbook && `Runbook: ${runbook}`,
        labels.join(", "),
      ),
      url: at("panelURL", "dashboardURL", "generatorURL") || externalUrl,
      level: isFiring ? (isLevel(severity) ? severity : "warning") : "info",
      actor: instance,
      // A recap has one row for a group, and one recovery must not stand for those still firing.
      group: `${name}/${state}`,
      urgent: isFiring && severity === "critical",
    },
  };
}

/** Go writes the year 1 for a time that is not set. */
function instantOf(text: string): number | undefined {
  const atMs = Date.parse(text);
  return atMs > 0 ? atMs : undefined;
}
