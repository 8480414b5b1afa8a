// Lists text that is clipped, off the screen, broken inside a word, or on top of other text.
() => {
  const glitches = [], placed = [];
  const LONGEST_WHOLE_WORD = 14;
  const outside = (box, frame) => box.left < frame.left - 1 || box.right > frame.right + 1;
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  // Lines that are set close share a little of their height.
  const overlap = (a, b) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > a.height / 3;

  function* words() {
    const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = nodes.nextNode()); ) {
      if (!node.parentElement.checkVisibility()) continue;
      // Markup that is shown as text may wrap between "><", and has no word that begins at "</".
      for (const { 0: word, index } of node.data.matchAll(/(?:<\/|[^\s/>-]|>(?!<))+/g)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        yield { word, parent: node.parentElement, boxes: [...range.getClientRects()] };
      }
    }
  }

  for (const { word, parent, boxes } of words()) {
    const layer = parent.closest(".suggestions");
    if (getComputedStyle(parent).fontFamily !== "Boxes") glitches.push(`in the machine's font: ${word}`);
    if (boxes.length > 1 && word.length <= LONGEST_WHOLE_WORD) glitches.push(`broken: ${word}`);
    for (const box of boxes) {
      for (let frame = parent; frame; frame = frame.parentElement) {
        if (outside(box, frame.getBoundingClientRect())) glitches.push(`clipped: ${word}`);
      }
      const under = placed.find((other) => other.layer === layer && overlap(box, other.box));
      if (under) glitches.push(`overlapping: ${word}, ${under.word}`);
      placed.push({ word, box, layer });
    }
  }

  const input = document.querySelector("input"), typed = input.value;
  input.value = input.placeholder;
  if (input.scrollWidth > input.clientWidth) glitches.push("clipped: the placeholder");
  input.value = typed;
  if (document.documentElement.scrollWidth > innerWidth) glitches.push("the page scrolls sideways");
  return [...new Set(glitches)];
}
