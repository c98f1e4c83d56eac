export { default, SumbucketActor } from "sumbucket/worker";
