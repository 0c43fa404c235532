/** The size is in points. */
export interface PdfPage {
  width: number;
  height: number;
  title: string;
}
