const pending: (() => unknown)[] = [];

/** Closes `resource` when the current test ends. */
export async function closing<T extends { close(): unknown }>(resource: T | Promise<T>): Promise<T> {
  const opened = await resource;
  pending.push(() => opened.close());
  return opened;
}

/** Closes all that the test opened, newest first. */
export async function cleanUp() {
  const failures = [];
  for (const close of pending.splice(0).reverse()) {
    try {
      await close();
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}
