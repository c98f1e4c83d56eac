import { counter, gauge, type Metric } from "../../service/api/metrics.ts";
import type { FetchHandler } from "../../service/http/app.ts";
import type { SendVia } from "../../service/providers.ts";

const BOUNDS_SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

/** What this process has done since it started. */
export class ProcessMeter {
  /** The two that alerts are set on start at 0, so that the first of each shows as a rise. */
  readonly #requestsByStatus = new Map([
    [202, 0],
    [503, 0],
  ]);
  readonly #buckets = BOUNDS_SECONDS.map((bound) => ({ bound, count: 0 }));
  readonly #requests = { count: 0, seconds: 0 };
  readonly #attempts = { sent: 0, failed: 0 };

  timingRequests(fetch: FetchHandler): FetchHandler {
    return async (request) => {
      const startMs = performance.now();
      const response = await fetch(request);
      const seconds = (performance.now() - startMs) / 1000;
      const { status } = response;
      this.#requestsByStatus.set(status, (this.#requestsByStatus.get(status) ?? 0) + 1);
      this.#requests.count++;
      this.#requests.seconds += seconds;
      for (const bucket of this.#buckets) if (seconds <= bucket.bound) bucket.count++;
      return response;
    };
  }

  countingSends(send: SendVia): SendVia {
    return async (...delivery) => {
      try {
        const said = await send(...delivery);
        this.#attempts.sent++;
        return said;
      } catch (error) {
        this.#attempts.failed++;
        throw error;
      }
    };
  }

  metrics(): Metric[] {
    const { count, seconds } = this.#requests;
    return [
      counter(
        "sumbucket_http_requests_total",
        "Requests answered.",
        "code",
        this.#requestsByStatus,
      ),
      {
        name: "sumbucket_http_request_duration_seconds",
        type: "histogram",
        help: "Until the reply begins.",
        samples: [
          ...this.#buckets.map(({ bound, count }): [string, number] => [
            `_bucket{le="${bound}"}`,
            count,
          ]),
          ['_bucket{le="+Inf"}', count],
          ["_sum", seconds],
          ["_count", count],
        ],
      },
      counter(
        "sumbucket_send_attempts_total",
        "Attempts to send an email.",
        "outcome",
        Object.entries(this.#attempts),
      ),
      gauge("sumbucket_resident_memory_bytes", "Of the whole process.", process.memoryUsage.rss()),
    ];
  }
}
