export function requireModule(_location: string): unknown {
  throw new Error("in a browser, import the module and pass its exports.");
}
