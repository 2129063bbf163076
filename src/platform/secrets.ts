import { posix } from "node:path";
import picomatch from "picomatch";

const SECRET_PATTERNS = [
  ".env",
  ".env.*",
  ".env-*",
  ".env_*",
  "*.env",
  ".envrc",
  ".dev.vars",
  "*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,gpg,ovpn}",
  "id_{rsa,dsa,ecdsa,ed25519}{,_sk}",
  ".{netrc,npmrc,pypirc,pgpass,htpasswd,git-credentials,s3cfg,vault-token}",
  "_netrc",
  "{,.}{credential,secret}{,s}",
  "{,.,*[._-]}{credential,secret}{,s}{,.*}.{json,yaml,yml,toml,ini,txt,xml,cfg,conf,properties,enc}",
  "client_secret*.json",
  "*service{-,_,}account*.json",
  "*.{tfvars,tfvars.json,tfstate,tfstate.backup}",
  "{.ssh,.aws,.gnupg,.kube}/**",
  ".docker/config.json",
  ".pi/agent/{auth,models,mcp}.json",
  ".pi/ide/*.lock",
];

/** Tells whether a file looks secret by its path. Each pattern matches at any depth, and a user's may name a folder. */
export function secretMatcher(extraPatterns: readonly string[] = []): (path: string) => boolean {
  const extra = extraPatterns.map((pattern) => spelling(pattern).replace(/^[.~]?\/|\/$/g, ""));
  const patterns = [...SECRET_PATTERNS, ...extra.map((glob) => `${glob}{,/**}`)];
  const matcher = (globs: string[]): ((path: string) => boolean) => picomatch(globs, { dot: true, nocase: true });
  const matchesName = matcher(patterns.filter((glob) => !glob.includes("/")));
  const matchesPath = matcher(patterns.filter((glob) => glob.includes("/")).map((glob) => `**/${glob}`));
  return (path) => {
    // A glob's star stops at a line break, which a file name may hold.
    const plain = spelling(path).replace(/^\/+|[\r\n]/g, "");
    return matchesName(posix.basename(plain)) || matchesPath(plain);
  };
}

/** macOS may store an accent apart from its letter, where a keyboard types the two as one. */
function spelling(path: string): string {
  return path.replaceAll("\\", "/").normalize();
}
