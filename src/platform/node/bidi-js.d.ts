declare module "bidi-js" {
  export default function createBidi(): {
    /** `levels` has one item per UTF-16 code unit. */
    getEmbeddingLevels(text: string, baseDirection: "ltr" | "rtl"): { levels: Uint8Array };
    getMirroredCharacter(character: string): string | null;
  };
}
