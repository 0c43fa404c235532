// A browser has no file system, so every function that takes a path throws.
import { InputError } from "../../utils/errors.ts";
import type { PathStats } from "../types.ts";

function throwNoFileSystem(): never {
  throw new InputError("a browser cannot open paths. Pass the file's bytes instead", { code: "UNREADABLE_FILE" });
}

export {
  throwNoFileSystem as getBaseName,
  throwNoFileSystem as getRealPath,
  throwNoFileSystem as joinPaths,
  throwNoFileSystem as listDirectory,
  throwNoFileSystem as readFile,
  throwNoFileSystem as readFileInParallel,
  throwNoFileSystem as readFileRange,
  throwNoFileSystem as readStandardInput,
  throwNoFileSystem as resolvePath,
  throwNoFileSystem as statPath,
};

export function statOutputFiles(): PathStats[] {
  return [];
}
