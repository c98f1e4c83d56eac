import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * The network between one replica and the server. `atCommit` is what befalls the next COMMIT that
 * writes an account: "lose request", "lose reply", or "go silent", after which nothing passes.
 */
export async function startProxy({ onTestFinished }, database) {
  const url = new URL(database);
  const serverPort = Number(url.port);
  const sockets = new Set();
  const listener = createServer((replica) => {
    const server = connect(serverPort, "127.0.0.1");
    let hasWritten = false;
    for (const [socket, peer] of [
      [replica, server],
      [server, replica],
    ]) {
      sockets.add(socket.setNoDelay().on("error", () => {}));
      socket.on("close", () => proxy.isSilent || peer.end());
    }
    server.on("data", (bytes) => proxy.isSilent || replica.write(bytes));
    replica.on("data", (bytes) => {
      const isWrite = bytes.includes("INSERT INTO") && bytes.includes("account:");
      hasWritten = isWrite || (hasWritten && !bytes.includes("BEGIN"));
      const fate = hasWritten && bytes.includes("COMMIT\0") && proxy.atCommit;
      if (fate) proxy.atCommit = undefined;
      if (fate === "go silent") proxy.isSilent = true;
      if (!proxy.isSilent && fate !== "lose request") server.write(bytes);
      if (fate && !proxy.isSilent) replica.destroy();
    });
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  url.port = listener.address().port;
  const proxy = {
    database: url.href,
    atCommit: undefined,
    isSilent: false,
    heal() {
      for (const socket of sockets) socket.destroy();
      proxy.isSilent = false;
    },
  };
  onTestFinished(() => void listener.close());
  return proxy;
}
