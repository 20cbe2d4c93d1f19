"""A bar chart of ratios, as SVG."""
import math
from html import escape

LABEL_WIDTH, PLOT_WIDTH, MARGIN, ROW, TOP = 190, 500, 60, 16, 52
FASTER, SLOWER, INK, RULE = "#2a6fb0", "#d1622b", "#222", "#ddd"


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'


def chart(title: str, groups: dict[str, dict[str, float]]) -> str:
    """Bars grow from 1x on a logarithmic axis, so that a loss is as visible as a gain."""
    powers = [math.log2(ratio) for group in groups.values() for ratio in group.values()]
    least, most = min(-1, math.floor(min(powers))), max(1, math.ceil(max(powers)))
    width, height = LABEL_WIDTH + PLOT_WIDTH + MARGIN, TOP + ROW * (len(powers) + 2 * len(groups))

    def x_of(power: float) -> float:
        return LABEL_WIDTH + PLOT_WIDTH * (power - least) / (most - least)

    shapes = ['<rect width="100%" height="100%" fill="white"/>', text(10, 20, title, weight="bold")]
    for power in range(least, most + 1):
        shapes.append(f'<path d="M{x_of(power):.1f} {TOP - 4}V{height - 8}" stroke="{RULE if power else INK}"/>')
        shapes.append(text(x_of(power), TOP - 10, f"{2 ** power}x" if power >= 0 else f"1/{2 ** -power}x", "middle"))
    y = TOP
    for heading, group in groups.items():
        shapes.append(text(10, y + 12, heading, weight="bold"))
        for label, ratio in sorted(group.items(), key=lambda item: -item[1]):
            y += ROW
            left, right = sorted((x_of(0), x_of(math.log2(ratio))))
            colour = FASTER if ratio >= 1 else SLOWER
            shapes.append(text(LABEL_WIDTH - 10, y + 12, label, "end"))
            shapes.append(f'<rect x="{left:.1f}" y="{y + 2}" width="{right - left:.1f}" height="12" fill="{colour}"/>')
            shapes.append(text(right + 4, y + 12, f"{ratio:.2f}"))
        y += 2 * ROW
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="12" fill="{INK}" role="img">'
    )
    return "\n".join([opening, f"<title>{escape(title)}</title>", *shapes, "</svg>\n"])
