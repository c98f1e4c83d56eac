import { describe } from "vitest";
import { behaviouralSuite } from "../behaviour/suite.ts";
import { HAS_POSTGRES, usePostgres } from "./server.ts";
import { startPostgresRuntime } from "./virtual-runtime.ts";

describe.skipIf(!HAS_POSTGRES)("two replicas on PostgreSQL", () => {
  const server = usePostgres();
  behaviouralSuite(() => startPostgresRuntime(server));
});
