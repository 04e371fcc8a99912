import "./sheet.lazy.css";

/** Shows a `dialog.sheet` over the page. On a phone it rises from below. */
export function openSheet(dialog: HTMLDialogElement): void {
  dialog.addEventListener("click", ignoreSecondTap, { capture: true, once: true });
  document.body.append(dialog);
  dialog.showModal();
}

/** The second half of a double tap on the opener lands on whichever button has risen under it. */
function ignoreSecondTap(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
