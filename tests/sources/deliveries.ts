// Deliveries as senders make them. Signed with node:crypto alone, so that they also run in workerd.
import { createHmac } from "node:crypto";

export const SECRET = "source-secret";
export const WHSEC = `whsec_${btoa("a key of thirty-two bytes, just.")}`;
export const BEARER = { authorization: `Bearer ${SECRET}` };

export const nowSeconds = () => Math.floor(Date.now() / 1000);
export const hmac = (secret, text, encoding = "hex") =>
  createHmac("sha256", secret).update(text).digest(encoding);
const textOf = (payload) => (typeof payload === "string" ? payload : JSON.stringify(payload));

export const withToken = (payload, headers = {}) => ({
  body: textOf(payload),
  headers: { ...BEARER, ...headers },
});

export function fromGitHub(event, payload, { id = crypto.randomUUID(), secret = SECRET } = {}) {
  const body = textOf(payload);
  const headers = {
    "content-type": "application/json",
    "x-github-event": event,
    "x-github-delivery": id,
    "x-hub-signature-256": `sha256=${hmac(secret, body)}`,
  };
  return { body, headers };
}

export function fromStandard(payload, options = {}) {
  const { id = "msg_1", seconds = nowSeconds(), family = "webhook", secret = WHSEC } = options;
  const body = textOf(payload);
  const key = Buffer.from(secret.slice("whsec_".length), "base64");
  const headers = {
    [`${family}-id`]: id,
    [`${family}-timestamp`]: String(seconds),
    [`${family}-signature`]: `v2a,other v1,${hmac(key, `${id}.${seconds}.${body}`, "base64")}`,
  };
  return { body, headers };
}

export function fromStripe(payload, { seconds = nowSeconds(), secret = SECRET } = {}) {
  const body = textOf(payload);
  const signature = `t=${seconds},v1=${"0".repeat(64)},v1=${hmac(secret, `${seconds}.${body}`)}`;
  return { body, headers: { "stripe-signature": signature } };
}

export function fromSentry(resource, payload, { secret = SECRET } = {}) {
  const body = textOf(payload);
  const headers = {
    "request-id": crypto.randomUUID(),
    "sentry-hook-resource": resource,
    "sentry-hook-signature": hmac(secret, body),
  };
  return { body, headers };
}

export function fromGrafana(payload, { seconds = nowSeconds(), secret = SECRET } = {}) {
  const body = textOf(payload);
  const signature = hmac(secret, `${seconds}:${body}`);
  return { body, headers: { "x-grafana-alerting-signature": signature, "x-time": `${seconds}` } };
}

export const issueOpened = (number, title = `Bug ${number}`) => ({
  action: "opened",
  issue: { number, title, html_url: `https://github.com/acme/api/issues/${number}` },
  repository: { full_name: "acme/api", html_url: "https://github.com/acme/api" },
  sender: { login: "bo" },
});

export const alert = (instance, { status = "firing", ...labels } = {}) => ({
  status,
  labels: { alertname: "DiskFull", instance, severity: "warning", ...labels },
  annotations: { summary: "Disk is full" },
  startsAt: "2039-12-31T23:55:00Z",
  generatorURL: "https://prometheus.acme.example/graph",
  fingerprint: `f-${instance}`,
});

export const alertGroup = (...alerts) => ({ version: "4", groupKey: "{}", alerts });
