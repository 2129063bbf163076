// The one mock: a language model that answers from a script, behind a chat-completions endpoint on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { writeFiles } from "./scratch.ts";

export type ToolCall = { tool: string; args: object };
type Reply = string | ToolCall | ToolCall[];
/** A function runs when its turn comes, so a test can act between two of the agent's steps. */
export type Step = Reply | (() => Reply | Promise<Reply>);

export const write = (path: string, content: string) => ({ tool: "write", args: { path, content } });
export const read = (path: string) => ({ tool: "read", args: { path } });
export const bash = (command: string) => ({ tool: "bash", args: { command } });
export const edit = (path: string, oldText: string, newText: string) => ({
  tool: "edit",
  args: { path, edits: [{ oldText, newText }] },
});

export const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

export class ScriptedModel {
  readonly requests = [];
  readonly #steps: Step[] = [];
  readonly #server = createServer((request, response) => void this.#answer(request, response));
  #calls = 0;

  /** Starts a model and makes it the default of the Pi that lives in `home`. */
  static async serve(home: string) {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, "127.0.0.1").unref(), "listening");
    const baseUrl = `http://127.0.0.1:${model.#server.address().port}/v1`;
    const mock = {
      baseUrl,
      api: "openai-completions",
      apiKey: "x",
      models: [{ id: "mock", contextWindow: 10_000_000 }],
    };
    writeFiles(home, {
      ".pi/agent/models.json": JSON.stringify({ providers: { mock } }),
      ".pi/agent/settings.json": JSON.stringify({
        defaultProvider: "mock",
        defaultModel: "mock",
        retry: { enabled: false },
        quietStartup: true,
      }),
    });
    return model;
  }

  /** Queues replies. When they run out, the model says "Done." */
  script(...steps: Step[]) {
    this.#steps.push(...steps);
  }

  /** Like `script`, in place of the replies that an interrupted prompt left over. */
  restart(...steps: Step[]) {
    this.#steps.splice(0, Infinity, ...steps);
  }

  /** The texts of the latest request's messages of one role. */
  texts(role: "user" | "tool"): string[] {
    return (this.requests.at(-1)?.messages ?? []).filter((message) => message.role === role).map(textOf);
  }

  get lastPrompt() {
    return this.texts("user").at(-1);
  }

  get lastToolResult() {
    return this.texts("tool").at(-1);
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request, response) {
    const receivedAt = performance.now();
    const record = { ...(await json(request)), receivedAt };
    this.requests.push(record);
    const step = this.#steps.shift() ?? "Done.";
    const reply = typeof step === "function" ? await step() : step;
    const delta =
      typeof reply === "string"
        ? { content: reply }
        : {
            tool_calls: [reply].flat().map(({ tool, args }, index) => ({
              index,
              id: `call${this.#calls++}`,
              type: "function",
              function: { name: tool, arguments: JSON.stringify(args) },
            })),
          };
    const choice = {
      index: 0,
      delta: { role: "assistant", ...delta },
      finish_reason: delta.tool_calls ? "tool_calls" : "stop",
    };
    record.answeredAt = performance.now();
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ id: "x", choices: [choice] })}\n\ndata: [DONE]\n\n`);
  }
}
