import { behaviouralSuite } from "../behaviour/suite.ts";
import { startNodeRuntime } from "./virtual-runtime.ts";

behaviouralSuite(startNodeRuntime, { isWhole: true });
