import JSZip from "jszip";

/** A paragraph's settings anywhere but at its start. With them, only the last run's would count, and bullets go. */
const REPEATED_SETTINGS = /(?<!<a:p>)<a:pPr\b[^>]*(?<!\/)>.*?<\/a:pPr>/g;
const SHAPE_ID = /(?<=<p:cNvPr id=")\d+/g;
/** One is declared for each slide, though there is only the first. */
const ABSENT_MASTERS = /<Override PartName="[^"]*slideMaster(?!1\.)\d+\.xml"[^>]*>/g;

/** Mends what PptxGenJS writes against the format, among it tables that have the id of another shape. */
export async function repaired(deck: Uint8Array): Promise<Uint8Array> {
  const zip = await JSZip.loadAsync(deck);
  for (const part of zip.file(/^(ppt\/slides\/[^/]+|\[Content_Types\])\.xml$/)) {
    let shapes = 0;
    const xml = (await part.async("string"))
      .replace(REPEATED_SETTINGS, "")
      .replace(SHAPE_ID, () => String(++shapes))
      .replace(ABSENT_MASTERS, "");
    zip.file(part.name, xml);
  }
  return zip.generateAsync({ type: "uint8array", compression: "DEFLATE" });
}
