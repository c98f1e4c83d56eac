// What the service is doing now.
import { hrefOf, type Params, type SetParams } from "../address.ts";
import { Badge, Empty, IsServiceDown, Notice } from "../ui/parts.tsx";
import { usePolled } from "../ui/use-latest.ts";
import { Account, type OnReplay } from "./account.tsx";
import { AccountList, FRESH_ACCOUNT_VIEW } from "./account-list.tsx";
import { Alerts } from "./alerts.tsx";
import { type Connection, useConnection } from "./connection.ts";
import { Failures } from "./failures.tsx";
import { HoldSwitch } from "./hold.tsx";
import { Inbox } from "./inbox.tsx";
import { MessagePreview } from "./message-preview.tsx";
import { Providers } from "./providers.tsx";
import { Sandbox } from "./sandbox.tsx";
import { type Session, service } from "./session.ts";
import { MailerState, MailerTrouble, RefusalsNotice } from "./trouble.tsx";
import { readSources, Webhooks } from "./webhooks.tsx";

const MAILER_EVERY_MS = 3000;
const SOURCES_EVERY_MS = { inSight: 3000, elsewhere: 10_000 };

interface LiveProps {
  params: Params;
  setParams: SetParams;
  session: Session;
  onReplay: OnReplay;
}

export function Live(props: LiveProps) {
  const { session } = props;
  const { connection, error, isBusy = false } = useConnection(session);
  if (!service) {
    return (
      <div class="card narrow">
        <h1>Live</h1>
        <p>
          This copy of the page has no service behind it. Open the address of your deployment, or
          run <code>npm start</code>, to see its accounts and mail.
        </p>
      </div>
    );
  }
  if (!connection) return <SignIn {...{ session, isBusy, error }} />;
  return (
    <IsServiceDown.Provider value={connection.isDown}>
      <Connected {...props} connection={connection} />
    </IsServiceDown.Provider>
  );
}

function SignIn(props: { session: Session; isBusy: boolean; error: string | undefined }) {
  const { session, isBusy, error } = props;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const token = new FormData(event.currentTarget as HTMLFormElement).get("token");
    session.signIn(String(token).trim());
  }
  return (
    <form class="card narrow stack" onSubmit={submit}>
      <h1>See what it is doing now</h1>
      <p class="muted">
        Enter <code>SUMBUCKET_TOKEN</code>, or <code>SUMBUCKET_READ_TOKEN</code> to look without
        changing anything.{" "}
        {service === "local" && "The service printed the first when it started. "}
        It is kept until you close this tab.
      </p>
      <div class="row">
        <input
          class="grow"
          name="token"
          type="password"
          aria-label="Token"
          placeholder="Token"
          required
        />
        <button type="submit" class="primary" aria-busy={isBusy}>
          Sign in
        </button>
      </div>
      {error && (
        <Notice tone="bad" title="Not signed in.">
          {error}
        </Notice>
      )}
    </form>
  );
}

function Connected(props: LiveProps & { connection: Connection }) {
  const { params, setParams, session, connection, onReplay } = props;
  const { client, readOnly } = connection;
  const mailer = usePolled(() => client.mailerStatus(), [client], MAILER_EVERY_MS);
  const parts = {
    accounts: "Accounts",
    alerts: "Alerts",
    failures: "Failures",
    messages: "Messages",
    webhooks: "Webhooks",
    ...(service === "local" && { inbox: "Inbox" }),
  };
  const part = params.part && Object.hasOwn(parts, params.part) ? params.part : "accounts";
  const { account } = params;
  const sources = usePolled(
    () => readSources(client),
    [client, part === "webhooks"],
    SOURCES_EVERY_MS[part === "webhooks" ? "inSight" : "elsewhere"],
  );

  return (
    <>
      <div class="row">
        <h1>Live</h1>
        <nav class="joined" aria-label="Live">
          {Object.entries(parts).map(([name, label]) => (
            <a
              key={name}
              href={hrefOf("live", { part: name, account })}
              aria-current={name === part && "page"}
            >
              {label}
            </a>
          ))}
        </nav>
        <span class="grow" />
        {mailer.value && !mailer.error && <MailerState status={mailer.value} />}
        {readOnly && <Badge>Read-only</Badge>}
        <button type="button" class="small" onClick={session.signOut}>
          Sign out
        </button>
      </div>
      {mailer.error && (
        <Notice tone="bad" title="What is shown may be out of date.">
          {mailer.error}. Still trying.
        </Notice>
      )}
      {mailer.value && (mailer.value.heldSince || part === "failures") && (
        <HoldSwitch
          connection={connection}
          heldSince={mailer.value.heldSince}
          onSwitched={mailer.refresh}
        />
      )}
      {mailer.value && <Providers providers={mailer.value.providers} />}
      {mailer.value && <MailerTrouble status={mailer.value} />}
      {part !== "webhooks" && <RefusalsNotice sources={sources.value ?? []} />}
      {service === "local" && (part === "accounts" || part === "inbox") && (
        <Sandbox
          connection={connection}
          onSent={(id) =>
            setParams({
              ...((id !== account || part === "inbox") && FRESH_ACCOUNT_VIEW),
              account: id,
            })
          }
        />
      )}
      {part === "accounts" && (
        <div class="list-and-detail">
          <AccountList {...{ client, params, setParams }} />
          {account ? (
            <Account key={account} id={account} {...{ connection, params, setParams, onReplay }} />
          ) : (
            <div class="card">
              <Empty title="Pick an account">
                <p>Its traffic, open bucket, emails and facts appear here.</p>
              </Empty>
            </div>
          )}
        </div>
      )}
      {part === "alerts" && <Alerts connection={connection} sources={sources.value} />}
      {part === "failures" && <Failures {...{ connection, params, setParams }} />}
      {part === "messages" && <MessagePreview {...{ connection, params, setParams }} />}
      {part === "webhooks" && <Webhooks {...{ connection, sources }} />}
      {part === "inbox" && <Inbox {...{ params }} />}
    </>
  );
}
