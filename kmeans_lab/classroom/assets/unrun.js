// A widget lives in the kernel, so in a notebook that was saved and opened again JupyterLab shows
// "model not found" in its place. Show Python's `note` there instead.
const LOST = ".jp-OutputArea:has(.kmeans-unrun):not(:has(.kmeans-playground))";
if (typeof element === "object" && element.insertAdjacentHTML) {
  element.insertAdjacentHTML("beforeend", `<style>
    .kmeans-unrun, ${LOST} .jupyter-widgets { display: none; }
    ${LOST} .kmeans-unrun { display: block; }
  </style><p class="kmeans-unrun jp-RenderedHTMLCommon">${note}</p>`);
}
