import { createSumbucket } from "sumbucket";
import { readTrace, replay } from "sumbucket/preview";

const subjects: string[] = [];
const sumbucket = await createSumbucket({
  data: process.argv[2],
  secret: "secret",
  url: "https://acme.example",
  send: (email) => subjects.push(email.subject),
});
await sumbucket.push({ account: "ann@example.com", title: "Hello" });
// @ts-expect-error: an event needs an account.
await sumbucket.push({ title: "Hello" }).catch(() => {});
await sumbucket.close();

const { events } = await replay(await readTrace("time,account\n0,ann\n5,ann\n"));
console.log(JSON.stringify({ subjects, replayed: events }));
