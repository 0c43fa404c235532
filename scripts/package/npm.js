import { execSync } from "node:child_process";

export function writePackage({ outputDirectory }) {
  execSync(`npm pack --ignore-scripts --silent --pack-destination "${outputDirectory}"`);
}
