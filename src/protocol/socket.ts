import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  Disposable,
  ErrorCodes,
  Message,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import type { WebSocket } from "ws";

/** A peer that leaves this much unread is dropped. */
export const MAX_UNREAD_BYTES = 16 * 1024 * 1024;

const CLOSE_UNSUPPORTED_DATA = 1003;
const CLOSE_TOO_BIG = 1009;

type FrameTest = (frame: Buffer) => boolean;

/** JSON-RPC over a WebSocket, one message to a text frame, not yet listening. Each ends when the other does. */
export function socketConnection(socket: WebSocket, isTooBig?: FrameTest): MessageConnection {
  const connection = createMessageConnection(new FrameReader(socket, isTooBig), new FrameWriter(socket));
  // `ws` closes the socket after an error, so the close is all that matters.
  socket.on("error", () => {});
  socket.on("close", () => connection.dispose());
  connection.onDispose(() => socket.terminate());
  return connection;
}

class FrameReader extends AbstractMessageReader {
  readonly #socket: WebSocket;
  readonly #isTooBig: FrameTest | undefined;

  constructor(socket: WebSocket, isTooBig: FrameTest | undefined) {
    super();
    this.#socket = socket;
    this.#isTooBig = isTooBig;
  }

  listen(deliver: DataCallback): Disposable {
    const onFrame = (data: Buffer, isBinary: boolean): void => {
      if (isBinary) this.#socket.close(CLOSE_UNSUPPORTED_DATA, "Frames must be text");
      else if (this.#isTooBig?.(data)) this.#socket.close(CLOSE_TOO_BIG, "The frame holds too many values");
      else this.#read(data.toString(), deliver);
    };
    this.#socket.on("message", onFrame);
    return Disposable.create(() => this.#socket.off("message", onFrame));
  }

  #read(frame: string, deliver: DataCallback): void {
    try {
      const message: Message = JSON.parse(frame);
      const known = Message.isRequest(message) || Message.isNotification(message) || Message.isResponse(message);
      if (!known || message.jsonrpc !== "2.0") throw new Error("Not a JSON-RPC 2.0 message");
      deliver(message);
    } catch (error) {
      const fault =
        error instanceof SyntaxError
          ? { code: ErrorCodes.ParseError, message: "The frame is not JSON" }
          : { code: ErrorCodes.InvalidRequest, message: "The frame is not a JSON-RPC 2.0 message" };
      send(this.#socket, { jsonrpc: "2.0", id: null, error: fault });
    }
  }
}

class FrameWriter extends AbstractMessageWriter {
  readonly #socket: WebSocket;

  constructor(socket: WebSocket) {
    super();
    this.#socket = socket;
  }

  async write(message: Message): Promise<void> {
    send(this.#socket, message);
  }

  end(): void {}
}

function send(socket: WebSocket, message: object): void {
  if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
  else socket.send(JSON.stringify(message));
}
