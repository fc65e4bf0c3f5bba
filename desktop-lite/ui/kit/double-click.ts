const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 30;

/**
 * The first click of a double click can take a row or a dialog away, and something else then slides under the
 * pointer. So the second click counts only on the button or link that the first one was on.
 */
export function ignoreStrayClicks(): void {
  let first: { event: MouseEvent; control: Element | null } | undefined;

  function onClick(event: MouseEvent): void {
    const control = event.target instanceof Element ? event.target.closest("button, a") : null;
    if (!first || !isRepeat(event, first.event)) first = { event, control };
    else if (control && control !== first.control) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", onClick, { capture: true });
}

/** Not every touch screen counts its taps. */
function isRepeat(event: MouseEvent, earlier: MouseEvent): boolean {
  if (event.detail > 1) return true;
  const isTap = event instanceof PointerEvent && event.pointerType === "touch";
  const distance = Math.hypot(event.clientX - earlier.clientX, event.clientY - earlier.clientY);
  return isTap && event.timeStamp - earlier.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
}
