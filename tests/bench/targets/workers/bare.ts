// The least that a durable intake can do: one call to an object, which inserts the body.
import { DurableObject } from "cloudflare:workers";

export class SumbucketActor extends DurableObject {
  constructor(ctx, env) {
    super(ctx, env);
    ctx.storage.sql.exec("CREATE TABLE IF NOT EXISTS log (key INTEGER PRIMARY KEY, body TEXT)");
  }

  insert(body) {
    this.ctx.storage.sql.exec("INSERT INTO log (body) VALUES (?)", body);
  }
}

export default {
  async fetch(request, env) {
    const body = await request.text();
    const accepted = body.startsWith("[") ? JSON.parse(body).length : 1;
    await env.SUMBUCKET_ACTORS.getByName("account").insert(body);
    return Response.json({ accepted }, { status: 202 });
  },
};
