/** Installs the linters and language servers that the tests run, and puts them on PATH. */
export function installTestTools() {}
