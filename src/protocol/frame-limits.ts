// What a window's hub takes in one frame. It parses on the editor's event loop, where values cost more than bytes.

export const MAX_FRAME_BYTES = 4 * 1024 * 1024;
export const MAX_FRAME_VALUES = 20_000;

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

/** Counts the commas and opening brackets outside strings, which is about one for each value. */
export function hasTooManyValues(json: Uint8Array): boolean {
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length && values <= MAX_FRAME_VALUES; at++) {
    const byte = json[at];
    if (byte === QUOTE) inString = !inString;
    else if (byte === BACKSLASH) at++;
    else if (!inString && (byte === COMMA || byte === BRACKET || byte === BRACE)) values++;
  }
  return values > MAX_FRAME_VALUES;
}

/** Whether a request fits, whatever its id. One that does not would cost the connection and every call on it. */
export function fitsInFrame(method: string, params: object): boolean {
  const frame = Buffer.from(JSON.stringify({ jsonrpc: "2.0", id: Number.MAX_SAFE_INTEGER, method, params }));
  return frame.length <= MAX_FRAME_BYTES && !hasTooManyValues(frame);
}
