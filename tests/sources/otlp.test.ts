// OpenTelemetry's own exporters, over a socket. tests/behaviour/sources.ts has the replies.
import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { OTLPLogExporter as JsonExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { OTLPLogExporter as ProtobufExporter } from "@opentelemetry/exporter-logs-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchLogRecordProcessor, LoggerProvider } from "@opentelemetry/sdk-logs";
import { expect, test } from "vitest";
import { ANN, SETTINGS } from "../behaviour/world.ts";
import { SECRET } from "./deliveries.ts";
import { openSource } from "./service.ts";

const STACK = "TypeError: no card\n    at pay (pay.js:3:9)";

test.for([
  ["protobuf", "none", ProtobufExporter],
  ["protobuf", "gzip", ProtobufExporter],
  ["JSON", "none", JsonExporter],
  ["JSON", "gzip", JsonExporter],
])(
  "%s, with compression %s, counts once when it is sent again",
  async ([, compression, Exporter], t) => {
    const { sumbucket, events } = await openSource(t, {
      kind: "otlp",
      account: { field: "service.name", map: { shop: ANN } },
    });
    const statuses = [];
    const server = createServer(
      getRequestListener(async ({ method, headers, body }) => {
        const url = `${SETTINGS.url}/v1/webhooks/hook/v1/logs`;
        const response = await sumbucket.fetch(
          new Request(url, { method, headers, body, duplex: "half" }),
        );
        // The first reply is lost on its way.
        return statuses.push(response.status) > 1
          ? response
          : new Response(null, { status: 503, headers: { "Retry-After": "1" } });
      }),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.onTestFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}`;
    const exporter = new Exporter({
      url,
      compression,
      headers: { Authorization: `Bearer ${SECRET}` },
    });
    const provider = new LoggerProvider({
      resource: resourceFromAttributes({ "service.name": "shop" }),
      processors: [new BatchLogRecordProcessor({ exporter })],
    });
    const logger = provider.getLogger("app");
    logger.emit({ severityNumber: 9, body: "Started" });
    logger.emit({
      severityNumber: 17,
      body: "Payment failed",
      attributes: {
        ...{
          "exception.type": "TypeError",
          "exception.message": "no card",
          "exception.stacktrace": STACK,
        },
        ...{ order: -7, share: 0.5, retried: false, tags: ["é"], "db.password": "hunter" },
      },
    });
    logger.emit({ severityText: "FATAL", body: { msg: "No postgres://app:hunter@db/shop" } });
    logger.emit({ body: "2024-03-01 12:00:00 INFO A line of a file" });
    logger.emit({ body: "2024-03-01 12:00:00 WARN Another" });
    await provider.shutdown();

    expect(statuses).toEqual([200, 200]);
    const stored = await events();
    expect(stored).toMatchObject([
      {
        title: "shop: Payment failed: TypeError: no card",
        level: "error",
        stream: "logs",
        body: `order: -7\nshare: 0.5\nretried: false\ntags: ["é"]\ndb.password: [secret]\n${STACK}`,
      },
      { title: "shop: No postgres://app:[secret]@db/shop", level: "critical" },
      { title: "shop: Another", level: "warning" },
    ]);
    expect(JSON.stringify(stored)).not.toContain("hunter");
  },
);
