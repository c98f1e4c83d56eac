import { dotted } from "../../../channels/email/listing.ts";
import type { SumbucketClient } from "../../client/index.ts";
import { hrefOf, type Params, type SetParams, withoutParams } from "../address.ts";
import { formatCompact, formatCount } from "../format.ts";
import { Badge, Empty, Notice } from "../ui/parts.tsx";
import { usePolled } from "../ui/use-latest.ts";

/** Each listing asks every shard of the index. */
const EVERY_MS = 5000;
const SEARCH_CHARACTERS = 256;

/** What belongs to one account, and goes when another is opened. */
export const FRESH_ACCOUNT_VIEW = withoutParams([
  "log",
  "before",
  "email",
  "kind",
  "text",
  "event",
  "facts",
]);

interface AccountListProps {
  client: SumbucketClient;
  params: Params;
  setParams: SetParams;
}

export function AccountList({ client, params, setParams }: AccountListProps) {
  const search = params.search?.trim() ?? "";
  const tenant = params.tenant?.trim() || undefined;
  const state = params.failing ? "failing" : undefined;
  const { value, error } = usePolled(
    () => client.accounts({ search, tenant, state }),
    [client, search, tenant, state, params.account],
    EVERY_MS,
  );
  const hrefTo = (account: string) => hrefOf("live", { ...params, ...FRESH_ACCOUNT_VIEW, account });
  const isUnlisted = search && !value?.accounts.some(({ account }) => account === search);
  return (
    <section class="card stack" aria-label="Accounts">
      <input
        type="search"
        aria-label="Search accounts"
        placeholder="Search by id or address"
        maxLength={SEARCH_CHARACTERS}
        value={params.search ?? ""}
        onInput={(event) =>
          setParams({ search: event.currentTarget.value || undefined }, "gesture")
        }
      />
      <input
        type="search"
        aria-label="Only this tenant"
        placeholder="Only this tenant, by its whole id"
        autocapitalize="none"
        maxLength={SEARCH_CHARACTERS}
        value={params.tenant ?? ""}
        onInput={(event) =>
          setParams({ tenant: event.currentTarget.value || undefined }, "gesture")
        }
      />
      <div class="row">
        <span class="muted grow" title="The figures can be a minute old">
          Busiest first
        </span>
        <label class="inline">
          <input
            type="checkbox"
            checked={!!state}
            onChange={() => setParams({ failing: state ? undefined : "1" })}
          />
          Failing only
        </label>
      </div>
      {error && <Notice tone="bad" title={error} />}
      {value?.matches === 0 && (
        <Empty title={search || tenant || state ? "No account matches" : "No accounts yet"}>
          <p>An account is listed within a minute of its first event.</p>
          {isUnlisted && <a href={hrefTo(search)}>Open “{search}” by its id</a>}
        </Empty>
      )}
      <ul class="list">
        {value?.accounts.map(
          ({
            account,
            email,
            tenant: owner,
            recentEvents,
            pending,
            failed,
            error: failure,
            stopped,
          }) => (
            <li key={account}>
              <a href={hrefTo(account)} aria-current={account === params.account}>
                <b>{account}</b>
                <span class="muted" title="Events in about the last hour">
                  {formatCompact(Math.round(recentEvents))}/h
                </span>
                <span class="under muted">
                  {dotted(
                    email !== account && (email ?? "No address"),
                    !!owner && `tenant ${owner}`,
                  )}{" "}
                  {pending > 0 && <Badge>{formatCount(pending)} pending</Badge>}{" "}
                  {failed > 0 && <Badge tone="bad">{formatCount(failed)} failed</Badge>}{" "}
                  {failure && <Badge tone="warn">retrying</Badge>}{" "}
                  {stopped && <Badge tone="bad">stopped</Badge>}
                </span>
              </a>
            </li>
          ),
        )}
      </ul>
      {value && value.matches > value.accounts.length && (
        <p class="muted">
          {value.accounts.length} of {formatCount(value.matches)}. Search for the others.
        </p>
      )}
    </section>
  );
}
