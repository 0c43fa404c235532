// Writes the library's type declarations, which only a package needs.
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";

export const sources = ["src", "tsconfig.json"];

export function build() {
  rmSync("dist/types", { recursive: true, force: true });
  execSync("npx --no -- tsc", { stdio: "inherit" });
}
