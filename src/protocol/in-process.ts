import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  type Disposable,
  type Message,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import type { Child } from "./child.ts";

/** Stands in for a child, in a process that has nothing to protect. `serve` gives what ends its work. */
export function startInProcess(serve: (connection: MessageConnection) => () => Promise<void>): Child {
  const [requests, answers] = [new Mailbox(), new Mailbox()];
  const connection = createMessageConnection(answers, new Sender(requests));
  const served = createMessageConnection(requests, new Sender(answers));
  const finish = serve(served);
  const ended = new Promise<void>((resolve) => connection.onDispose(resolve)).then(async () => {
    await finish();
    served.dispose();
    return "stopped";
  });
  const stop = (): void => connection.dispose();
  return { pid: process.pid, connection, ended, stop, kill: stop };
}

class Mailbox extends AbstractMessageReader {
  readonly #early: Message[] = [];
  deliver: DataCallback = (message) => this.#early.push(message);

  listen(callback: DataCallback): Disposable {
    this.deliver = callback;
    this.#early.splice(0).forEach(callback);
    return this;
  }
}

class Sender extends AbstractMessageWriter {
  readonly #mailbox: Mailbox;

  constructor(mailbox: Mailbox) {
    super();
    this.#mailbox = mailbox;
  }

  /** The other end gets just what it would get from a pipe. */
  async write(message: Message): Promise<void> {
    this.#mailbox.deliver(JSON.parse(JSON.stringify(message)));
  }

  end(): void {}
}
