// The native build alone, which CI makes while it installs what the tests need.
import { buildPreset } from "./run.ts";

buildPreset("native");
