// The C++ suite under AddressSanitizer and UndefinedBehaviorSanitizer.
import { run } from "./run.ts";

run("cmake", ["--preset", "sanitize", "--log-level=WARNING"]);
run("cmake", ["--build", "build/sanitize", "--target", "core_tests"]);
run("build/sanitize/core_tests", []);
