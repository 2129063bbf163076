export const SOURCE_METHODS = {};
