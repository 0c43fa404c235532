/** Runs the user's JavaScript module at an absolute path or a `file:` URL, once per thread, and returns its exports. */
export function requireModule(location: string): unknown {
  const path = location.startsWith("file:") ? process.getBuiltinModule("node:url").fileURLToPath(location) : location;
  return process.getBuiltinModule("node:module").createRequire(path)(path);
}
