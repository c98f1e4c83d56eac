import { readTrace, replay } from "sumbucket/preview";

const trace = await readTrace("time,account\n0,ann\n1,ann\n2,ann\n");
const { events, emails } = await replay(trace, { policy: { maxWait: "10m" } });
document.querySelector("output")?.append(`${events} events, ${emails} emails`);
