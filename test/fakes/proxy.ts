import { connect, type Socket } from "node:net";
import { serve } from "./http.ts";

/** An HTTP proxy that tunnels to loopback only, and keeps the request lines that pass through. */
export async function startProxy() {
  const requests: string[] = [];
  const sockets = new Set<Socket>();
  const loopback = await serve((_request, response) => response.writeHead(405).end());

  loopback.server.on("connect", (request, client: Socket) => {
    const [host, port] = String(request.url).split(":");
    if (host !== "127.0.0.1") return void client.end("HTTP/1.1 403 Forbidden\r\n\r\n");

    const target = connect(Number(port), host, () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.on("data", (chunk) => {
        requests.push(...(chunk.toString("latin1").match(/^(GET|POST) \S+/gm) ?? []));
      });
      client.pipe(target).pipe(client);
    });
    for (const socket of [client, target]) {
      sockets.add(socket);
      socket.on("error", () => {});
      socket.on("close", () => {
        client.destroy();
        target.destroy();
      });
    }
  });

  return {
    url: loopback.url,
    requests,
    async close() {
      for (const socket of sockets) socket.destroy();
      await loopback.close();
    },
  };
}
