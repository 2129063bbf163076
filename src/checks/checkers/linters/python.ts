// What the Python linters share.

export const PYTHON_FILE = /\.pyi?$/i;

/** The Pyflakes codes, which Ruff shares, of code that cannot run: bad syntax and undefined names. */
export const BREAKS_THE_CODE = /^(E9|F63|F7|F82)/;
