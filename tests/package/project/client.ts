import { createClient, SumbucketError } from "sumbucket/client";

const client = createClient({ url: process.argv[2], token: process.argv[3] });
client.enqueue({ account: "u42", title: "One" });
await client.drain();
// @ts-expect-error: an event needs an account.
const error: unknown = await client.push({ title: "Two" }).catch((thrown) => thrown);
const { counters } = await client.status("u42");
const field = error instanceof SumbucketError && error.field;
console.log(JSON.stringify({ accepted: counters.accepted, field }));
