// Export and import, as the commands do them, on a rig.
import { IMPORT_PASSES } from "../../js/service/moving/schemas.ts";
import { insist } from "./caller.ts";
import { SECOND } from "./clock.ts";

async function answerTo(rig, request) {
  let answer = null;
  await insist(rig, async () => {
    answer = await request();
  });
  return answer;
}

export async function backUp(rig, meanwhile) {
  let { manifest, entries, cursor } = await answerTo(rig, () => rig.api.exportPart({}));
  while (cursor) {
    await meanwhile();
    const part = await answerTo(rig, () => rig.api.exportPart({ cursor }));
    entries.push(...part.entries);
    cursor = part.cursor;
  }
  return { manifest, entries };
}

export async function restore(rig, { manifest, entries }) {
  const load = (part) => insist(rig, () => rig.api.importPart({ file: "checksum", ...part }));
  rig.startEmpty();
  await load({ manifest });
  await rig.clock.sleep(3 * SECOND);
  for (const kinds of IMPORT_PASSES)
    for (const entry of entries) if (kinds.includes(entry.kind)) await load({ entries: [entry] });
  await load({ isLast: true });
}
