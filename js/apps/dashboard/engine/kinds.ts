import { parsePolicy } from "../../../core/policy.ts";
import { publicKind } from "../../../service/api/kind-views.ts";
import type { RememberedKind } from "../../../service/api/schemas/kinds.ts";
import { loadPreviewCore } from "../../preview/core.ts";
import type { Outcome } from "./outcome.ts";

/** What the stream remembers after its last event. */
export async function rememberedKinds({ trace, policy }: Outcome): Promise<RememberedKind[]> {
  const core = await loadPreviewCore();
  return core
    .rememberedKinds(trace, parsePolicy(core, policy ?? {}))
    .map((kind) => publicKind(kind));
}
