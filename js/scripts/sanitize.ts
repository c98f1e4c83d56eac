// The C++ suite under AddressSanitizer and UndefinedBehaviorSanitizer.
import { buildPreset, run } from "./run.ts";

buildPreset("sanitize");
run("build/sanitize/core_tests", []);
