import { behaviouralSuite } from "../behaviour/suite.ts";
import { startWorkerRuntime } from "./virtual-runtime.ts";

behaviouralSuite(startWorkerRuntime);
