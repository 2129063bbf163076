// Apart from the schemas, so that the index's child can use them without loading a schema library.

export const DEFAULT_MAX_TOKENS = 3500;
/** Pi cuts a tool's output at about this size. */
export const MAX_ANSWER_TOKENS = 12_000;
