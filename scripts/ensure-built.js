// Lets `npm start`, `npm test` and `npm run bench` work in a bare clone: installs and builds what is missing.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// No dependency has an install script, and this package's `prepare` would build type declarations that these do not need.
if (!existsSync("node_modules/assemblyscript"))
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --prefer-offline", { stdio: ["ignore", 2, 2] });
await import("./build.js");
