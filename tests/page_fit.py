"""Whether the HTML report fits a phone and a sheet of A4, measured in a browser."""

A4_TEXT_WIDTH = round((210 - 2 * 18) / 25.4 * 96)  # pixels between the margins of page.css
PHONE_WIDTH = 390

# Every picture and every line of text, with the given parts of the page left out.
_STICKING_OUT = """([width, scrollers]) => {
    const found = [], range = new Range(), walker = document.createTreeWalker(document.body);
    for (let node; (node = walker.nextNode());) {
        const isSeen = node.nodeType === Node.TEXT_NODE ? node.data.trim() : node.matches("img");
        if (!isSeen || node.parentElement.closest(scrollers)) continue;
        range.selectNode(node);
        const { left, right } = range.getBoundingClientRect();
        if (left < -1 || right > width + 1) found.push((node.data ?? node.alt).slice(0, 40));
    }
    return found;
}"""


def overflows(page):
    """What is cut off on A4, and what widens the page on a phone, with all the code unfolded."""
    page.locator("details.cell").evaluate_all("cells => cells.forEach(cell => cell.open = true)")
    found = {}
    for media, width, scrollers in [
        ("print", A4_TEXT_WIDTH, ".bar"),
        ("screen", PHONE_WIDTH, ".bar, .scroll, .display"),
    ]:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        found[media] = page.evaluate(_STICKING_OUT, [width, scrollers])
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found[media].append("the page")
    return {media: parts for media, parts in found.items() if parts}
