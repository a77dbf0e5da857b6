// The reader's place in a view. It is held by the card at the window's top, since cards that were open come back shut.

const cards = () => [...document.querySelectorAll("main article:not(article article)")].map((each) => each.getBoundingClientRect());

export function placeNow() {
  const boxes = cards();
  const index = boxes.findIndex((box) => box.bottom > 0);
  return { scrolled: window.scrollY, index, top: boxes[index]?.top, height: boxes[index]?.height };
}

export function returnTo({ scrolled, index, top, height }) {
  const box = top < 0 && cards()[index];
  if (box?.height) window.scrollBy(0, box.top - (box.height < height - 1 ? 0 : top));
  else window.scrollTo(0, scrolled);
}
