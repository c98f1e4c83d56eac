import { createSumbucketWorker } from "../../../../js/worker/index.ts";

const worker = createSumbucketWorker({ send() {} });

export const { SumbucketActor } = worker;
export default worker.handler;
