import "./stall.ts";

export { default, SumbucketActor } from "../../../js/worker/index.ts";
