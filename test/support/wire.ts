// A client that knows only the public protocol, as another tool's would.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { WebSocket } from "ws";
import { eventually } from "./eventually.ts";

export function lockfilesIn(home: string) {
  const folder = join(home, ".pi", "ide");
  const names = readdirSync(folder).filter((name) => name.endsWith(".lock"));
  return names.map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

export class WireClient {
  readonly socket: WebSocket;
  readonly frames = [];
  readonly closed: Promise<number>;
  readonly #answers = new EventEmitter().setMaxListeners(0);
  #nextId = 1;

  static async open({ port, token }, headers = {}) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`, {
      headers: { "X-Pi-Ide-Authorization": token, ...headers },
    });
    const client = new WireClient(socket);
    await once(socket, "open");
    return client;
  }

  /** Opens a connection and says hello, by default with every subscription. */
  static async join(lock, workspace: string, overrides = {}) {
    const client = await WireClient.open(lock);
    await client.call("hello", helloFrom(workspace, overrides));
    return client;
  }

  constructor(socket: WebSocket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => socket.on("close", resolve));
    socket.on("error", () => {});
    socket.on("message", (data) => {
      const frame = JSON.parse(String(data));
      this.frames.push(frame);
      this.#answers.emit(`id ${frame.id}`, frame);
    });
  }

  events(type: string) {
    return this.frames
      .filter(({ method, params }) => method === "event" && params.type === type)
      .map(({ params }) => params);
  }

  /** Waits until `check` accepts the latest event of `type`, and returns that event. */
  untilEvent(type: string, check: (event) => void = () => {}) {
    return eventually(() => {
      const event = this.events(type).at(-1);
      if (!event) throw new Error(`No ${type} event came.`);
      check(event);
      return event;
    });
  }

  /** The whole response frame. */
  async request(method: string, params?: unknown, id: string | number = this.#nextId++) {
    this.socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return (await once(this.#answers, `id ${id}`))[0];
  }

  async call(method: string, params?: unknown) {
    const { result, error } = await this.request(method, params);
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  }

  notify(method: string, params?: unknown) {
    this.socket.send(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  async close() {
    this.socket.close();
    await this.closed;
  }
}

export function helloFrom(workspace: string, overrides = {}) {
  return {
    version: 1,
    client: { name: "test", pid: process.pid, mode: "tui" },
    session: { id: randomUUID() },
    connection: { id: randomUUID(), subscriptions: ["selection", "mention", "diagnostics"] },
    workspace,
    ...overrides,
  };
}
