// Requests with no Content-Length: chunked ones, and curl's POST with no body.
import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import express from "express";
import { expect, test } from "vitest";
import { ANN, SETTINGS } from "../behaviour/world.ts";
import { openSource } from "../sources/service.ts";

test.for([
  ["no parser", []],
  ["express.json()", [express.json()]],
])("the middleware takes a request with no length, after %s", async ([, parsers], t) => {
  const { sumbucket } = await openSource(t, { kind: "json" });
  const server = express()
    .use([...parsers, sumbucket.middleware])
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  t.onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const authorization = `Bearer ${SETTINGS.token}`;

  const chunked = await fetch(`http://127.0.0.1:${port}/v1/events`, {
    method: "POST",
    headers: { authorization, "content-type": "application/json" },
    body: new Blob([JSON.stringify({ account: ANN, title: "Hello" })]).stream(),
    duplex: "half",
  });
  expect(await chunked.json()).toMatchObject({ accepted: 1 });

  const socket = connect(port, "127.0.0.1");
  const head = [`POST /v1/accounts/${ANN}/flush HTTP/1.1`, "Host: 127.0.0.1", "Connection: close"];
  socket.write([...head, `Authorization: ${authorization}`, "", ""].join("\r\n"));
  expect(await text(socket)).toMatch(/^HTTP\/1.1 20.*"flushed"/s);
});
