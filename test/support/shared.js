// Reference results and large corpora are not part of the project. Suites that need them use `describe.skipIf(!SHARED_DIRECTORY)`.
import { join } from "node:path";

/** The directory of reference results, if there is one. */
export const SHARED_DIRECTORY = process.env.BURROWS_SHARED;

export const getReferencePath = (...path) => join(SHARED_DIRECTORY, "reference", ...path);

/** Returns the path of a corpus that was unpacked from that directory into BURROWS_CORPORA. */
export const getCorpusPath = (...path) => join(process.env.BURROWS_CORPORA, ...path);
