const TEST_FOLDER = /(^|\/)(tests|__tests__|__mocks__|testdata|e2e|fixtures|specs?)\//i;
/** A Python or Go package of this name is more often part of the product. */
const SINGULAR_TEST_FOLDER = /(^|\/)test\/(?!.*\.(py|go)$)/i;
const TEST_NAME = /[._-](test|spec|bench)\.[^/]+$|(^|\/)(test_[^/]*|tests|conftest)\.py$|[a-z]Tests?\.(java|cs|php)$/;

export function isTest(path: string): boolean {
  return TEST_FOLDER.test(path) || SINGULAR_TEST_FOLDER.test(path) || TEST_NAME.test(path);
}

/** Code that was copied in from elsewhere, which the project neither shapes nor prunes. */
export function isVendored(path: string): boolean {
  return /(^|\/)_?(vendor|third_?party)\//.test(path);
}

/** The file that stands for its folder in an import. */
export function isFolderEntry(path: string): boolean {
  return /(^|\/)(index\.[cm]?[jt]sx?|__init__\.py|(mod|lib)\.rs)$/.test(path);
}
