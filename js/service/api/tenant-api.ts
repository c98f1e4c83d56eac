import type { Channels } from "../../channels/channels.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { Core } from "../../core/module.ts";
import { parsePolicy } from "../../core/policy.ts";
import { actorNameSchema } from "../../core/schemas/common.ts";
import { validate } from "../../core/schemas/validate.ts";
import { stampOf } from "../settings.ts";
import type { Tenants } from "../tenants.ts";
import type { PreviewApi, TenantApi } from "./api.ts";
import { coreDefaults, withoutTargets } from "./defaults.ts";
import { tenantSchema } from "./schemas/product.ts";
import { tryTemplates } from "./template-trial.ts";

const idOf = (tenant: unknown): string => validate(actorNameSchema, tenant, "tenant");

export function createTenantApi(
  core: Core,
  channels: Channels,
  tenants: Tenants,
  previews: PreviewApi,
): TenantApi {
  return {
    async putTenant(id, given) {
      const tenant = validate(tenantSchema, given);
      const policy = parsePolicy(core, tenant.policy ?? {}, "policy.");
      const defaults = coreDefaults(core, channels, tenant);
      if (tenant.destinations) tenant.destinations = withoutTargets(tenant.destinations);
      if (tenant.templates) await tryTemplates(previews, tenant.templates);
      const senderStamp = tenant.from ? stampOf(tenant.from) : 0;
      await tenants.write(idOf(id), {
        json: JSON.stringify(tenant),
        policy: { policy, senderStamp, defaults },
      });
      return tenant;
    },

    async tenant(id) {
      const stored = await tenants.read(idOf(id));
      if (!stored) throw new SumbucketError("not-found", "No such tenant");
      return JSON.parse(stored.json);
    },

    eraseTenant: async (id) => tenants.write(idOf(id), null),
  };
}
