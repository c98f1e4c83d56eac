import type { Recipient } from "../core/generated/messages.ts";
import type { Core } from "../core/module.ts";
import {
  type Accounts,
  ActorClient,
  type Addresses,
  ALERTS,
  type Alerts,
  REFUSALS,
} from "../runtime/actor-client.ts";
import type { Messenger } from "../runtime/ports.ts";
import { IndexShards } from "./actor-names.ts";
import { createAccountApi } from "./api/account-api.ts";
import { createAccountSilencesApi } from "./api/account-silences-api.ts";
import { createAlertsApi } from "./api/alerts-api.ts";
import type { SumbucketApi } from "./api/api.ts";
import { createFailuresApi } from "./api/failures-api.ts";
import { createBellApi, createFeedReader } from "./api/feed-api.ts";
import { createKindsApi } from "./api/kinds-api.ts";
import { createListingsApi } from "./api/listings-api.ts";
import { createMonitoringApi } from "./api/monitoring-api.ts";
import { createOperationsApi } from "./api/operations-api.ts";
import { createPersonalApi } from "./api/personal-api.ts";
import { createPreviewApi } from "./api/preview-api.ts";
import { createRecipientApi } from "./api/recipient-api.ts";
import { createScalingApi } from "./api/scaling-api.ts";
import { createSourceApi, withSendersIds } from "./api/source-api.ts";
import { createTenantApi } from "./api/tenant-api.ts";
import { createTopicApi } from "./api/topic-api.ts";
import type { FeedLive } from "./feed-live.ts";
import { type App, createApp } from "./http/app.ts";
import { inboxThrough } from "./inbox.ts";
import { createExporter } from "./moving/export.ts";
import { createImporter } from "./moving/import.ts";
import { findObjects } from "./moving/objects.ts";
import type { Platform } from "./platform.ts";
import type { Settings } from "./settings.ts";
import { Receiver } from "./sources/receiver.ts";
import { Tenants } from "./tenants.ts";

const BODY_ROOM = {
  requestBytes: 32 * 2 ** 20,
  webhookBytes: 32 * 2 ** 20,
  smallBytes: 32 * 2 ** 20,
};

export interface Service extends App {
  api: SumbucketApi;
}

/** The front of the service, the same on every runtime. It keeps no state of its own. */
export function createService(
  core: Core,
  settings: Settings,
  messenger: Messenger,
  platform: Platform,
  feedLive?: FeedLive,
): Service {
  const accounts: Accounts = new ActorClient("account", messenger);
  const addresses: Addresses = new ActorClient("address", messenger);
  const alerts: Alerts = new ActorClient(ALERTS, messenger);
  const tenants = new Tenants(settings, messenger);
  const lookOf = async (account: string, recipient: Recipient) =>
    (await tenants.senderFor(account, recipient)).look;
  const feed = createFeedReader(accounts, lookOf);
  const accountApi = withSendersIds(createAccountApi(core, accounts, settings), settings);
  const kindsApi = createKindsApi(accounts, accountApi);
  const previewApi = createPreviewApi(core, settings, accounts, tenants);
  const bellApi = createBellApi(settings, accounts);
  const api: SumbucketApi = {
    ...accountApi,
    ...createPersonalApi(settings, messenger, platform, { ...accountApi, ...bellApi, ...kindsApi }),
    ...bellApi,
    ...createTenantApi(core, settings.channels, tenants, previewApi),
    ...kindsApi,
    ...previewApi,
    ...createTopicApi(new ActorClient("topic", messenger), settings.now),
    ...createRecipientApi(settings, accounts, addresses),
    ...createOperationsApi(settings, messenger, platform),
    ...createFailuresApi(settings, accounts, new IndexShards(messenger)),
    ...createListingsApi(platform.directory, addresses),
    exportPart: createExporter(settings, messenger, platform),
    importPart: createImporter(settings, messenger, platform),
    findObjects: (search) => findObjects(platform.namespace, messenger, search),
    ...createScalingApi(core, settings, messenger),
    ...createMonitoringApi(settings, messenger, platform),
    ...createSourceApi(settings, new ActorClient(REFUSALS, messenger)),
    ...createAlertsApi(settings, alerts),
    ...createAccountSilencesApi(settings, accounts),
  };
  const { bodyRoom = BODY_ROOM } = platform;
  const receiver = new Receiver(api, settings, messenger, bodyRoom);
  const inbox = settings.hasInbox ? inboxThrough(messenger) : undefined;
  return {
    api,
    ...createApp({
      api,
      accounts,
      addresses,
      alerts,
      settings,
      inbox,
      receiver,
      bodyRoom,
      lookOf,
      feed,
      feedLive,
    }),
  };
}
