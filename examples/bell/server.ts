// The app's routes, with sumbucket's own under /notify.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { build } from "esbuild";
import { Hono } from "hono";
import type { Email } from "sumbucket";
import { eventsOf, startNotifications } from "./notifications.ts";
import { PEOPLE, type Person } from "./people.ts";

const OUTBOX_SIZE = 20;

const page = await readFile(join(import.meta.dirname, "index.html"), "utf8");
const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, "page.ts")],
  bundle: true,
  format: "esm",
  write: false,
});
const script = outputFiles.map(({ text }) => text).join("");

const server = createServer().listen(Number(process.env.PORT ?? 3000), "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

// In place of a mail provider.
let outbox: Email[] = [];
const sumbucket = await startNotifications(`${url}/notify`, (email) => {
  outbox = [email, ...outbox].slice(0, OUTBOX_SIZE);
});

const app = new Hono<{ Variables: { person: Person } }>()
  .get("/", (c) => c.html(page))
  .get("/page.js", (c) => c.body(script, 200, { "Content-Type": "text/javascript" }))
  .get("/outbox", (c) => c.json(outbox))
  .all("/notify/*", (c) => sumbucket.fetch(c.req.raw))
  // A real app takes the person from its sign-in, never from the address.
  .use("/people/:id/*", async (c, next) => {
    const person = PEOPLE.find(({ id }) => id === c.req.param("id"));
    if (!person) return c.notFound();
    c.set("person", person);
    return next();
  })
  .get("/people/:id/feed-token", async (c) =>
    c.json(await sumbucket.feedToken(c.var.person.id), 200, { "Cache-Control": "no-store" }),
  )
  .post("/people/:id/forget", async (c) =>
    c.json(await sumbucket.cancel(c.var.person.id, { groups: ["reminders"] })),
  )
  .post("/people/:id/flush", async (c) => c.json(await sumbucket.flush(c.var.person.id)))
  .post("/people/:id/:action{[a-z]+}", async (c) => {
    const events = eventsOf(c.var.person, await c.req.text())[c.req.param("action")];
    return Array.isArray(events) ? c.json(await sumbucket.push(events)) : c.notFound();
  });

server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
console.log(`The example is at ${url}`);
