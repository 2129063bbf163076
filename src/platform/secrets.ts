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

/** Tells whether a file looks secret by its path. Each pattern, `extraPatterns` too, matches at any depth. */
export function secretMatcher(extraPatterns: readonly string[] = []): (path: string) => boolean {
  const globs = [...SECRET_PATTERNS, ...extraPatterns].map((pattern) =>
    pattern
      .replaceAll("\\", "/")
      .replace(/^(\.?\/)?/, "**/")
      .replace(/\/$/, "/**"),
  );
  const matches = picomatch(globs, { dot: true, nocase: true });
  // A glob's star stops at a line break, which a file name may hold.
  return (path) => matches(path.replaceAll("\\", "/").replace(/^\/+|[\r\n]/g, ""));
}
