// The real Pi, in RPC mode or run once.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { PI_CLI, ROOT } from "../../scripts/toolbox.mjs";
import { eventually } from "./eventually.ts";
import { homeEnvironment } from "./scratch.ts";

/** Loads this checkout, as `pi -e .` does. */
export const THIS_PACKAGE = ["-e", ROOT];

type Launch = { cwd: string; home: string; args?: string[]; env?: object };

export function runPi({ cwd, home, args = THIS_PACKAGE, env }: Launch, ...words: string[]) {
  const options = { cwd, env: { ...homeEnvironment(home), ...env }, extendEnv: false, stdin: "ignore" } as const;
  return execa(process.execPath, [PI_CLI, ...args, ...words], options);
}

export class RpcPi {
  readonly process;
  readonly events = [];
  /** Answers dialogs, given the request; by default they are cancelled. */
  onDialog: (request) => object | Promise<object> = () => ({ cancelled: true });
  stderr = "";
  readonly #bus = new EventEmitter();
  readonly #exited: Promise<unknown>;
  #nextId = 0;

  static async start(launch: Launch) {
    const pi = new RpcPi(launch);
    await pi.send({ type: "get_state" });
    return pi;
  }

  constructor({ cwd, home, args = THIS_PACKAGE, env }: Launch) {
    const options = { cwd, env: { ...homeEnvironment(home), ...env } };
    this.process = spawn(process.execPath, [PI_CLI, "--mode", "rpc", ...args], options);
    this.#exited = once(this.process, "close");
    this.process.stdin.on("error", () => {});
    this.process.stderr.on("data", (text) => {
      this.stderr += text;
    });
    createInterface(this.process.stdout).on("line", (line) => this.#receive(JSON.parse(line)));
  }

  /** The footer's text. */
  get status() {
    return this.uiRequests("setStatus").at(-1)?.statusText ?? "";
  }

  /** What the input holds after the latest paste. */
  get input() {
    return this.uiRequests("set_editor_text").at(-1)?.text ?? "";
  }

  uiRequests(method: string) {
    return this.events.filter((event) => event.type === "extension_ui_request" && event.method === method);
  }

  untilStatus(pattern: RegExp) {
    return eventually(() => assert.match(this.status, pattern));
  }

  untilInput(text: string) {
    return eventually(() => assert.equal(this.input, text));
  }

  async send(command: object) {
    const id = `request${this.#nextId++}`;
    this.process.stdin.write(`${JSON.stringify({ ...command, id })}\n`);
    const response = await this.#next(id);
    assert.ok(response.success, response.error);
    return response.data;
  }

  /** Resolves when the agent has finished. */
  async prompt(message: string) {
    await Promise.all([this.#next("agent_settled"), this.send({ type: "prompt", message })]);
  }

  /** Ends Pi, and fails if an extension threw on the way. */
  async close() {
    this.process.stdin.end();
    await this.#exited;
    assert.deepEqual(
      this.events.filter(({ type }) => type === "extension_error"),
      [],
    );
  }

  async #next(name: string) {
    const died = this.#exited.then(() => assert.fail(`Pi exited: ${this.stderr}`));
    const [event] = await Promise.race([once(this.#bus, name), died]);
    return event;
  }

  async #receive(event) {
    if (event.type !== "message_update") this.events.push(event);
    this.#bus.emit(event.type === "response" ? event.id : event.type, event);
    if (event.type === "extension_ui_request" && ["select", "confirm", "input"].includes(event.method)) {
      const answer = { type: "extension_ui_response", id: event.id, ...(await this.onDialog(event)) };
      this.process.stdin.write(`${JSON.stringify(answer)}\n`);
    }
  }
}
