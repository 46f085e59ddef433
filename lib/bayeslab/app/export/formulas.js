// MathJax, set up as in JupyterLab. Each formula is drawn, and has MathML for screen readers.

window.MathJax = {
  tex: { inlineMath: [["$", "$"], ["\\(", "\\)"]] },
  svg: { fontCache: "global" },
  options: { enableMenu: false, enableAssistiveMml: true },
  startup: {
    // Cell by cell, so that the first screen need not wait for the last, and in order, since a
    // cell may define a macro for later ones.
    async pageReady() {
      const form = document.querySelector("article").className;
      const definesMacro = /\\(newcommand|renewcommand|newenvironment|def|let|Declare)/;
      let rested = performance.now();
      for (const cell of document.querySelectorAll(".bayeslab-cell")) {
        const isUnseen = form === "slides" && cell.dataset.slide === "skip" && !definesMacro.test(cell.textContent);
        const parts = cell.querySelectorAll(isUnseen ? "h1, h2, h3" : ".bayeslab-prose, .output");
        if ([...parts].some((part) => /[$\\]/.test(part.textContent))) await MathJax.typesetPromise(parts);
        if (form === "page" && performance.now() - rested > 60) {
          await new Promise(setTimeout);
          rested = performance.now();
        }
      }
      document.body.dataset.formulas = "set";
    },
  },
};
