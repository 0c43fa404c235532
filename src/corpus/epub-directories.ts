// Apple Books keeps each book as an unzipped directory, which is one text.
import { EPUB_CONTAINER_PATH, removeExtension } from "./names.ts";
import type { Listing } from "./types.ts";

/**
 * Replaces the files of each book by its container file, from which the EPUB reader loads the others. A book that is the
 * whole listing is named `rootName`.
 */
export function groupEpubDirectories(listing: Listing, rootName: string): Listing {
  const containers = listing.sources.filter(({ file }) => file.endsWith(EPUB_CONTAINER_PATH));
  if (containers.length === 0) return listing;
  const directories = containers.map(({ file }) => file.slice(0, -EPUB_CONTAINER_PATH.length));
  const isOutsideBooks = (file: string): boolean => !directories.some((directory) => file.startsWith(directory));
  const books = containers.map((container, index) => {
    const name = removeExtension(directories[index].slice(0, -1)) || rootName;
    return { ...container, name, file: `${name}.epub` };
  });
  return {
    sources: [...listing.sources.filter(({ file }) => isOutsideBooks(file)), ...books],
    skippedFiles: listing.skippedFiles.filter(isOutsideBooks),
  };
}
