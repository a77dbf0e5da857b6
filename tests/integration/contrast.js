// Returns each visible text of the page with its contrast, by the formula of WCAG 2.
() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  function luminance(layers) {
    canvas.clearRect(0, 0, 1, 1);
    for (const [colour, opacity] of layers) {
      Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity });
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  function contrast(element) {
    const ancestors = [];
    for (let each = element; each; each = each.parentElement) ancestors.unshift(getComputedStyle(each));
    let opacity = 1;
    const behind = ancestors.map((style) => [style.backgroundColor, (opacity *= style.opacity)]);
    const ink = ancestors.at(-1)[element instanceof SVGElement ? "fill" : "color"];
    const [dark, light] = [luminance(behind), luminance([...behind, [ink, opacity]])].sort((a, b) => a - b);
    return (light + 0.05) / (dark + 0.05);
  }

  const ownText = (element) => element.value && element.matches("input, select, textarea")
    ? element.value
    : [...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data).join("").trim();
  return [...document.body.querySelectorAll("*")]
    .filter((element) => element.checkVisibility() && !element.matches(":disabled") && ownText(element))
    .map((element) => [ownText(element).slice(0, 40), contrast(element)]);
}
