import { getDocument, type PDFDocumentProxy, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { Refusal } from "../../../core/errors.ts";
import { pdfData } from "../pdf-data.ts";
import type { Piece, Reading } from "./part.ts";
import { DAMAGED, ENCRYPTED } from "./part.ts";

/** A scanned page often has a stamp or a page number as text. */
const MIN_TEXT_LENGTH = 40;
/** As much as a model is sent. */
const SCAN_PIXELS = 1568;
const MAX_IMAGE_PIXELS = 100_000_000;

/** PDF.js brings a canvas of its own, whose objects no other version takes. */
interface CanvasFactory {
  create(
    width: number,
    height: number,
  ): { canvas: { encode(type: "jpeg", quality: number): Promise<Buffer> } };
}

export async function readPdf(bytes: Buffer): Promise<Reading> {
  const loading = getDocument({
    data: new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length),
    // Without the character maps, many Chinese PDFs have no text.
    cMapUrl: pdfData("cmaps"),
    standardFontDataUrl: pdfData("standard_fonts"),
    wasmUrl: pdfData("wasm"),
    isEvalSupported: false,
    maxImageSize: MAX_IMAGE_PIXELS,
    verbosity: 0,
  });
  const pdf = await loading.promise.catch((error: Error) => {
    throw new Refusal(error.name === "PasswordException" ? ENCRYPTED : DAMAGED);
  });
  return { pieces: pagesOf(pdf) };
}

async function* pagesOf(pdf: PDFDocumentProxy): AsyncGenerator<Piece> {
  for (let number = 1; number <= pdf.numPages; number++) {
    const context = `## Page ${number} of ${pdf.numPages}`;
    const { text, scan } = await pageOf(pdf, number).catch(
      (): Piece => ({ text: "[This page is damaged.]" }),
    );
    yield { text: `${context}\n${text}\n\n`, context, scan };
  }
}

async function pageOf(pdf: PDFDocumentProxy, number: number): Promise<Piece> {
  const page = await pdf.getPage(number);
  const text = [await textOf(page), ...(await entriesOf(page))].join("\n").trim();
  page.cleanup();
  if (text.length >= MIN_TEXT_LENGTH) return { text };
  return {
    text: `${text}\n[This page has little or no text, and may be a scan. file_read shows it as an image.]`.trim(),
    scan: () => draw(page, pdf.canvasFactory as CanvasFactory),
  };
}

/** A wide gap becomes a tab, so that a table keeps its columns. */
async function textOf(page: PDFPageProxy): Promise<string> {
  const items = (await page.getTextContent()).items.filter((item) => "str" in item);
  const pieces = items.map(({ str, width, hasEOL }, index) => {
    const isGap = str === " " && width > (items[index - 1]?.height ?? width);
    return (isGap ? "\t" : str) + (hasEOL ? "\n" : "");
  });
  return pieces.join("");
}

/** What was typed into a form, and comments: neither is part of the page's text. */
async function entriesOf(page: PDFPageProxy): Promise<string[]> {
  return (await page.getAnnotations()).flatMap(({ subtype, fieldName, fieldValue, contentsObj }) => {
    if (fieldName && fieldValue) return `[Field ${JSON.stringify(fieldName)}] ${fieldValue}`;
    return contentsObj?.str && subtype !== "Popup" && subtype !== "Link"
      ? `[Comment] ${contentsObj.str}`
      : [];
  });
}

async function draw(page: PDFPageProxy, factory: CanvasFactory): Promise<Uint8Array> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: SCAN_PIXELS / Math.max(width, height) });
  const { canvas } = factory.create(Math.ceil(viewport.width), Math.ceil(viewport.height));
  await page.render({ canvas, viewport }).promise;
  page.cleanup();
  return canvas.encode("jpeg", 80);
}
