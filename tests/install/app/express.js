import { once } from "node:events";
import express from "express";
import { createSumbucket } from "sumbucket";

const app = express();
const server = app.listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;

const sumbucket = await createSumbucket({ url: `${url}/notify` });
app.use("/notify", sumbucket.middleware);
app.post("/like", express.json(), async (request, response) => {
  response.json(await sumbucket.push(request.body));
});
process.once("SIGTERM", () => server.close(() => sumbucket.close()));
console.log(`${process.version} at ${url}`);
