import { createSumbucketWorker, type SumbucketEnv } from "sumbucket/worker";

interface Env extends SumbucketEnv {
  BRAND: string;
}

const sumbucket = createSumbucketWorker<Env>({
  send: (email, { env }) => console.log(`${env.BRAND} sends ${email.subject}: ${email.link}`),
});

export const { SumbucketActor } = sumbucket;

export default {
  async fetch(request, env) {
    if (new URL(request.url).pathname !== "/like") return sumbucket.handler.fetch(request, env);
    const event = { account: "ann@example.com", title: "Bo liked your post" };
    return Response.json(await sumbucket.api(env).push(event));
  },
} satisfies ExportedHandler<Env>;

// @ts-expect-error: fails if the types have decayed to `any`.
"not an event" satisfies Parameters<ReturnType<typeof sumbucket.api>["push"]>[0];
