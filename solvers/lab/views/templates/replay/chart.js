// A height for each step from `first` on: the depth of a tree search, or a local search's total.
class Chart {
  constructor(canvas, heights, first) {
    Object.assign(this, { canvas, heights, first });
    this.highest = heights.reduce((most, height) => Math.max(most, height), 0);
    const jumpTo = (event) => jump(Math.round((event.offsetX / canvas.clientWidth) * heights.length) + first - 1);
    // A tap jumps, and a mouse drags. A finger that moves is scrolling the page.
    canvas.onclick = jumpTo;
    canvas.onpointermove = (event) => event.pointerType === "mouse" && event.buttons && jumpTo(event);
  }

  draw(at) {
    const { canvas, heights } = this;
    const scale = devicePixelRatio;
    // Asking for the size forces a layout, so ask only after a resize.
    this.extent ??= [canvas.clientWidth, canvas.clientHeight].map((n) => Math.round(n * scale));
    const [across, height] = this.extent;
    if (this.columns?.length !== across) {
      this.columns = Array.from({ length: across }, (_, x) => {
        const [from, to] = [x, x + 1].map((edge) => Math.floor((edge / across) * heights.length));
        return heights.slice(from, Math.max(to, from + 1)).reduce(([low, high], h) => [Math.min(low, h), Math.max(high, h)], [Infinity, 0]);
      });
    }
    [canvas.width, canvas.height] = [across, height];
    const pen = canvas.getContext("2d");
    const now = ((at + 1 - this.first) / heights.length) * across;
    const y = (level) => (height - 2 * scale) * (1 - level / Math.max(this.highest, 1));
    this.columns.forEach(([low, high], x) => {
      pen.fillStyle = x < now ? "#cfe3f3" : "#eee";
      pen.fillRect(x, y(low), 1, height);
      pen.fillStyle = x < now ? "#0060a0" : "#999";
      pen.fillRect(x, y(high), 1, y(low) - y(high) + 2 * scale);
    });
    pen.fillStyle = "#b34700";
    pen.fillRect(Math.min(now, across - 2 * scale), 0, 2 * scale, height);
  }
}
