// Posts to destinations. The addresses are checked inside the look-up that the socket connects
// by, so a name cannot answer one way to the check and another to the connection.
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { isPublicAddress, mayBePublic } from "../../channels/transport/addresses.ts";
import { HostRefused, type Post, replyText } from "../../channels/transport/post.ts";
import { SocketShares } from "./socket-shares.ts";

// Idle sockets close before most servers close them.
const POOL = { keepAlive: true, timeout: 4000 };

type Resolve = (hostname: string) => Promise<LookupAddress[]>;

/** Look-ups share a few threads, of which a name whose servers hang must take only one. */
function oneAtATime(resolve: Resolve): Resolve {
  const underWay = new Map<string, ReturnType<Resolve>>();
  return (name) => {
    const found = underWay.get(name) ?? resolve(name).finally(() => underWay.delete(name));
    underWay.set(name, found);
    return found;
  };
}

export function createNodePost(lookUp: Resolve = (name) => lookup(name, { all: true })): Post {
  const resolve = oneAtATime(lookUp);
  const sockets = new SocketShares();
  // Apart, so that a socket that was never checked is not reused for a host that must be.
  const checked = new https.Agent(POOL);
  const listed = { http: new http.Agent(POOL), https: new https.Agent(POOL) };

  const post: Post = async ({ url, headers, body, isListed, signal }) => {
    const isSecure = url.protocol === "https:";
    // An address in the URL is never looked up.
    if (!isListed && !(isSecure && mayBePublic(url))) throw new HostRefused(url);

    const guardedLookup: LookupFunction = (hostname, { all }, done) => {
      resolve(hostname).then(
        (found) => {
          const usable = found.filter(({ address }) => isListed || isPublicAddress(address));
          const [first] = usable;
          if (!first) done(new HostRefused(url), []);
          else if (all) done(null, usable);
          else done(null, first.address, first.family);
        },
        (error) => done(error, []),
      );
    };
    const agent = isListed ? listed[isSecure ? "https" : "http"] : checked;
    const options = { method: "POST", headers, agent, lookup: guardedLookup, signal };
    const response = await new Promise<http.IncomingMessage>((answer, reject) => {
      const request = (isSecure ? https : http).request(url, options, answer);
      request.on("error", reject).on("close", () => reject(new Error("The connection closed")));
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
      request.end(body);
    });
    return {
      status: response.statusCode ?? 0,
      headers: new Headers(
        Object.entries(response.headers).map(([name, value]): [string, string] => [
          name,
          String(value),
        ]),
      ),
      text: await replyText(response),
    };
  };
  return (request) => sockets.use(request.url.host, request.signal, () => post(request));
}

export const nodePost: Post = createNodePost();
