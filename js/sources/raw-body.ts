// Reading a body that anyone may have sent, as it is not verified until it is all there.
import { tooLarge } from "../api/batch.ts";
import { SumbucketError } from "../core/errors.ts";
import { InFlightLimit } from "../host/concurrency.ts";

/** The most that GitHub sends. */
const MAX_BODY_BYTES = 25 * 1024 * 1024;
/** Nearly every delivery is smaller, and so is never turned away for lack of memory. */
const FREE_BYTES = 64 * 1024;
/** Room for one body of the largest size, in a Worker's 128 MB. */
const LARGE_BODIES = { count: 5000, bytes: 40 * 1024 * 1024 };

const parsedEarlier = new WeakSet<Request>();

/** For an adapter that had to write the body anew, after a parser took the sender's bytes. */
export function markBodyAsParsed(request: Request): void {
  parsedEarlier.add(request);
}

export function requireRawBody(request: Request): void {
  if (!parsedEarlier.has(request)) return;
  throw new SumbucketError(
    "misconfigured",
    "A body parser such as express.json() ran first, and the signed bytes are gone: mount sumbucket.middleware before it",
  );
}

const tooLargeBody = (): SumbucketError =>
  tooLarge("A webhook", `${MAX_BODY_BYTES / 1024 / 1024} MB`);

export class BodyReader {
  readonly #limit = new InFlightLimit(LARGE_BODIES);

  /** Room is claimed as bytes arrive, so a caller cannot hold it with a `Content-Length` alone. */
  async withBody<Value>(
    request: Request,
    use: (body: Uint8Array) => Promise<Value>,
  ): Promise<Value> {
    if (Number(request.headers.get("content-length")) > MAX_BODY_BYTES) throw tooLargeBody();
    const reader = request.body?.getReader();
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    const readWithin = async (roomBytes: number): Promise<Value> => {
      while (bytes <= roomBytes) {
        const chunk = await reader?.read();
        if (!chunk || chunk.done) return use(Buffer.concat(chunks.splice(0)));
        bytes += chunk.value.length;
        if (bytes > MAX_BODY_BYTES) throw tooLargeBody();
        chunks.push(chunk.value);
      }
      return this.#limit.run(roomBytes, () => readWithin(roomBytes * 2));
    };
    return readWithin(FREE_BYTES);
  }
}
